package topology

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

func resolveRegular(s *Shape) error {
	s.Degree = cmp.Or(s.Degree, float64(min(4, s.N-1)))
	switch {
	case s.Degree != math.Floor(s.Degree):
		return fmt.Errorf("the degree of a regular graph is a whole number, not %g", s.Degree)
	case s.Degree == 1 && s.N > 2:
		return sizeError([]string{"n", "degree"}, "a connected regular graph needs degree to be at least 2")
	case s.N%2 == 1 && int(s.Degree)%2 == 1:
		return sizeError([]string{"n", "degree"}, "a regular graph needs n or degree to be even")
	}
	return checkEdges(s.N, s.Degree)
}

// regular draws a connected regular graph. One with more than half of all edges is the complement of a sparser one.
func regular(s Shape) *Graph {
	r, degree := stream("regular", s), int(s.Degree)
	if degree == 2 { // a ring in any order
		order := r.Perm(s.N)
		edges := make([][2]int32, s.N)
		for i, j := range order {
			edges[i] = edge(j, order[(i+1)%s.N])
		}
		return assemble(s.N, edges)
	}
	for {
		sparser := min(degree, s.N-1-degree)
		g := assemble(s.N, drawRegular(r, s.N, sparser))
		if sparser < degree {
			g = assemble(s.N, complement(g))
		}
		if g.Connected() { // as nearly all are, from degree 3
			return g
		}
	}
}

// drawRegular gives each process as many stubs as its degree, and pairs them at random.
//
// To start again at any loop or doubled edge is exactly uniform, but takes about exp((degree^2-1)/4) tries.
// So past degree 4 only the bad pair is drawn again, which is Steger and Wormald's nearly uniform method.
// Random switches, whose stationary distribution is uniform, then wear down what bias is left.
func drawRegular(r *rand.Rand, n, degree int) [][2]int32 {
	const exactDegree, patience, switchesPerEdge = 4, 200, 2
	p := newPairing(n, degree)
	if degree <= exactDegree {
		for !p.pair(r, 0) {
			p.reset()
		}
		return p.edges
	}
	for !p.pair(r, patience) {
		p.reset()
	}
	for range switchesPerEdge * len(p.edges) {
		p.switchEdges(r)
	}
	return p.edges
}

// pairing is a regular graph in the making. It looks edges up in a matrix of bits, or in rows where they are short.
type pairing struct {
	n, degree int
	stubs     []int32
	edges     [][2]int32
	matrix    []uint64
	rows      []int32 // 1 + each neighbour, or 0 for a free stub
}

func newPairing(n, degree int) *pairing {
	p := &pairing{n: n, degree: degree, stubs: make([]int32, n*degree), edges: make([][2]int32, 0, n*degree/2)}
	for i := range p.stubs {
		p.stubs[i] = int32(i / degree)
	}
	if n <= 128*degree {
		p.matrix = make([]uint64, n*n/64+1)
	} else {
		p.rows = make([]int32, n*degree)
	}
	return p
}

func (p *pairing) reset() {
	clear(p.matrix)
	clear(p.rows)
	p.edges = p.edges[:0]
}

func (p *pairing) bit(j, k int32) (word *uint64, mask uint64) {
	at := uint(min(j, k))*uint(p.n) + uint(max(j, k))
	return &p.matrix[at/64], 1 << (at % 64)
}

func (p *pairing) row(j int32) []int32 { return p.rows[int(j)*p.degree:][:p.degree] }

func (p *pairing) mayJoin(j, k int32) bool {
	if p.matrix == nil {
		return j != k && !slices.Contains(p.row(j), k+1)
	}
	word, mask := p.bit(j, k)
	return j != k && *word&mask == 0
}

// toggle enters an edge that is absent, or strikes one that is present.
func (p *pairing) toggle(e [2]int32) {
	if p.matrix != nil {
		word, mask := p.bit(e[0], e[1])
		*word ^= mask
		return
	}
	for i, j := range e {
		row, entry := p.row(j), e[1-i]+1
		at := slices.Index(row, entry)
		if at < 0 {
			at = slices.Index(row, 0)
		}
		row[at] ^= entry
	}
}

// pair pairs all stubs, and reports false once more than the given number of pairs in a row are bad.
func (p *pairing) pair(r *rand.Rand, patience int) bool {
	for free, bad := p.stubs, 0; len(free) > 0; {
		for i := range 2 {
			k := i + r.IntN(len(free)-i)
			free[i], free[k] = free[k], free[i]
		}
		if e := [2]int32(free); p.mayJoin(e[0], e[1]) {
			p.toggle(e)
			p.edges, free, bad = append(p.edges, e), free[2:], 0
		} else if bad++; bad > patience {
			return false
		}
	}
	return true
}

// switchEdges turns two random edges ab and cd into ac and bd, unless that makes a loop or a doubled edge.
func (p *pairing) switchEdges(r *rand.Rand) {
	first, end := &p.edges[r.IntN(len(p.edges))], r.IntN(2*len(p.edges))
	second := &p.edges[end/2]
	a, b, c, d := first[0], first[1], second[end%2], second[1-end%2]
	if p.mayJoin(a, c) && p.mayJoin(b, d) {
		for _, e := range [...][2]int32{*first, *second, {a, c}, {b, d}} {
			p.toggle(e)
		}
		*first, *second = [2]int32{a, c}, [2]int32{b, d}
	}
}
