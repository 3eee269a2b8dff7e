package topology

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// Family is a named kind of graph. All its graphs are connected.
type Family struct {
	Name, About string
	Random      bool
	Parameters  []string // besides n: "width" or "degree"

	resolve func(s *Shape) error // or nil, where any n will do
	build   func(s Shape) (*Graph, error)
}

// Shape chooses one graph of a family. A Width or Degree of zero asks for the default.
type Shape struct {
	N, Width int
	Degree   float64
	Instance uint64 // which graph of a random family
}

// SizeError says that a family has no graph of some size. A range of a sweep passes over such values.
type SizeError struct {
	Names []string // the parameters that do not fit
	Needs string   // a whole clause, such as "a hypercube needs n to be a power of 2"
}

func (e *SizeError) Error() string { return e.Needs }

func sizeError(names []string, needs string) error {
	return &SizeError{names, needs}
}

// Families returns every family, the ring first.
func Families() []Family { return slices.Clone(families) }

var families = []Family{
	{Name: "ring", About: "j to j+1, and n-1 to 0", build: fixed(func(s Shape) *Graph { return Ring(s.N) })},
	{Name: "path", About: "j to j+1", build: fixed(func(s Shape) *Graph { return lattice(s.N, s.N, false) })},
	{Name: "star", About: "0 to every other", build: fixed(star)},
	{Name: "complete", About: "every pair", build: fixed(complete),
		resolve: func(s *Shape) error { return checkEdges(s.N, float64(s.N-1)) }},
	{Name: "tree", About: "a binary tree: j to floor((j-1)/2)", build: fixed(tree)},
	{Name: "grid", About: "rows of width processes", Parameters: []string{"width"}, resolve: resolveWidth,
		build: fixed(func(s Shape) *Graph { return lattice(s.N, s.Width, false) })},
	{Name: "torus", About: "a grid whose rows and columns are rings", Parameters: []string{"width"},
		resolve: resolveWidth, build: fixed(func(s Shape) *Graph { return lattice(s.N, s.Width, true) })},
	{Name: "hypercube", About: "numbers that differ in one bit", resolve: resolveHypercube, build: fixed(hypercube)},
	{Name: "random-tree", About: "a uniform labelled tree", Random: true, build: fixed(randomTree)},
	{Name: "regular", About: "a random graph in which all have the same degree", Random: true,
		Parameters: []string{"degree"}, resolve: resolveRegular, build: fixed(regular)},
	{Name: "gnp", About: "each pair with the same chance", Random: true,
		Parameters: []string{"degree"}, resolve: gnp.resolve, build: gnp.build},
	{Name: "geometric", About: "random points in a square, joined where they are close", Random: true,
		Parameters: []string{"degree"}, resolve: geometric.resolve, build: geometric.build},
}

// fixed adapts a construction that cannot fail.
func fixed(build func(Shape) *Graph) func(Shape) (*Graph, error) {
	return func(s Shape) (*Graph, error) { return build(s), nil }
}

// FamilyNamed returns the family of that name, if there is one.
func FamilyNamed(name string) (Family, bool) {
	if i := slices.IndexFunc(families, func(f Family) bool { return f.Name == name }); i >= 0 {
		return families[i], true
	}
	return Family{}, false
}

// Resolve checks a shape and fills in its defaults, without building the graph.
func (f Family) Resolve(s Shape) (Shape, error) {
	switch {
	case s.N < 2:
		return s, sizeError([]string{"n"}, "a graph needs n to be at least 2")
	case s.N > MaxProcesses:
		return s, fmt.Errorf("n=%d is past the limit of %d processes in a graph", s.N, MaxProcesses)
	case s.Width != 0 && !slices.Contains(f.Parameters, "width"):
		return s, fmt.Errorf("the graph %s takes no width", f.Name)
	case s.Degree != 0 && !slices.Contains(f.Parameters, "degree"):
		return s, fmt.Errorf("the graph %s takes no degree", f.Name)
	case s.Width < 0:
		return s, fmt.Errorf("width must be positive, not %d", s.Width)
	case s.Degree < 0 || math.IsNaN(s.Degree):
		return s, fmt.Errorf("degree must be positive, not %g", s.Degree)
	case s.Degree > float64(s.N-1):
		return s, sizeError([]string{"n", "degree"}, "a graph needs degree to be at most n-1")
	case f.resolve == nil:
		return s, nil
	}
	err := f.resolve(&s)
	return s, err
}

// Build returns the graph of a shape. A random family's graph is decided by the resolved shape alone.
func (f Family) Build(s Shape) (*Graph, error) {
	s, err := f.Resolve(s)
	if err != nil {
		return nil, err
	}
	return f.build(s)
}

func checkEdges(n int, degree float64) error {
	if edges := float64(n) * degree / 2; edges > MaxEdges {
		return fmt.Errorf("%d processes of degree %g have %.0f edges, past the limit of %d", n, degree, edges, MaxEdges)
	}
	return nil
}

func resolveWidth(s *Shape) error {
	side := int(math.Sqrt(float64(s.N)))
	if s.Width == 0 && side*side != s.N {
		return sizeError([]string{"n"}, "a grid or torus needs n to be a square, unless it is given a width")
	}
	if s.Width = cmp.Or(s.Width, side); s.N%s.Width != 0 {
		return sizeError([]string{"n", "width"}, "a grid or torus needs n to be a multiple of width")
	}
	return nil
}

func resolveHypercube(s *Shape) error {
	if s.N&(s.N-1) != 0 {
		return sizeError([]string{"n"}, "a hypercube needs n to be a power of 2")
	}
	return nil
}

func edge(j, k int) [2]int32 { return [2]int32{int32(j), int32(k)} }

// Ring returns the ring of n >= 2 processes. That of two has one edge.
func Ring(n int) *Graph {
	g := lattice(n, n, true)
	g.place = func(j int) [2]float64 { return onCircle(j, n) }
	return g
}

// lattice returns a grid, or a torus if it wraps. A side under 3 has nothing to gain by wrapping.
func lattice(n, width int, wraps bool) *Graph {
	height := n / width
	edges := make([][2]int32, 0, 2*n)
	for j := range n {
		if column := j % width; column+1 < width || wraps && width > 2 {
			edges = append(edges, edge(j, j-column+(column+1)%width))
		}
		if j+width < n || wraps && height > 2 {
			edges = append(edges, edge(j, (j+width)%n))
		}
	}
	g := assemble(n, edges)
	if g.diameter = width + height - 2; wraps {
		g.diameter = width/2 + height/2
	}
	g.place = func(j int) [2]float64 { return [2]float64{float64(j % width), float64(j / width)} }
	return g
}

// treeOf joins each process but 0 to its parent.
func treeOf(n int, parent func(j int) int) *Graph {
	edges := make([][2]int32, n-1)
	for j := 1; j < n; j++ {
		edges[j-1] = edge(j, parent(j))
	}
	return assemble(n, edges)
}

func star(s Shape) *Graph {
	g := treeOf(s.N, func(int) int { return 0 })
	g.diameter = min(2, s.N-1)
	g.place = func(j int) [2]float64 {
		if j == 0 {
			return [2]float64{}
		}
		return onCircle(j-1, s.N-1)
	}
	return g
}

func tree(s Shape) *Graph {
	g := treeOf(s.N, func(j int) int { return (j - 1) / 2 })
	level := func(j int) int { return bits.Len(uint(j+1)) - 1 }
	depth := level(s.N - 1)
	// The last level reaches the root's second subtree once it is more than half full.
	if g.diameter = 2*depth - 1; 2*s.N >= 3<<depth {
		g.diameter++
	}
	g.place = func(j int) [2]float64 {
		row := 1 << level(j)
		return [2]float64{(float64(j+1-row) + 0.5) / float64(row), float64(level(j)) / float64(depth+1)}
	}
	return g
}

func complete(s Shape) *Graph {
	g := assemble(s.N, complement(assemble(s.N, nil)))
	g.diameter = 1
	g.place = func(j int) [2]float64 { return onCircle(j, s.N) }
	return g
}

// complement returns the edges that g lacks.
func complement(g *Graph) [][2]int32 {
	edges := make([][2]int32, 0, g.N()*(g.N()-1)/2-g.Edges())
	for j := range g.N() {
		row := g.Neighbours(j)
		for k := range j {
			if len(row) > 0 && int(row[0]) == k {
				row = row[1:]
			} else {
				edges = append(edges, edge(j, k))
			}
		}
	}
	return edges
}

func hypercube(s Shape) *Graph {
	dimension := bits.TrailingZeros(uint(s.N))
	edges := make([][2]int32, 0, s.N*dimension/2)
	for j := range s.N {
		for rest := j; rest > 0; rest &= rest - 1 {
			edges = append(edges, edge(j, j^(rest&-rest)))
		}
	}
	g := assemble(s.N, edges)
	g.diameter = dimension
	return g
}
