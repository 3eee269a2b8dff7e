package onthefly

import (
	"math"
	"sync/atomic"
	"unsafe"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/memory"
)

// Worst is the worst case from a state: a time, or one of the named values.
type Worst uint16

const (
	unsolved Worst = iota
	claimed        // its component is being written
	// Settled is the worst case of a settled state.
	Settled
	zero // of any other from which no run takes any time
)

// Time returns a worst case that has a bound.
func (w Worst) Time() uint32 { return uint32(max(w, zero) - zero) }

// The states from which runs can take as long as one likes.
const (
	Unbounded  Worst = math.MaxUint16 - 2 + iota // it lies on a loop that adds time, or leads to a state with no bound
	Trapped                                      // it lies on a loop with no way out
	Deadlocked                                   // it is not settled, and has no step
)

var errTooLong = limit.Passed("units of time in a run that is not stored", int64(Unbounded-zero-1))

// cell holds the figures of a state. Where the mean is infinite, square is the chance of never settling.
type cell struct {
	mean, square float64
	// bound is on the relative error of mean, and twice it on that of square.
	bound float32
	worst uint32 // written last
}

// never returns the chance of never settling.
func (c *cell) never() float64 {
	if math.IsInf(c.mean, 1) {
		return c.square
	}
	return 0
}

// table holds a cell for each state or, where no moments are wanted, only its worst case.
type table struct {
	cells  []cell
	worsts []Worst
	free   func()
}

func newTable(numbers int, moments bool) (t table, err error) {
	if moments {
		t.cells, t.free, err = memory.Table[cell](numbers)
	} else {
		t.worsts, t.free, err = memory.Table[Worst](numbers)
	}
	return t, err
}

// Bytes returns the memory that each of a chain's numbers takes.
func Bytes(moments bool) uint64 {
	if moments {
		return uint64(unsafe.Sizeof(cell{}))
	}
	return uint64(unsafe.Sizeof(zero))
}

// worst reads a worst case. Go has no atomic operations on two bytes, but its memory model
// promises that a read of so few sees a value that was written, and nothing else hangs on it.
//
//go:norace
func (t *table) worst(state uint32) Worst {
	if t.cells == nil {
		return t.worsts[state]
	}
	return Worst(atomic.LoadUint32(&t.cells[state].worst))
}

//go:norace
func (t *table) setWorst(state uint32, w Worst) {
	if t.cells == nil {
		t.worsts[state] = w
	} else {
		atomic.StoreUint32(&t.cells[state].worst, uint32(w))
	}
}

// set writes a state's figures. A worker that writes them at the same time writes the same.
//
//go:norace
func (t *table) set(state uint32, c cell) {
	if t.cells != nil {
		to := &t.cells[state]
		to.mean, to.square, to.bound = c.mean, c.square, c.bound
	}
	t.setWorst(state, Worst(c.worst))
}

// setBounded is the quick way to the worst case alone. It reports whether it
// applies: the state has steps, and all lead to other states that have a bound.
//
//go:norace
func (t *table) setBounded(state uint32, row []Edge) bool {
	worsts, least, most := t.worsts, uint64(math.MaxUint64), uint64(0)
	for i := range row {
		to := uint64(worsts[row[i].To])
		least, most = min(least, to), max(most, max(to, uint64(zero))+uint64(row[i].Cost))
	}
	if least < uint64(Settled) || most == 0 || most >= uint64(Unbounded) || worsts[state] != unsolved {
		return false
	}
	worsts[state] = Worst(most)
	return true
}

// sums are sums over the steps of a row, each term times the step's chance.
type sums struct {
	leave, mean, square, never float64
	loop, loopSquare           float64 // of the cost and its square, over the steps back to the state itself
	bound                      float32 // the largest among the targets
}

// pairwiseRun is the longest run of terms that is added up in order. Longer ones are split in halves.
const pairwiseRun = 32

// sum adds up the steps from a state, all of whose other successors are solved.
func (t *table) sum(from uint32, row []Edge) (s sums) {
	if half := len(row) / 2; len(row) > pairwiseRun {
		a, b := t.sum(from, row[:half]), t.sum(from, row[half:])
		return sums{a.leave + b.leave, a.mean + b.mean, a.square + b.square, a.never + b.never,
			a.loop + b.loop, a.loopSquare + b.loopSquare, max(a.bound, b.bound)}
	}
	for i := range row {
		e := &row[i]
		cost := float64(e.Cost)
		if e.To == from {
			s.loop += e.Chance * cost
			s.loopSquare += e.Chance * cost * cost
			continue
		}
		to := &t.cells[e.To]
		s.leave += e.Chance
		s.mean += e.Chance * (cost + to.mean)
		s.square += e.Chance * (cost*(cost+2*to.mean) + to.square)
		s.never += e.Chance * to.never()
		if to.bound > s.bound {
			s.bound = to.bound
		}
	}
	return s
}

// sumError bounds the relative error of one of those sums, beyond that of the targets' figures.
func sumError(terms int, slack float64) float64 {
	return slack + float64(min(terms, 2*pairwiseRun)+6)*markov.Unit
}

// roundUp returns a float32 that is no less.
func roundUp(bound float64) float32 { return float32(bound * (1 + 0x1p-22)) }

// moments solves T = cost + T(to) at a state that lies on no loop but its own, with no subtraction.
func (t *table) moments(from uint32, row []Edge, slack float64) (c cell) {
	s := t.sum(from, row)
	c.bound = roundUp(float64(s.bound) + 2*sumError(len(row), slack))
	if c.mean = (s.mean + s.loop) / s.leave; math.IsInf(c.mean, 1) {
		c.square = s.never / s.leave
	} else {
		c.square = (s.square + s.loopSquare + 2*s.loop*c.mean) / s.leave
	}
	return c
}

// doomed returns the figures of a state that never settles.
func doomed(w Worst) cell { return cell{mean: math.Inf(1), square: 1, worst: uint32(w)} }

// longest gathers the worst case of a component from its steps.
type longest struct {
	most      uint64
	open      bool // some step leaves the component
	unbounded bool
}

func (l *longest) exit(cost uint32, to Worst) {
	l.most, l.open, l.unbounded = max(l.most, uint64(cost)+uint64(max(to, zero))), true, l.unbounded || to >= Unbounded
}

func (l *longest) loop(cost uint32) { l.unbounded = l.unbounded || cost > 0 }

func (l *longest) worst() (Worst, error) {
	switch {
	case !l.open:
		return Trapped, nil
	case l.unbounded:
		return Unbounded, nil
	case l.most >= uint64(Unbounded):
		return 0, errTooLong
	}
	return Worst(l.most), nil
}
