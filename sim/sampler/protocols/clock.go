package protocols

import (
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/sampler/internal/sampling"
)

// flushBits sets how often a clock's carries must be flushed: once in 2^flushBits steps.
const flushBits = 8

// clock is a counter in each lane. To save gates, a circuit advances only the low bits. Their carry waits in a plane
// until [clockHighBits.flushCarries] adds it to the high bits, which are ordinary integers.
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

// reset sets the clock to 0 in the fresh lanes. Its carries must have been flushed.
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

// flushCarries adds the waiting carries to the high bits, and notes which lanes are near the limit.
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

// take appends the counts of some lanes, and clears their high bits. The carries must have been flushed.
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
