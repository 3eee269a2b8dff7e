// Package automorphism finds the symmetries of a graph that a protocol's rules keep.
package automorphism

import (
	"fmt"
	"math/big"
	"slices"

	"example.org/settle/sim/topology"
)

// Group is a group of automorphisms. Each is one of the Listed, followed by a reordering of each class.
type Group struct {
	// Classes come after those that lie within their blocks.
	Classes []Class
	// Listed holds permutations of the processes, the identity first.
	Listed [][]int
}

// Class is blocks of processes that can change places in any way, such as the leaves of a star or
// the equal branches of a tree. The i-th process of one block takes the place of the i-th of another.
type Class [][]int

// Order returns the number of automorphisms.
func (g Group) Order() *big.Int {
	order := big.NewInt(int64(len(g.Listed)))
	for _, class := range g.Classes {
		order.Mul(order, new(big.Int).MulRange(1, int64(len(class))))
	}
	return order
}

// Find returns the automorphisms that keep the processes' roles. If that would list
// more than most, or take long to find, it returns a subgroup.
func Find(graph *topology.Graph, roles []int, most int) Group {
	q := newQuotient(graph, roles)
	for shrunk := true; shrunk; {
		shrunk = q.mergeTwins(false) || q.mergeTwins(true) || q.absorbLeaves()
	}
	group := Group{Classes: q.classes}
	for _, images := range q.automorphisms(most) {
		permutation := make([]int, graph.N())
		for _, v := range q.vertices {
			for i, j := range q.blocks[v] {
				permutation[j] = q.blocks[images[v]][i]
			}
		}
		group.Listed = append(group.Listed, permutation)
	}
	return group
}

// quotient is a graph whose vertices stand for blocks of processes. Blocks of one colour are alike, process by process.
type quotient struct {
	vertices []int // those that are left, each named by one of its processes
	adjacent [][]bool
	blocks   [][]int
	colours  []int
	palette  palette[string]
	classes  []Class
}

func newQuotient(graph *topology.Graph, roles []int) *quotient {
	q := &quotient{palette: palette[string]{}}
	for j := range graph.N() {
		row := make([]bool, graph.N())
		for _, k := range graph.Neighbours(j) {
			row[k] = true
		}
		q.vertices, q.adjacent, q.blocks = append(q.vertices, j), append(q.adjacent, row), append(q.blocks, []int{j})
		q.colours = append(q.colours, q.palette.of(fmt.Sprint("role", roles[j])))
	}
	return q
}

func (q *quotient) neighbours(v int) []int {
	return slices.DeleteFunc(slices.Clone(q.vertices), func(w int) bool { return !q.adjacent[v][w] })
}

// join makes some vertices part of the block of v.
func (q *quotient) join(v int, others []int, how string) {
	colours := []int{q.colours[v]}
	for _, w := range others {
		q.blocks[v], colours = slices.Concat(q.blocks[v], q.blocks[w]), append(colours, q.colours[w])
	}
	q.colours[v] = q.palette.of(fmt.Sprint(how, colours))
	q.vertices = slices.DeleteFunc(q.vertices, func(w int) bool { return slices.Contains(others, w) })
}

// mergeTwins makes a class of each set of vertices with the same colour and the same other neighbours.
// The twins of one call are all adjacent, or none are.
func (q *quotient) mergeTwins(adjacent bool) (merged bool) {
	kinds, twins := palette[string]{}, make([][]int, len(q.vertices))
	for _, v := range q.vertices {
		name := fmt.Append(nil, q.colours[v])
		for _, w := range q.vertices {
			if name = append(name, '-'); q.adjacent[v][w] || adjacent && v == w {
				name[len(name)-1] = '+'
			}
		}
		kind := kinds.of(string(name))
		twins[kind] = append(twins[kind], v)
	}
	for _, set := range twins {
		if len(set) > 1 {
			var class Class
			for _, v := range set {
				class = append(class, q.blocks[v])
			}
			q.classes, merged = append(q.classes, class), true
			q.join(set[0], set[1:], fmt.Sprint("twins", adjacent))
		}
	}
	return merged
}

// absorbLeaves joins each leaf to its neighbour. With no twins left, the leaves of a vertex differ in colour.
func (q *quotient) absorbLeaves() (absorbed bool) {
	leaves := make([][]int, len(q.blocks))
	for _, v := range q.vertices {
		if around := q.neighbours(v); len(around) == 1 && len(q.neighbours(around[0])) > 1 {
			leaves[around[0]] = append(leaves[around[0]], v)
		}
	}
	for v, own := range leaves {
		if own != nil {
			slices.SortFunc(own, func(a, b int) int { return q.colours[a] - q.colours[b] })
			q.join(v, own, "leaves")
			absorbed = true
		}
	}
	return absorbed
}
