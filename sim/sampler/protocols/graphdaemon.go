package protocols

import (
	"math/big"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/internal/sampling"
)

// compileDaemon builds what fills the chosen column from the privileged one.
func (p *graphMethod) compileDaemon() {
	switch p.chosen = p.layout.Column(); p.Daemon {
	case network.Central:
		p.rank = p.layout.Rank()
	case network.RoundRobin:
		p.roundRobin = p.compileRoundRobin(p.privileged, p.chosen)
	case network.Synchronous:
		p.chosen = p.privileged
	case network.Distributed:
		p.chooseSeveral(p.toss)
	case network.LocallyCentral:
		volunteers := p.layout.Column()
		p.choose = p.compileAtProcesses(func(g *gateBuilder) { g.c.StoreRow(volunteers, p.volunteers(g)) })
		p.chooseSeveral(func(g *gateBuilder) lanes.Bit {
			return g.c.And(g.at(volunteers, 0), g.c.Equal(g.countNeighbours(volunteers), lanes.Constant(0)))
		})
	}
}

// chooseSeveral adds a pass that chooses processes. If it chooses none, the step is void.
func (p *graphMethod) chooseSeveral(chooses func(g *gateBuilder) lanes.Bit) {
	p.anyChosen = p.newFlag()
	p.choose = append(p.choose, p.compileAtProcesses(func(g *gateBuilder) {
		chosen := g.c.And(g.at(p.privileged, 0), chooses(g))
		g.c.StoreRow(p.chosen, chosen)
		p.anyChosen.add(g.c, chosen.Word())
	})...)
}

// toss is the distributed daemon's coin.
func (p *graphMethod) toss(g *gateBuilder) lanes.Bit {
	if p.Chance == nil {
		return g.c.Random()
	}
	chances := []*big.Rat{new(big.Rat).Sub(big.NewRat(1, 1), p.Chance), p.Chance}
	heads, ok := g.c.Weighted(chances, sampling.VoidOdds*int64(p.System.N))
	p.failed.add(g.c, ok.Not().Word())
	return heads.Bit(0)
}

// volunteers holds at a privileged process with the chance 2^-[network.VolunteerBits].
func (p *graphMethod) volunteers(g *gateBuilder) lanes.Bit {
	c, rivals, volunteers := g.c, g.countNeighbours(p.privileged), g.at(p.privileged, 0)
	for bit := range network.VolunteerBits(int(rivals.Hi)) {
		volunteers = c.And(volunteers, c.Or(c.Less(rivals, lanes.Constant(1<<bit-1)), c.Random()))
	}
	return volunteers
}

// countNeighbours counts the neighbours at which a column is set.
func (g *gateBuilder) countNeighbours(column lanes.Column) lanes.Word {
	marks := make([]lanes.Word, g.near.most(0, g.near.degree))
	for i := range marks {
		marks[i] = g.at(column, g.near.through(0, i+1)).Word()
	}
	return g.c.Sum(marks)
}

// chooseOne runs a daemon that has one mover, in the lanes that take a step.
func (p *graphMethod) chooseOne(m *lanes.Machine) {
	switch p.Daemon {
	case network.Central:
		m.Pick(p.chosen, p.privileged, p.rank, p.stepping)
	case network.RoundRobin:
		p.roundRobin.choose(m, p.System.N)
	}
}
