package protocols

import (
	"context"
	"math/bits"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/sampler/internal/sampling"
)

// faultChooser picks distinct random processes, one after another.
type faultChooser struct {
	healthy, struck                  lanes.Column
	rank                             []lanes.Plane
	clearFaults, begin, draw, strike *lanes.Program
}

// compileFaults builds the programs that pick one more process, uniformly among those not yet struck.
func (b *batchLayout) compileFaults(failed lanes.Plane) *faultChooser {
	n := int64(b.System.N)
	f := &faultChooser{healthy: b.layout.Column(), struck: b.layout.Column(), rank: b.layout.Rank()}
	left := b.layout.Planes(lanes.BitsFor(0, n))

	c := b.layout.NewCircuit()
	c.StoreRow(f.healthy, lanes.True)
	f.clearFaults = c.Compile()

	c = b.layout.NewCircuit()
	c.StoreWord(left, lanes.Constant(n))
	f.begin = c.Compile()

	c = b.layout.NewCircuit()
	healthy := c.LoadWord(left, 1, n)
	rank, ok := c.Below(healthy, bits.Len(uint(sampling.VoidOdds*b.Faults)))
	c.StoreWord(f.rank, rank)
	c.StoreWord(left, c.Sub(healthy, lanes.Constant(1)))
	c.Store(failed, c.Or(c.Load(failed), ok.Not()))
	f.draw = c.Compile()

	g := b.gatesAtRow()
	g.c.StoreRow(f.healthy, g.c.And(g.at(f.healthy, 0), g.at(f.struck, 0).Not()))
	f.strike = g.c.Compile()
	return f
}

// choose leaves the healthy column set at all but the given number of processes, in every lane.
func (f *faultChooser) choose(ctx context.Context, m *lanes.Machine, n, faults int) error {
	m.RunRows(f.clearFaults, 0, n)
	m.Run(f.begin)
	for range faults {
		if err := ctx.Err(); err != nil {
			return err
		}
		m.Run(f.draw)
		m.Pick(f.struck, f.healthy, f.rank, lanes.Ones)
		m.RunRows(f.strike, 0, n)
	}
	return nil
}
