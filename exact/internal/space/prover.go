package space

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
)

// prover tests a candidate for a symmetry on every window.
type prover struct {
	*behaviours
	mapped key
	work   int // on the present candidate
}

// proves reports whether every process, in every window, behaves as its image does.
func (p *prover) proves(m *symmetry) bool {
	lo, size, processes := p.window.Lo, p.window.size, p.n
	if m.mirror { // the image reads the window reflected
		lo = min(lo, -p.window.Hi)
		size = min(1-2*lo, p.n)
	}
	if p.window.anonymous {
		processes = 1
	}
	windows, most := new(big.Int), big.NewInt(int64(maxProofWork/p.words))
	for j := range p.n {
		for _, v := range p.System.Vars {
			if !slices.Equal(v.Domain(j), v.Domain(p.place(m, j))) {
				return false
			}
		}
		if j < processes && windows.Add(windows, p.runCount(j+lo, size)).Cmp(most) > 0 {
			return false
		}
	}
	k := make(key, p.words)
	p.work = 0
	for j := range processes {
		if !p.eachRun(k, j+lo, size, func() bool { return p.agrees(k, j, m) && p.work <= maxProofWork }) {
			return false
		}
	}
	return true
}

// agrees compares process j in state k with its image.
func (p *prover) agrees(k key, j int, m *symmetry) bool {
	p.look(k)
	own := p.at(j)
	p.work += max(len(own.outcomes), 1)
	p.image(p.mapped, k, m)
	p.look(p.mapped)
	twin := p.place(m, j)
	for t, term := range p.terms {
		// In a mirror, a term about a process and its left neighbour is added by that neighbour's image.
		adder := twin
		if m.mirror {
			r := p.System.Reach(term)
			adder = p.System.Neighbour(twin, -r.Lo-r.Hi)
		}
		if own.terms[t] != p.at(adder).terms[t] {
			return false
		}
	}
	other := p.at(twin)
	if own.privileged != other.privileged || own.err != nil || other.err != nil {
		return own.privileged == other.privileged && own.err != nil && other.err != nil
	}
	// successors maps each state that a firing leads to, seen through a symmetry, to its chance.
	successors := func(from key, j int, l *behaviour, through *symmetry) map[string]*big.Rat {
		chances := map[string]*big.Rat{}
		for i := range l.outcomes {
			to := slices.Clone(from)
			p.apply(to, j, &l.outcomes[i])
			if through != nil {
				p.image(to, slices.Clone(to), through)
			}
			if p.Adversary { // it chooses the rule, so the same rule must give the same chances
				to = append(to, uint64(l.outcomes[i].rule))
			}
			chances[fmt.Sprint(to, l.outcomes[i].cost)] = l.outcomes[i].exact
		}
		return chances
	}
	return maps.EqualFunc(successors(k, j, own, m), successors(p.mapped, twin, other, nil), func(a, b *big.Rat) bool {
		return p.AnyRule || a.Cmp(b) == 0
	})
}
