package protocols

import (
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
)

// chargesFirings reports whether the measure is a sum over the firings: of moves, or of a cost.
func (b *batchLayout) chargesFirings() bool { return b.Measure == network.Moves || b.Measure.IsCost() }

// mostCharge returns the most that one firing adds to the measure.
func (b *batchLayout) mostCharge() int {
	if b.Measure.IsCost() {
		return int(max(1, b.System.MostCost()))
	}
	return 1
}

// charge returns what a firing adds to a measure of moves or of a cost.
func (b *batchLayout) charge(f *firing) lanes.Word {
	if b.Measure.IsCost() {
		return f.cost
	}
	return f.moved.Word()
}

// idleStepsCost reports whether the measure charges for a rule that writes nothing.
func idleStepsCost(setup network.Setup) bool {
	for rule, cost := range setup.System.Costs {
		if len(setup.System.Rules[rule].Writes) == 0 && setup.System.Nodes[cost].Hi > 0 {
			return setup.Measure.IsCost()
		}
	}
	return false
}

// costAtRow returns what the process at a circuit's row is charged in the lanes where it fires.
func (p *graphMethod) costAtRow(g *gateBuilder, fires lanes.Bit) lanes.Word {
	return lanes.NewWord(0, int64(p.mostCharge()), func(i int) lanes.Bit { return g.c.And(fires, g.at(p.costs[i], 0)) })
}

// sumCosts leaves the cost of each firing in columns, and returns the total that sumMoves adds them to.
func (p *graphMethod) sumCosts(g *gateBuilder) *total {
	most, paid := int64(p.mostCharge()), p.layout.Columns(len(p.costs))
	cost, sum := p.costAtRow(g, p.fires(g)), newSum(p.layout, 0, network.Span{Hi: most * int64(p.System.N)})
	for i, column := range paid {
		g.c.StoreRow(column, cost.Bit(i))
	}
	p.sumMoves = p.sumOfColumns(sum, paid, network.Span{Hi: most})
	return sum
}
