package study

import (
	"errors"

	"example.org/settle/bench/internal/refusal"
	"example.org/settle/results"
	"example.org/settle/sim/input"
)

// Place is the table of a study file that something was read from. It is zero for what a program made.
type Place struct{ Table *input.Value }

// Wrap puts the line of a key, or else of the table, on a refusal. It leaves any other error as it is.
func (p Place) Wrap(key string, err error) error {
	if p.Table == nil || !refusal.Is(err) {
		return err
	}
	if at := p.Table.Get(key); at != nil {
		return at.Errorf("%w", err)
	}
	return p.Table.Errorf("%w", err)
}

// WrapField is Wrap for a mistake in a figure, table or style, which may name its own key.
func (p Place) WrapField(err error) error {
	if field, found := errors.AsType[*results.FieldError](err); found {
		return p.Wrap(field.Key, refusal.Mark(field))
	}
	return p.Wrap("", refusal.Mark(err))
}
