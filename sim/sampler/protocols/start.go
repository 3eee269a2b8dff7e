package protocols

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/internal/sampling"
	"example.org/settle/sim/stepper"
)

// startNeeds is what a method needs to have ready in a lane that takes a new trial.
type startNeeds struct {
	clearPlanes  []lanes.Plane
	clearColumns []lanes.Column
	totals       []*total
	flags        map[network.NodeID]lanes.Column // the columns that keep some totals' terms
}

// starter puts first configurations into the idle lanes.
type starter struct {
	*batchLayout
	fresh     lanes.Plane    // the lanes to fill; then those whose start is good
	failed    lanes.Plane    // a draw failed
	faults    *faultChooser  // nil where there are none
	reset     *lanes.Program // clears the lanes to fill
	fill      *lanes.Program // at each row
	sumTotals *lanes.Program // at each row: totals and flags; nil where none are needed
	accept    *lanes.Program
	loads     bool // the stepper draws every start
}

// compileStarter builds the programs that draw starts. A start is rejected if a draw failed or it breaks the
// invariant, so those that are kept are uniform.
func (b *batchLayout) compileStarter(needs startNeeds) *starter {
	s := &starter{batchLayout: b, fresh: b.layout.Plane(), failed: b.layout.Plane()}
	system, totals := b.System, slices.Clone(needs.totals)
	s.loads = !gatesCanStart(b.Setup)
	switch {
	case s.loads:
	case b.Start == nil:
		for _, term := range system.Terms(system.Invariant) {
			if !slices.ContainsFunc(totals, func(t *total) bool { return t.term == term }) {
				totals = append(totals, b.newSaturatingTotal(term))
			}
		}
	case b.Faults > 0: // a random start stays uniform under faults
		s.faults = b.compileFaults(s.failed)
	}

	c := b.layout.NewCircuit()
	for _, t := range totals {
		clearPlanes(c, t.planes, c.Load(s.fresh))
	}
	clearPlanes(c, needs.clearPlanes, c.Load(s.fresh))
	for _, k := range b.clocks() {
		k.reset(c, c.Load(s.fresh))
	}
	c.Store(s.failed, lanes.False)
	s.reset = c.Compile()

	s.fill = s.compileFill(needs.clearColumns)

	if len(totals) > 0 {
		g := b.gatesAtRow()
		fresh := g.c.Load(s.fresh)
		for _, t := range totals {
			t.add(g.c, g.c.Select(fresh, g.value(t.term, 0), lanes.Constant(0)))
			if column, isFlag := needs.flags[t.term]; isFlag {
				g.c.StoreRow(column, g.c.If(fresh, g.holds(t.term, 0), g.at(column, 0)))
			}
		}
		s.sumTotals = g.c.Compile()
	}

	g := b.gatesOnTotals(totals)
	good := g.c.And(g.c.Load(s.fresh), g.c.Load(s.failed).Not())
	if b.Start == nil && !s.loads {
		good = g.c.And(good, g.holds(system.Invariant, 0))
	}
	g.c.Store(s.fresh, good)
	s.accept = g.c.Compile()
	return s
}

// compileFill builds the program that gives a process its first state: the given one, or a random one.
func (s *starter) compileFill(cleared []lanes.Column) *lanes.Program {
	g := s.gatesAtRow()
	c, vars := g.c, s.System.Vars
	fresh, failed, scrambled := c.Load(s.fresh), c.Load(s.failed), lanes.True
	switch {
	case s.faults != nil:
		scrambled = g.at(s.faults.healthy, 0).Not()
	case s.Start != nil || s.loads:
		scrambled = lanes.False
	}
	for i, variable := range vars {
		old, lowest := g.stored(i, 0), variable.Bounds().Lo
		word := old
		if s.Start != nil {
			word = g.byProcess(network.Span{Hi: old.Hi}, 0,
				func(j int) int64 { return s.Start[j*len(vars)+i] - lowest })
		}
		if scrambled != lanes.False {
			word = c.Select(scrambled, g.byDomain(variable, 0, func(domain network.Domain) lanes.Word {
				index, ok := c.Uniform(domain.Size(),
					sampling.VoidOdds*int64(s.System.N*len(vars)*len(variable.Domains)))
				failed = c.Or(failed, ok.Not())
				return memberAt(c, domain, index, lowest)
			}), word)
		}
		for bit, column := range s.state[i] {
			c.StoreRow(column, c.If(fresh, word.Bit(bit), old.Bit(bit)))
		}
	}
	c.Store(s.failed, failed)
	for _, column := range cleared {
		c.StoreRow(column, c.And(g.at(column, 0), fresh.Not()))
	}
	return c.Compile()
}

// memberAt returns the member of a domain with the given index, less lowest.
func memberAt(c *lanes.Circuit, domain network.Domain, index lanes.Word, lowest int64) lanes.Word {
	shift, before := lanes.Constant(domain[0].Lo-lowest), domain[0].Size()
	for _, span := range domain[1:] {
		shift = c.Select(c.Less(index, lanes.Constant(before)), shift, lanes.Constant(span.Lo-lowest-before))
		before += span.Size()
	}
	return c.Add(index, shift)
}

func (s *starter) cost() int {
	row := s.fill.Cost()
	if s.sumTotals != nil {
		row += s.sumTotals.Cost()
	}
	if s.faults != nil {
		row += s.Faults * (pickRowCost + s.faults.strike.Cost())
	}
	if s.loads {
		const cellCost = 40
		row += Batch * cellCost * len(s.state)
	}
	return s.System.N*row + s.reset.Cost()
}

// start draws starts for the lanes in the fresh plane, and leaves there those that are good.
func (s *starter) start(ctx context.Context, m *lanes.Machine) error {
	n := s.System.N
	m.Run(s.reset)
	if s.faults != nil {
		if err := s.faults.choose(ctx, m, n, s.Faults); err != nil {
			return err
		}
	}
	m.RunRows(s.fill, 0, n)
	s.addUp(m)
	m.Run(s.accept)
	return nil
}

func (s *starter) addUp(m *lanes.Machine) {
	if s.sumTotals != nil {
		s.wrapState(m)
		m.RunRows(s.sumTotals, 0, s.System.N)
	}
}

// gatesCanStart reports whether a setup's starts can be drawn and tested in lanes.
func gatesCanStart(setup network.Setup) bool {
	s := setup.System
	hasIdentifiers := slices.ContainsFunc(s.Vars, func(v network.Variable) bool { return v.Identifier })
	if setup.Start != nil {
		return !hasIdentifiers || setup.Faults == 0
	}
	return setup.Drawn == nil && !hasIdentifiers &&
		!slices.ContainsFunc(s.Needs(s.Terms(s.Invariant)...), func(id network.NodeID) bool { return s.Nodes[id].Op.IsLink() })
}

// load puts a start that the stepper draws in each lane of the fresh plane.
func (s *starter) load(ctx context.Context, m *lanes.Machine, from *stepper.Stepper, random *rand.Rand) error {
	m.Run(s.reset)
	m.RunRows(s.fill, 0, s.System.N)
	for lane := range m.At(s.fresh).All {
		config, err := from.FirstConfig(ctx, random)
		if err != nil {
			return err
		}
		for v, columns := range s.state {
			lowest := s.System.Vars[v].Bounds().Lo
			for j := range s.System.N {
				for i, column := range columns {
					m.Put(column, j, lane, (config[j*len(s.state)+v]-lowest)>>i&1 != 0)
				}
			}
		}
	}
	s.addUp(m)
	return nil
}
