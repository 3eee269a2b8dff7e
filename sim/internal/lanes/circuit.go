package lanes

// Bit is a Boolean signal of a circuit: twice its node's index, plus one if negated.
type Bit uint32

// The constant signals.
const (
	False Bit = 0
	True  Bit = 1
)

// Not returns the negation, which costs no gate.
func (x Bit) Not() Bit { return x ^ 1 }

func (x Bit) node() int     { return int(x >> 1) }
func (x Bit) negated() bool { return x&1 != 0 }

type nodeKind uint8

const (
	kindFalse nodeKind = iota
	kindPlane
	kindCell
	kindRandom
	kindAnd
	kindXor
)

// node is an input, or a gate on earlier nodes. Every node is 0 when all inputs
// are 0, as the gates of a program must be: an and of two negations is kept as
// the negation of an or, by inverted.
type node struct {
	kind     nodeKind
	inverted bool
	x, y     Bit
	plane    Plane
	cell     Cell
}

func (n *node) isGate() bool { return n.kind >= kindAnd }

// output stores a signal in the place that the input node target reads.
type output struct {
	target int
	value  Bit
}

// Circuit is a computation under construction. Equal gates are shared, and
// constants are folded. Every load sees memory as it was before any store.
type Circuit struct {
	layout  *Layout
	nodes   []node
	inputs  map[node]Bit
	gates   map[uint64]Bit
	outputs []output
}

// NewCircuit returns an empty circuit on the layout's memory.
func (l *Layout) NewCircuit() *Circuit {
	return &Circuit{layout: l, nodes: []node{{kind: kindFalse}}, inputs: map[node]Bit{}, gates: map[uint64]Bit{}}
}

// Load returns a plane's bit.
func (c *Circuit) Load(plane Plane) Bit { return c.input(node{kind: kindPlane, plane: plane}) }

// LoadCell returns a bit of the row that the program runs at, or of one near it.
func (c *Circuit) LoadCell(cell Cell) Bit { return c.input(node{kind: kindCell, cell: cell}) }

// Random returns a fair bit, independent of all others and new in each run.
func (c *Circuit) Random() Bit { return c.add(node{kind: kindRandom}) }

// Store sets a plane, which a circuit may do once.
func (c *Circuit) Store(plane Plane, value Bit) { c.store(c.Load(plane), value) }

// StoreRow sets a column at the row that the program runs at, which a circuit may do once.
func (c *Circuit) StoreRow(column Column, value Bit) {
	c.store(c.LoadCell(Cell{Column: column}), value)
}

// store adds an output. A gate cannot give 1 on all zeros, so a negated value is stored as an exclusive or with
// Ones.
func (c *Circuit) store(target, value Bit) {
	if value == target {
		return
	}
	if value.negated() {
		value = c.Xor(value.Not(), c.Load(Ones))
	}
	c.outputs = append(c.outputs, output{target.node(), value})
}

// And returns the conjunction.
func (c *Circuit) And(bits ...Bit) Bit {
	all := True
	for _, bit := range bits {
		all = c.and(min(all, bit), max(all, bit))
	}
	return all
}

func (c *Circuit) and(x, y Bit) Bit {
	switch x {
	case False, y.Not():
		return False
	case True, y:
		return y
	}
	if x.negated() && y.negated() {
		return c.gate(node{kind: kindAnd, x: x, y: y, inverted: true}).Not()
	}
	return c.gate(node{kind: kindAnd, x: x, y: y})
}

// Or returns the disjunction.
func (c *Circuit) Or(bits ...Bit) Bit {
	none := True
	for _, bit := range bits {
		none = c.And(none, bit.Not())
	}
	return none.Not()
}

// Xor returns whether x and y differ.
func (c *Circuit) Xor(x, y Bit) Bit {
	negation := (x ^ y) & 1
	x, y = min(x, y)&^1, max(x, y)&^1
	switch x {
	case y:
		return negation
	case False:
		return y ^ negation
	}
	return c.gate(node{kind: kindXor, x: x, y: y}) ^ negation
}

// If returns yes where the condition holds, and no elsewhere.
func (c *Circuit) If(condition, yes, no Bit) Bit {
	if yes == no {
		return yes
	}
	return c.Or(c.And(condition, yes), c.And(condition.Not(), no))
}

// majority returns whether at least two of three bits are set, which is the carry of a full adder.
func (c *Circuit) majority(x, y, z Bit) Bit {
	switch {
	case x <= True:
		x, z = z, x
	case y <= True:
		y, z = z, y
	}
	switch z {
	case False:
		return c.And(x, y)
	case True:
		return c.Or(x, y)
	}
	return c.Or(c.And(x, y), c.And(z, c.Or(x, y)))
}

func (c *Circuit) input(n node) Bit {
	bit, known := c.inputs[n]
	if !known {
		bit = c.add(n)
		c.inputs[n] = bit
	}
	return bit
}

// gate adds a gate, or finds an equal one.
func (c *Circuit) gate(n node) Bit {
	if c.layout.Overfull() {
		return False
	}
	key := uint64(n.x)<<33 | uint64(n.y)<<1 | uint64(n.kind-kindAnd)
	bit, known := c.gates[key]
	if !known {
		bit = c.add(n)
		c.gates[key] = bit
	}
	return bit
}

func (c *Circuit) add(n node) Bit {
	c.layout.nodes++
	c.nodes = append(c.nodes, n)
	return Bit(len(c.nodes)-1) << 1
}
