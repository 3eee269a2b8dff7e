package space

import (
	"slices"

	"example.org/settle/sim/network"
)

// twin is a mover's place among those that it can change places with and leave the state as it is.
// Whichever k of m twins the distributed daemon chooses, it comes to the same state. So only the first k
// fire, and the step stands for C(m, k) choices: the product of (m-i)/(i+1) over their ranks i.
type twin struct {
	rank, count int // the zero value is a mover with no twin
	before      int // the twin of the rank below
}

// findTwins ranks the movers of the loaded state. A verification needs every choice, to tell who is served.
func (s *stepLister) findTwins() {
	r := s.group.renamings
	if r == nil || len(r.pointers) > 0 || s.AnyRule || s.Daemon != network.Distributed {
		return
	}
	s.twins = append(s.twins[:0], make([]twin, s.n)...)
	for _, class := range r.Classes {
		if len(class[0]) > 1 {
			continue
		}
		bySlot := map[uint64][]int{}
		for _, block := range class {
			if j := block[0]; len(s.behaviour[j].outcomes) == 1 {
				slot := get(s.from, j*s.slot, s.slot)
				bySlot[slot] = append(bySlot[slot], j)
			}
		}
		for _, alike := range bySlot {
			slices.Sort(alike)
			for rank, j := range alike {
				s.twins[j] = twin{rank, len(alike), alike[max(rank-1, 0)]}
			}
		}
	}
}

// twinChoices returns the factor by which the firing of j after the present picks
// multiplies the choices that a step stands for. It is 0 if j is not next among its twins.
func (s *stepLister) twinChoices(j int) float64 {
	t := s.twins[j]
	switch {
	case t.count == 0:
		return 1
	case t.rank > 0 && !slices.ContainsFunc(s.picks, func(p pick) bool { return p.process == t.before }):
		return 0
	}
	return float64(t.count-t.rank) / float64(t.rank+1)
}
