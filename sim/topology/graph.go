// Package topology holds the graphs that protocols run on: named families, random families, and files.
package topology

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"iter"
	"slices"
	"sync"
)

// The limits of a graph.
const (
	MaxProcesses = 100_000
	MaxEdges     = 2_000_000
)

// Graph is an undirected graph on processes 0..N-1, with no loops or doubled edges.
// It never changes, and is safe for concurrent use. Callers must not change the slices that it returns.
type Graph struct {
	starts    []int32 // the neighbours of j are adjacent[starts[j]:starts[j+1]]
	adjacent  []int32
	maxDegree int
	names     []string
	line      int
	place     func(j int) [2]float64 // a family's natural drawing, at any scale; or nil

	connectedOnce, diameterOnce sync.Once
	connected                   bool
	diameter                    int
}

// New returns the graph of n processes with the given edges. An edge listed twice or both ways is one edge.
func New(n int, edges [][2]int32) (*Graph, error) {
	if n < 1 || n > MaxProcesses {
		return nil, fmt.Errorf("a graph has from 1 to %d processes, not %d", MaxProcesses, n)
	}
	for _, e := range edges {
		if min(e[0], e[1]) < 0 || int(max(e[0], e[1])) >= n {
			return nil, fmt.Errorf("the edge from %d to %d leaves the processes 0..%d", e[0], e[1], n-1)
		}
		if e[0] == e[1] {
			return nil, loopError(fmt.Sprint(e[0]))
		}
	}
	g := assemble(n, edges)
	if g.Edges() > MaxEdges {
		return nil, errTooManyEdges
	}
	return g, nil
}

// Named is [New] for a graph whose processes have names, as [Graph.Names] returns them.
func Named(n int, edges [][2]int32, names []string) (*Graph, error) {
	if names != nil && len(names) != n {
		return nil, fmt.Errorf("%d processes have %d names", n, len(names))
	}
	g, err := New(n, edges)
	if err == nil {
		g.names = names
	}
	return g, err
}

var errTooManyEdges = fmt.Errorf("the graph has more than the limit of %d edges", MaxEdges)

func loopError(name string) error {
	return fmt.Errorf("the edge joins %.40q to itself, and a graph may have no loops", name)
}

// assemble is New without its checks. Two counting sorts put the rows in order in linear time.
func assemble(n int, edges [][2]int32) *Graph {
	starts := make([]int32, n+1)
	for _, e := range edges {
		starts[e[0]+1]++
		starts[e[1]+1]++
	}
	for j := range n {
		starts[j+1] += starts[j]
	}
	unsorted, ends := make([]int32, 2*len(edges)), slices.Clone(starts)
	for _, e := range edges {
		unsorted[ends[e[0]]], unsorted[ends[e[1]]] = e[1], e[0]
		ends[e[0]]++
		ends[e[1]]++
	}
	sorted := make([]int32, len(unsorted))
	copy(ends, starts)
	for j := range int32(n) {
		for _, k := range unsorted[starts[j]:starts[j+1]] {
			if ends[k] == starts[k] || sorted[ends[k]-1] != j {
				sorted[ends[k]] = j
				ends[k]++
			}
		}
	}
	// Doubled edges have left gaps between the rows.
	g := &Graph{starts: starts, adjacent: sorted[:0]}
	for j := range n {
		row := sorted[starts[j]:ends[j]]
		starts[j] = int32(len(g.adjacent))
		g.adjacent, g.maxDegree = append(g.adjacent, row...), max(g.maxDegree, len(row))
	}
	starts[n] = int32(len(g.adjacent))
	return g
}

// N is the number of processes.
func (g *Graph) N() int { return len(g.starts) - 1 }

// Edges is the number of edges.
func (g *Graph) Edges() int { return len(g.adjacent) / 2 }

// Degree is the number of neighbours of process j.
func (g *Graph) Degree(j int) int { return int(g.starts[j+1] - g.starts[j]) }

// MaxDegree is the largest degree.
func (g *Graph) MaxDegree() int { return g.maxDegree }

// Neighbours returns the neighbours of process j in rising order.
func (g *Graph) Neighbours(j int) []int32 {
	end := g.starts[j+1]
	return g.adjacent[g.starts[j]:end:end]
}

// Port is 1 + the place of other among the neighbours of j, or 0 if it is no neighbour.
func (g *Graph) Port(j, other int) int {
	if at, found := slices.BinarySearch(g.Neighbours(j), int32(other)); found {
		return at + 1
	}
	return 0
}

// IsRing reports whether the edges are exactly those from j to j+1 mod n.
func (g *Graph) IsRing() bool {
	n := g.N()
	for j := range n {
		if g.Degree(j) != min(2, n-1) || g.Port(j, (j+1)%n) == 0 {
			return false
		}
	}
	return true
}

// Names returns a file's names of the processes, or nil where they are 0..N-1.
func (g *Graph) Names() []string { return g.names }

// Line is the line of the graph6 file that the graph was read from, or else 0.
func (g *Graph) Line() int { return g.line }

// Digest identifies the graph by n and its edges, whatever its source. It is 32 hexadecimal digits: the first half
// of the SHA-256 of n and then the ends of each edge in sorted order, all as little-endian 32-bit numbers.
func (g *Graph) Digest() string {
	order := binary.LittleEndian
	data := order.AppendUint32(make([]byte, 0, 4+8*g.Edges()), uint32(g.N()))
	for j, k := range g.allEdges() {
		data = order.AppendUint32(order.AppendUint32(data, uint32(j)), uint32(k))
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// allEdges yields each edge once in sorted order, with its lesser end first.
func (g *Graph) allEdges() iter.Seq2[int, int] {
	return func(yield func(j, k int) bool) {
		for j := range g.N() {
			for _, k := range g.Neighbours(j) {
				if j < int(k) && !yield(j, int(k)) {
					return
				}
			}
		}
	}
}
