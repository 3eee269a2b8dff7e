package lanes

import "slices"

// cut is a way to compute a node with one gate: as a function of up to three earlier nodes.
type cut struct {
	leaves [3]int32 // rising; the first size count
	size   uint8
	table  uint8 // bit 4a+2b+c is the value for the leaves a, b, c
}

func (k *cut) inputs() []int32 { return k.leaves[:k.size] }

// projections are the truth tables of a gate's three inputs.
var projections = [3]uint8{0xf0, 0xcc, 0xaa}

// dependsOn reports whether a truth table depends on one of its three inputs.
func dependsOn(table uint8, input int) bool { return (table^table<<(4>>input))&projections[input] != 0 }

// compose evaluates a truth table on the truth tables of its inputs.
func compose(table uint8, leaves [3]uint8) uint8 {
	var result uint8
	for row := range 8 {
		a, b, c := leaves[0]>>row&1, leaves[1]>>row&1, leaves[2]>>row&1
		result |= table >> (a<<2 | b<<1 | c) & 1 << row
	}
	return result
}

// tableOver rewrites the cut's table for other inputs, which include all that it depends on.
func (k *cut) tableOver(inputs []int32) uint8 {
	var leaves [3]uint8
	for i, leaf := range k.inputs() {
		if at := slices.Index(inputs, leaf); at >= 0 {
			leaves[i] = projections[at]
		}
	}
	return compose(k.table, leaves)
}

// joined is the cut of a gate whose operands have the cuts x and y, if three leaves are enough.
func joined(n *node, x, y *cut) (cut, bool) {
	var buffer [6]int32
	leaves := append(append(buffer[:0], x.inputs()...), y.inputs()...)
	slices.Sort(leaves)
	if leaves = slices.Compact(leaves); len(leaves) > 3 {
		return cut{}, false
	}
	negate := func(table uint8, yes bool) uint8 {
		if yes {
			return ^table
		}
		return table
	}
	a, b := negate(x.tableOver(leaves), n.x.negated()), negate(y.tableOver(leaves), n.y.negated())
	wide := cut{size: uint8(len(leaves)), table: a ^ b}
	if n.kind == kindAnd {
		wide.table = negate(a&b, n.inverted)
	}
	copy(wide.leaves[:], leaves)
	var k cut
	for i, leaf := range leaves {
		if dependsOn(wide.table, i) {
			k.leaves[k.size] = leaf
			k.size++
		}
	}
	k.table = wide.tableOver(k.inputs())
	return k, true
}

// covering chooses the three-input gates that compute a circuit's outputs. It
// is the mapping of lookup tables by area flow and then exact area, after
// Mishchenko, Chatterjee and Brayton.
type covering struct {
	nodes  []node
	cuts   [][]cut // of each node that an output needs; the first is the node alone
	chosen []*cut
	uses   []int32 // by chosen gates and outputs
}

const (
	maxCuts     = 12
	exactRounds = 2
	exactDepth  = 8 // how far back exact area looks, so that long chains take linear time
)

func (c *Circuit) cover() *covering {
	count := len(c.nodes)
	v := &covering{nodes: c.nodes, cuts: make([][]cut, count), chosen: make([]*cut, count), uses: make([]int32, count)}
	fanout := c.fanout()
	// The area flow of a node is its share of the gates behind it, in fixed point.
	flow := make([]int64, count)
	for i := range c.nodes {
		if fanout[i] == 0 {
			continue
		}
		v.enumerate(i)
		if c.nodes[i].isGate() {
			flow[i] = v.choose(i, func(k *cut) int64 {
				sum := int64(1 << 16)
				for _, leaf := range k.inputs() {
					sum += flow[leaf]
				}
				return sum
			}) / int64(fanout[i])
		}
	}
	for round := 0; ; round++ {
		clear(v.uses)
		for _, out := range c.outputs {
			v.adjust(&v.cuts[out.value.node()][0], 1, count)
		}
		if round == exactRounds {
			return v
		}
		v.recoverArea()
	}
}

// fanout counts the readers of each node among the outputs and the nodes that they need.
func (c *Circuit) fanout() []int32 {
	fanout := make([]int32, len(c.nodes))
	for _, out := range c.outputs {
		fanout[out.value.node()]++
	}
	for i, n := range slices.Backward(c.nodes) {
		if fanout[i] > 0 && n.isGate() {
			fanout[n.x.node()]++
			fanout[n.y.node()]++
		}
	}
	return fanout
}

func (v *covering) enumerate(i int) {
	var buffer [maxCuts]cut
	cuts := append(buffer[:0], cut{leaves: [3]int32{int32(i)}, size: 1, table: projections[0]})
	if n := &v.nodes[i]; n.isGate() {
		for _, x := range v.cuts[n.x.node()] {
			for _, y := range v.cuts[n.y.node()] {
				if k, fits := joined(n, &x, &y); fits && len(cuts) < maxCuts && !slices.Contains(cuts, k) {
					cuts = append(cuts, k)
				}
			}
		}
	}
	v.cuts[i] = slices.Clone(cuts)
}

// choose gives a gate its cheapest cut, and returns the cost.
func (v *covering) choose(i int, cost func(*cut) int64) int64 {
	var least int64
	for j := 1; j < len(v.cuts[i]); j++ {
		if price := cost(&v.cuts[i][j]); j == 1 || price < least {
			least, v.chosen[i] = price, &v.cuts[i][j]
		}
	}
	return least
}

// recoverArea gives each gate in use the cut that adds the fewest gates to the rest.
func (v *covering) recoverArea() {
	for i := range v.nodes {
		if v.chosen[i] == nil {
			continue
		}
		inUse := v.uses[i] > 0
		if inUse {
			v.adjust(v.chosen[i], -1, exactDepth)
		}
		v.choose(i, func(k *cut) int64 {
			added := v.adjust(k, 1, exactDepth)
			v.adjust(k, -1, exactDepth)
			return 4*added + int64(k.size)
		})
		if inUse {
			v.adjust(v.chosen[i], 1, exactDepth)
		}
	}
}

// adjust adds a use to a cut's leaves, or takes one away, and returns how many
// gates within the depth come into use or fall out of it.
func (v *covering) adjust(k *cut, by int32, depth int) int64 {
	var gates int64
	for _, leaf := range k.inputs() {
		wasUsed := v.uses[leaf] > 0
		v.uses[leaf] += by
		if wasUsed != (v.uses[leaf] > 0) && v.chosen[leaf] != nil && depth > 0 {
			gates += 1 + v.adjust(v.chosen[leaf], by, depth-1)
		}
	}
	return gates
}
