package search

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"example.org/settle/sim/network"
	"example.org/settle/sim/stepper"
)

// End is why a run stops.
type End uint8

// The ends of a run.
const (
	Unfinished End = iota // the effort was spent, or it went round a loop that adds no time
	Settled
	Deadlocked
	Loops // it came back to an earlier state, and the time grew on the way
)

func endOf(t *stepper.Trial) End {
	switch {
	case t.Legitimate():
		return Settled
	case t.Deadlocked():
		return Deadlocked
	}
	return Unfinished
}

// run is a start and the steps from it.
type run struct {
	start network.Config
	// code holds varints: each step's count of firings, then each firing's process, rule, count of draws and draws.
	code []byte
	time uint64
	end  End
}

// length ranks runs. One that shows that there is no bound comes before all others.
func (r *run) length() float64 {
	if r.end == Deadlocked || r.end == Loops {
		return math.Inf(1)
	}
	return float64(r.time)
}

func (r *run) add(firings []stepper.Firing) {
	put := func(number int64) { r.code = binary.AppendUvarint(r.code, uint64(number)) }
	put(int64(len(firings)))
	for _, f := range firings {
		put(int64(f.Process))
		put(int64(f.Rule))
		put(int64(len(f.Draws)))
		for _, value := range f.Draws {
			put(value)
		}
	}
}

// count returns the number of steps.
func (r *run) count() (steps int) {
	for range r.steps() {
		steps++
	}
	return steps
}

// stepAt reads the step that begins at a byte into the memory of an earlier one, and returns where the next begins.
func (r *run) stepAt(at int, step []stepper.Firing) ([]stepper.Firing, int) {
	get := func() int {
		number, size := binary.Uvarint(r.code[at:])
		at += size
		return int(number)
	}
	count := get()
	step = slices.Grow(step[:0], count)[:count]
	for i := range step {
		f := &step[i]
		f.Process, f.Rule, f.Draws = get(), get(), f.Draws[:0]
		for range get() {
			f.Draws = append(f.Draws, int64(get()))
		}
	}
	return step, at
}

// steps yields each step's firings, which the next step overwrites.
func (r *run) steps() iter.Seq[[]stepper.Firing] {
	return func(yield func([]stepper.Firing) bool) {
		var step []stepper.Firing
		for at := 0; at < len(r.code); {
			if step, at = r.stepAt(at, step); !yield(step) {
				return
			}
		}
	}
}
