package protocols

import (
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/sampler/internal/sampling"
)

// flushBits sets how often a clock must be wound: once in 2^windBits steps.
const flushBits = 8

// clock counts in each lane. A circuit advances only the low bits; their carry
// waits in a plane until [clockHighBits.wind] adds it to the rest.
type clock struct {
	low   []lanes.Plane
	carry lanes.Plane
	limit uint64
	// near[i] is set where i more carries bring the high bits to the limit's.
	near []lanes.Plane
}

// newClock returns a clock that advances by at most stride in a step.
func newClock(layout *lanes.Layout, stride int, limit uint64) *clock {
	low := layout.Planes(flushBits + lanes.BitsFor(0, int64(stride-1)))
	return &clock{low: low, carry: layout.Plane(), limit: limit, near: layout.Planes(2)}
}

func (k *clock) load(c *lanes.Circuit) lanes.Word { return c.LoadWord(k.low, 0, 1<<len(k.low)-1) }

func (k *clock) advance(c *lanes.Circuit, by lanes.Word) {
	sum := c.Add(k.load(c), by)
	c.StoreWord(k.low, sum)
	c.Store(k.carry, c.Or(c.Load(k.carry), sum.Bit(len(k.low))))
}

func (k *clock) atLimit(c *lanes.Circuit) lanes.Bit {
	if k.limit == sampling.NoLimit {
		return lanes.False
	}
	near := c.If(c.Load(k.carry), c.Load(k.near[1]), c.Load(k.near[0]))
	return c.And(near, c.Equal(k.load(c), lanes.Constant(int64(k.limit%(1<<len(k.low))))))
}

// reset starts a wound clock again in the fresh lanes.
func (k *clock) reset(c *lanes.Circuit, fresh lanes.Bit) {
	c.StoreWord(k.low, c.Select(fresh, lanes.Constant(0), k.load(c)))
	for i, plane := range k.near {
		near := lanes.False
		if k.limit>>len(k.low) == uint64(i) {
			near = lanes.True
		}
		c.Store(plane, c.If(fresh, near, c.Load(plane)))
	}
}

// clockHighBits holds the high bits of a clock on one machine.
type clockHighBits struct {
	*clock
	high    [lanes.Width]uint64
	nonZero lanes.Vector // where high is not 0
}

func (h *clockHighBits) flushCarries(m *lanes.Machine) {
	carry := m.At(h.carry)
	for lane := range carry.All {
		h.high[lane]++
		h.nonZero.Put(lane, true)
		for i, plane := range h.near {
			m.At(plane).Put(lane, h.high[lane]+uint64(i) == h.limit>>len(h.low))
		}
	}
	*carry = lanes.Vector{}
}

// take appends the counts of some lanes of a wound clock, and forgets their high bits.
func (h *clockHighBits) take(m *lanes.Machine, from *lanes.Vector, counts []uint64) []uint64 {
	next := len(counts)
	counts = m.Unpack(counts, h.low, from)
	if long := h.nonZero.And(from); long.Empty() {
		return counts
	}
	for lane := range from.All {
		counts[next] |= h.high[lane] << len(h.low)
		h.high[lane] = 0
		next++
	}
	h.nonZero = h.nonZero.AndNot(from)
	return counts
}
