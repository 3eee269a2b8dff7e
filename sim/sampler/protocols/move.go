package protocols

import (
	"slices"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
)

// singleMove is a step in which one process fires, apart from how that process is chosen and fetched. The rules are
// evaluated only around it, and the flags and totals are updated by the differences.
type singleMove struct {
	*batchLayout
	totals          []*total
	invariantTotals []*total // the others that the invariant reads, where it is tested
	// flags hold, for each process, whether it is privileged and whether it is effective.
	flags      map[network.NodeID]lanes.Column
	candidates lanes.Column // the flag of those that a step picks from
	hit        lanes.Plane  // where idle steps are skipped: the next step is known not to be one
	draws      [][]lanes.Plane
	rounds     *roundMarks // nil unless rounds are measured
}

// newSingleMove allots the flags, the totals and the draws.
func (b *batchLayout) newSingleMove() *singleMove {
	s := b.System
	m := &singleMove{batchLayout: b, flags: map[network.NodeID]lanes.Column{}, hit: b.layout.Plane()}
	for _, term := range slices.Compact([]network.NodeID{s.Privileged, b.effective}) {
		m.flags[term], m.totals = b.layout.Column(), append(m.totals, b.newTotal(term))
	}
	m.candidates = m.flags[b.effective]
	for _, term := range s.Terms(s.Legitimate) {
		if term != s.Privileged {
			m.totals = append(m.totals, b.newTotal(term))
		}
	}
	for _, d := range s.Draws {
		m.draws = append(m.draws, b.layout.Planes(lanes.BitsFor(0, d.Size-1)))
	}
	if b.Measure == network.Rounds {
		m.rounds = &roundMarks{b.layout.Column(), b.layout.Plane(), b.newTotal(s.Privileged)}
	}
	return m
}

// move fires the process at offset 0 in the acting lanes, given the cells around
// it. The firing that it returns includes the changes of the flags.
func (m *singleMove) move(c *lanes.Circuit, cell func(lanes.Cell) lanes.Bit, acting lanes.Bit) *firing {
	before := m.newGateBuilder(c, cell)
	for i, planes := range m.draws {
		before.draws = append(before.draws, c.LoadWord(planes, 0, m.System.Draws[i].Size-1))
	}
	f := before.fire(acting)
	after := m.newGateBuilder(c, f.over(cell))
	var written []target
	for _, rule := range m.System.Rules {
		for _, w := range rule.Writes {
			written = append(written, target{w.Var, w.Offset})
		}
	}
	for _, t := range slices.Concat(m.totals, m.invariantTotals) {
		var olds, news []lanes.Word
		for _, offset := range m.affected(t.term, written) {
			now := after.value(t.term, offset)
			flag, isFlag := m.flags[t.term]
			if !isFlag {
				olds, news = append(olds, before.value(t.term, offset)), append(news, now)
				continue
			}
			at := lanes.Cell{Column: flag, Offset: offset}
			f.cells, f.after[at] = append(f.cells, at), c.If(acting, now.Bit(0), cell(at))
			olds, news = append(olds, cell(at).Word()), append(news, f.after[at].Word())
		}
		after.totals[t.term] = t.addExactly(c, c.Sub(c.Sum(news), c.Sum(olds)))
	}
	if m.rounds != nil {
		m.countRounds(c, cell, acting, f, m.affected(m.System.Privileged, written))
	}
	if m.violated != lanes.Zeros {
		after.markViolated(acting)
	}
	m.count(c, acting, m.charge(f))
	m.markOutOfRange(c, f.outOfRange)
	if m.skipsIdle() {
		c.Store(m.hit, c.And(c.Load(m.hit), acting.Not()))
	}
	return f
}

// affected returns the offsets of the processes at which a term reads something written.
func (m *singleMove) affected(term network.NodeID, written []target) []int {
	reads := map[int][]int{}
	for _, id := range m.System.Needs(term) {
		if n := m.System.Nodes[id]; n.Op == network.OpRead {
			reads[n.Ref] = append(reads[n.Ref], n.Offset)
		}
	}
	var offsets []int
	for _, w := range written {
		for _, read := range reads[w.variable] {
			offsets = append(offsets, m.System.Nearest(w.offset-read))
		}
	}
	slices.Sort(offsets)
	return slices.Compact(offsets)
}
