package search

import (
	"slices"

	"example.org/settle/sim/network"
	"example.org/settle/sim/stepper"
)

// potential estimates the time that is left from a configuration, as a sum of weights: one for what each window
// of processes holds. The potentials in proofs of convergence mostly have that form. The weights are learned from
// the runs that the potential itself steers, by temporal differences (Sutton, 1988).
type potential struct {
	weights []float32 // by the hash of a window's number and contents
	vars    int
	keys    []uint64  // by cell: what a unit of its value adds to a hash
	windows [][]int32 // by process: those that it is in
	hashes  []uint64  // by window, in the present configuration
	history []uint32  // for each step of the run so far, the place in weights of each window
	times   []uint64  // at each of those steps
}

const (
	weightBits = 18
	rate       = 0.3 // of learning
	lambda     = 0.7
)

// newPotential lays two windows round each process. On a ring they reach one and two places each way.
// On other graphs they hold the process alone, and with its neighbours.
func newPotential(s *network.System) *potential {
	p := &potential{
		weights: make([]float32, 1<<weightBits), vars: len(s.Vars),
		windows: make([][]int32, s.N), hashes: make([]uint64, 2*s.N),
	}
	for cell := range s.N * p.vars {
		p.keys = append(p.keys, spread(uint64(cell)))
	}
	seen := make([]bool, s.N)
	for j := range s.N {
		for size := range 2 {
			hops := size
			if s.Graph.MaxDegree() <= 2 {
				hops++
			}
			for _, q := range s.Ball(nil, j, hops, seen) {
				p.windows[q], seen[q] = append(p.windows[q], int32(2*j+size)), false
			}
		}
	}
	return p
}

func place(hash uint64) uint32 {
	return uint32((hash ^ hash>>29) * 0x9e3779b97f4a7c15 >> (64 - weightBits))
}

// load makes c the present configuration, and returns its estimate.
func (p *potential) load(c network.Config) (estimate float32) {
	for window := range p.hashes {
		p.hashes[window] = uint64(window) * 0xd1342543de82ef95
	}
	for cell, value := range c {
		p.add(cell, value)
	}
	for _, hash := range p.hashes {
		estimate += p.weights[place(hash)]
	}
	return estimate
}

// add adds to one value of the present configuration.
func (p *potential) add(cell int, by int64) {
	step := p.keys[cell] * uint64(by)
	for _, window := range p.windows[cell/p.vars] {
		p.hashes[window] += step
	}
}

// shift adds to one value of the present configuration, and returns the change in the estimate.
func (p *potential) shift(cell int, by int64) (change float32) {
	step := p.keys[cell] * uint64(by)
	for _, window := range p.windows[cell/p.vars] {
		change += p.weights[place(p.hashes[window]+step)] - p.weights[place(p.hashes[window])]
		p.hashes[window] += step
	}
	return change
}

// gain returns how some changes to c, the present configuration, would change the estimate.
func (p *potential) gain(c network.Config, changes []network.Change) (gain float32) {
	for _, change := range changes {
		gain += p.shift(change.Cell, change.Value-c[change.Cell])
	}
	for _, change := range changes {
		p.add(change.Cell, c[change.Cell]-change.Value)
	}
	return gain
}

// learn goes back along a run that settles, and moves the estimate of each configuration towards its λ-return.
func (p *potential) learn(s *stepper.Stepper, r *run) error {
	trial := s.At(r.start)
	p.load(r.start)
	p.history, p.times = p.history[:0], p.times[:0]
	note := func() {
		for _, hash := range p.hashes {
			p.history = append(p.history, place(hash))
		}
		p.times = append(p.times, trial.Time)
	}
	for step := range r.steps() {
		note()
		if err := trial.Step(step); err != nil {
			return err
		}
		old, _ := s.LastStep()
		for _, c := range old {
			p.add(c.Cell, trial.Config[c.Cell]-c.Value)
		}
	}
	note()
	left, later := float32(0), trial.Time
	for step, time := range slices.Backward(p.times) {
		places := p.history[step*len(p.hashes):][:len(p.hashes)]
		var estimate float32
		for _, at := range places {
			estimate += p.weights[at]
		}
		left, later = left+float32(later-time), time
		change := rate * (left - estimate) / float32(len(places))
		for _, at := range places {
			p.weights[at] += change
		}
		left = float32(lambda*left) + float32((1-lambda)*estimate)
	}
	return nil
}
