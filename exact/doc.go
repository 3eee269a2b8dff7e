// Package exact computes the distribution of the time that an election or a protocol
// protocol takes to settle, and verifies self-stabilization exhaustively.
// "Law" is the probabilist's word for a distribution, and a [results.Law] holds one.
//
// Elections are solved by recurrences derived from the score table. Protocols are solved
// as Markov chains, made smaller by the symmetries that can be proved from their rules.
// Every law comes with a proved bound on its relative error.
//
// All functions are safe for concurrent use and stop soon after their context
// ends. Their results, refusals included, do not depend on the number of
// workers. Work past a limit is refused with a [*LimitError].
package exact
