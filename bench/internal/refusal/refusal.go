// Package refusal tells errors that a request caused from failures, such as a full disk.
package refusal

import (
	"errors"
	"fmt"
	"slices"

	"example.org/settle/exact"
	"example.org/settle/plots"
	"example.org/settle/results/store"
	"example.org/settle/sim/input"
	"example.org/settle/sim/janken"
	"example.org/settle/sim/network"
)

type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// Errorf returns a refusal.
func Errorf(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

// Mark makes an error a refusal. It leaves nil as it is.
func Mark(err error) error {
	if err == nil {
		return nil
	}
	return refusal{err}
}

// Is reports whether the request caused an error: it is malformed, is past a limit, or conflicts with the folder.
func Is(err error) bool {
	return Has[refusal](err) || Has[*input.Error](err) || Has[*network.RangeError](err) || Has[*exact.LimitError](err) ||
		Has[*plots.GlyphError](err) || Has[*store.ConflictError](err) || Has[*store.VersionError](err) ||
		Has[*exact.MemoryError](err) || Has[*janken.WeightError](err) ||
		errors.Is(err, store.ErrEmpty) || errors.Is(err, network.ErrRareStart)
}

// Has reports whether an error is or wraps one of type E.
func Has[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

// OneOf refuses a word that is neither empty nor among those allowed.
func OneOf[W ~string](what string, word W, allowed ...W) error {
	if word == "" || slices.Contains(allowed, word) {
		return nil
	}
	names := make([]string, len(allowed))
	for i, name := range allowed {
		names[i] = string(name)
	}
	return Errorf("%s cannot be %q%s", what, word, input.Suggest(string(word), names))
}
