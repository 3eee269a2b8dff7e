package bench

import (
	"errors"
	"fmt"

	"example.org/settle/exact"
	"example.org/settle/plots"
	"example.org/settle/results/store"
	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
)

// IsRefusal reports whether the request caused the error: it is malformed, is past a
// limit, or conflicts with the folder. Other errors are failures, such as a full disk.
func IsRefusal(err error) bool {
	return is[refusal](err) || is[*input.Error](err) || is[*network.RangeError](err) || is[*exact.LimitError](err) ||
		is[*plots.GlyphError](err) || is[*store.ConflictError](err) || is[*store.VersionError](err) ||
		errors.Is(err, store.ErrEmpty) || errors.Is(err, network.ErrRareStart)
}

func is[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

// refused marks an error, if there is one, as caused by the request.
func refused(err error) error {
	if err == nil {
		return nil
	}
	return refusal{err}
}

// ruledOut says that a model does not allow some values. A range passes over them.
type ruledOut struct {
	error
	names []string // of the parameters to blame
}

func (r ruledOut) Unwrap() error { return r.error }
