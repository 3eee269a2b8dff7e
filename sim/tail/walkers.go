package tail

import (
	"context"
	"math/rand/v2"

	"example.org/settle/sim"
)

// Standing is where a trial stands with respect to the time.
type Standing uint8

// The standings.
const (
	Going Standing = iota
	Settled
	Passed
	Capped
)

// Walk plays trials of type T one step at a time, in plain Go.
type Walk[T comparable] interface {
	Begin(ctx context.Context, random *rand.Rand) (T, error)
	Step(trial *T, random *rand.Rand) error
	Standing(trial *T) Standing
	// Copy overwrites a trial, which may be the zero value.
	Copy(to, from *T)
}

// Walkers returns a crowd whose trials take their steps in turn.
func Walkers[T comparable](walk Walk[T]) Crowd { return &walkers[T]{walk: walk} }

type walkers[T comparable] struct {
	walk   Walk[T]
	random *rand.Rand
	trials [Places]T
	held   [Places]bool
}

func (w *walkers[T]) Begin(ctx context.Context, key sim.Key, trials int) (err error) {
	w.random, w.held = rand.New(rand.NewChaCha8(key)), [Places]bool{}
	for place := 0; place < trials && err == nil; place++ {
		w.trials[place], err = w.walk.Begin(ctx, w.random)
		w.held[place] = true
	}
	return err
}

func (w *walkers[T]) Advance(ctx context.Context, remain int) (census Census, err error) {
	for stepping := false; !stepping || census.Remain > remain && err == nil; stepping = true {
		census.Remain = 0
		for place := range w.trials {
			if !w.held[place] {
				continue
			}
			if stepping {
				if err := w.walk.Step(&w.trials[place], w.random); err != nil {
					return census, err
				}
			}
			standing := w.walk.Standing(&w.trials[place])
			switch w.held[place] = standing == Going; standing {
			case Going:
				census.Remain++
			case Passed:
				census.Passed++
			case Capped:
				census.Capped++
			}
		}
		if err = ctx.Err(); census.Remain <= remain {
			break
		}
	}
	return census, err
}

func (w *walkers[T]) Copy(offset int) (count int) {
	before := w.held
	for place := range w.trials {
		if from := (place + offset) % Places; !before[place] && before[from] {
			w.walk.Copy(&w.trials[place], &w.trials[from])
			w.held[place] = true
		}
		if w.held[place] {
			count++
		}
	}
	return count
}
