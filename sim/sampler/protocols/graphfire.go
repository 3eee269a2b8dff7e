package protocols

import (
	"slices"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
)

// writesOthers reports whether some rule writes to another process.
func writesOthers(s *network.System) bool {
	return slices.ContainsFunc(s.Rules, func(rule network.Rule) bool {
		return slices.ContainsFunc(rule.Writes, func(w network.Write) bool { return w.Linked || w.Offset != 0 })
	})
}

// effect is what a process would do if it fired. It means nothing where the process is not privileged.
type effect struct {
	cells  []lanes.Cell // of the state
	flips  []lanes.Bit  // by cell
	misfit lanes.Bit
	cost   []lanes.Bit // by column of the costs
}

// effect builds the firing of the process at slot 0.
func (p *graphMethod) effect(g *gateBuilder) effect {
	drawn := new(lanes.True)
	if p.draws != nil {
		p.draws.offer(g)
	} else {
		drawn = g.drawAtProcess()
	}
	f, slotsOf := g.fire(lanes.True), map[lanes.Column][]int{}
	if *drawn != lanes.True {
		p.failed.add(g.c, g.c.And(drawn.Not(), g.holds(p.System.Privileged, 0)).Word())
	}
	e := effect{cells: f.cells, misfit: f.outOfRange}
	for i := range p.costs {
		e.cost = append(e.cost, f.cost.Bit(i))
	}
	for _, cell := range f.cells {
		e.flips = append(e.flips, g.c.Xor(f.before[cell], f.after[cell]))
		slotsOf[cell.Column] = append(slotsOf[cell.Column], cell.Offset)
	}
	for _, slots := range slotsOf {
		p.unfit = p.unfit || !g.near.distinct(slots)
	}
	return e
}

// storeEffect leaves an effect in the columns of flips, costs and misfits.
func (p *graphMethod) storeEffect(c *lanes.Circuit, e effect) {
	for i, cell := range e.cells {
		at, flip := lanes.Cell{Column: p.flips[cell.Column], Offset: cell.Offset}, e.flips[i]
		if p.writesOthers { // other processes add to the same flips, each in the lanes where it is chosen
			flip = c.Xor(c.And(flip, c.LoadCell(lanes.Cell{Column: p.chosen})), c.LoadCell(at))
		}
		c.StoreCell(at, flip)
	}
	for i, column := range p.costs {
		c.StoreRow(column, e.cost[i])
	}
	for _, column := range p.misfits {
		c.StoreRow(column, e.misfit)
	}
}

// compileFireOnce builds three programs for each degree. The first fetches into planes what the chosen process
// reads, the second fires it, and the third hands out the effect.
func (p *graphMethod) compileFireOnce() (program graphProgram) {
	var planes []lanes.Plane // the degrees use them in turn, and leave them clear
	results, costs := p.layout.Planes(1), p.layout.Planes(len(p.costs))
	for _, members := range degreeClasses(p.System) {
		fetch, fire, handOut := p.layout.NewCircuit(), p.layout.NewCircuit(), p.layout.NewCircuit()
		fetched := map[lanes.Cell]lanes.Plane{}
		g := p.newGateBuilder(fire, func(at lanes.Cell) lanes.Bit {
			if _, known := fetched[at]; !known {
				if len(fetched) == len(planes) {
					planes = append(planes, p.layout.Plane())
				}
				plane := planes[len(fetched)]
				fetched[at] = plane
				chosen := fetch.LoadCell(lanes.Cell{Column: p.chosen})
				fetch.Store(plane, fetch.Or(fetch.Load(plane), fetch.And(chosen, fetch.LoadCell(at))))
				fire.Store(plane, lanes.False)
			}
			return fire.Load(fetched[at])
		})
		g.near = p.newNeighbourhood(members)
		e := p.effect(g)
		if p.unfit {
			return nil
		}
		results = append(results, p.layout.Planes(max(0, 1+len(e.flips)-len(results)))...)
		fire.Store(results[0], e.misfit)
		e.misfit = handOut.Load(results[0])
		for i, flip := range e.flips {
			fire.Store(results[1+i], flip)
			e.flips[i] = handOut.Load(results[1+i])
		}
		for i, plane := range costs {
			fire.Store(plane, e.cost[i])
			e.cost[i] = handOut.Load(plane)
		}
		p.storeEffect(handOut, e)
		once := [][]int32{{0}}
		program = append(program, fetch.CompileLinked(g.near.rows), fire.CompileLinked(once), handOut.CompileLinked(g.near.rows))
	}
	return program
}
