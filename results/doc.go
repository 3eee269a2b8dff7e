// Package results holds the records that a run, a solution or a study
// produces, and writes them as tables.
//
// A [Point] is one model with every parameter bound. It carries the tally of
// its trials, its exact distribution (a [Law]) and the [Comparison] of the two. A [Report]
// gathers points with the [Claim], [Figure] and [Table] values made from them.
// Every record goes through encoding/json without loss.
package results
