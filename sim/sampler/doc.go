// Package sampler has a package for each kind of model: election for games, and protocols for rule files.
//
// Both compile to circuits of package lanes, so a user's rules run as fast as
// built-in ones. The trials of a chunk depend on its key alone: every choice
// made here rests on counts and on the model, never on the clock or the processor.
package sampler
