package topology

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func build(t testing.TB, name string, s Shape) *Graph {
	t.Helper()
	f, _ := FamilyNamed(name)
	g, err := f.Build(s)
	if err != nil {
		t.Fatal(name, s, err)
	}
	return g
}

func plainDiameter(g *Graph) (longest int) {
	s := newSearch(g)
	for j := range int32(g.N()) {
		s.from(j)
		longest = max(longest, int(s.eccentricity()))
	}
	return longest
}

func TestFamiliesHaveTheirEdges(t *testing.T) {
	apart := func(a, b, side int, wraps bool) int {
		d := max(a-b, b-a)
		if wraps {
			return min(d, side-d)
		}
		return d
	}
	for _, f := range Families() {
		for n := 2; n <= 36; n++ {
			for width := range 1 + 6*len(f.Parameters) {
				s, err := f.Resolve(Shape{N: n, Width: width})
				if err != nil {
					continue
				}
				g := build(t, f.Name, s)
				if !g.Connected() || g.Diameter() != plainDiameter(g) {
					t.Fatal(f.Name, s, g.Connected(), g.Diameter())
				}
				for k := 0; k < n && !f.Random; k++ {
					for j := range k + 1 {
						w, wraps := max(s.Width, 1), f.Name == "torus" || f.Name == "ring"
						want, special := map[string]bool{
							"star": j == 0, "complete": true, "tree": j == (k-1)/2, "hypercube": (j^k)&((j^k)-1) == 0,
						}[f.Name]
						if !special {
							want = apart(j%w, k%w, w, wraps)+apart(j/w, k/w, n/w, wraps) == 1
						}
						if port := g.Port(j, k); port > 0 != (want && j != k) || port > 0 && g.Neighbours(j)[port-1] != int32(k) {
							t.Fatal(f.Name, s, j, k, port)
						}
					}
				}
			}
		}
	}
	if !Ring(2).IsRing() || !Ring(9).IsRing() || build(t, "path", Shape{N: 3}).IsRing() ||
		build(t, "regular", Shape{N: 20, Degree: 2}).IsRing() {
		t.Error("IsRing is wrong")
	}
}

func TestNewChecksItsEdges(t *testing.T) {
	for want, e := range map[string][2]int32{"to itself": {1, 1}, "0..2": {0, 3}, "leaves": {-1, 0}} {
		if _, err := New(3, [][2]int32{e}); err == nil || !strings.Contains(err.Error(), want) {
			t.Error(e, err)
		}
	}
}

func TestShapesAreRefused(t *testing.T) {
	for _, c := range []struct {
		family string
		shape  Shape
		passed bool
		want   string
	}{
		{"ring", Shape{N: 1}, true, "at least 2"},
		{"ring", Shape{N: MaxProcesses + 1}, false, "limit"},
		{"ring", Shape{N: 4, Width: 2}, false, "no width"},
		{"complete", Shape{N: 2001}, false, "limit"},
		{"grid", Shape{N: 8}, true, "square"},
		{"torus", Shape{N: 8, Width: 3}, true, "multiple"},
		{"hypercube", Shape{N: 6}, true, "power of 2"},
		{"regular", Shape{N: 7, Degree: 3}, true, "even"},
		{"regular", Shape{N: 8, Degree: 2.5}, false, "whole"},
		{"gnp", Shape{N: 4, Degree: 4}, true, "n-1"},
		{"gnp", Shape{N: 1000, Degree: 3}, false, "degree=5 or more"},
		{"geometric", Shape{N: 1000, Degree: 3}, false, "too rarely"},
	} {
		f, _ := FamilyNamed(c.family)
		_, err := f.Resolve(c.shape)
		if _, passed := errors.AsType[*SizeError](err); err == nil || passed != c.passed || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: %v", c, err)
		}
	}
}

// The numbers of connected labelled graphs are n^(n-2) for trees, (n-1)!/2 for rings, and 70, 465 and 38 as counted.
func TestRandomGraphsAreUniform(t *testing.T) {
	for _, c := range []struct {
		family string
		shape  Shape
		graphs int
	}{
		{"random-tree", Shape{N: 5}, 125}, {"regular", Shape{N: 6, Degree: 2}, 60},
		{"regular", Shape{N: 6, Degree: 3}, 70}, {"regular", Shape{N: 7, Degree: 4}, 465},
		{"gnp", Shape{N: 4, Degree: 1.5}, 38},
	} {
		const each = 60
		counts, chi := map[string]float64{}, 0.0
		for i := range each * c.graphs {
			c.shape.Instance = uint64(i)
			counts[build(t, c.family, c.shape).Digest()]++
		}
		for _, count := range counts {
			chi += (count - each) * (count - each) / each
		}
		if len(counts) != c.graphs || (distuv.ChiSquared{K: float64(c.graphs - 1)}).Survival(chi) < 1e-4 {
			t.Errorf("%v: %d graphs, chi-squared %g", c, len(counts), chi)
		}
	}
}

func TestRegularAtAnyDegree(t *testing.T) {
	for _, s := range []Shape{{N: 12, Degree: 5}, {N: 200, Degree: 99}, {N: 200, Degree: 190}, {N: 2000, Degree: 7}} {
		if g := build(t, "regular", s); g.MaxDegree() != int(s.Degree) || 2*g.Edges() != s.N*int(s.Degree) {
			t.Error(s, g.MaxDegree(), g.Edges())
		}
	}
}

func TestMeanDegreeBeforeConditioning(t *testing.T) {
	for _, c := range []conditioned{gnp, geometric} {
		for _, s := range []Shape{{N: 50, Degree: 3}, {N: 20, Degree: 12}, {N: 10, Degree: 8.9}} {
			const draws = 2000
			r, sum, squares := stream("test", s), 0.0, 0.0
			for range draws {
				off := 2*float64(c.draw(r, s).Edges())/float64(s.N) - s.Degree
				sum, squares = sum+off, squares+off*off
			}
			if math.Abs(sum) > 4*math.Sqrt(squares) {
				t.Errorf("%s %v: off by %g", c.name, s, sum/draws)
			}
		}
	}
}

func TestGraphsAreFrozen(t *testing.T) {
	var got []string
	for _, name := range []string{"ring", "random-tree", "regular", "gnp", "geometric"} {
		got = append(got, build(t, name, Shape{N: 100, Instance: 7}).Digest())
	}
	got = append(got, build(t, "regular", Shape{N: 100, Degree: 9}).Digest())
	want := []string{
		"37d938603aa168fb59416592004ab3a1", "95213d6735d1142db67f8c2b55b986d0", "fdd6a71fe03fe2e912251376626ea913",
		"0b6403e9b6c98b028fcc20b1a55b8ec2", "97a98ba66d44f628dbaa6595f58fd1e0", "f0a813c90ee028dbff8d54ad37abdc7a",
	}
	if !slices.Equal(got, want) {
		t.Errorf("digests %q", got)
	}
}

func TestDiameterOfAnyGraph(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var graphs []*Graph
	for range 400 {
		graphs = append(graphs, drawGnp(r, Shape{N: 8 + r.IntN(120), Degree: 0.5 + 5*r.Float64()}))
	}
	for i := range 10 {
		graphs = append(graphs, build(t, "regular", Shape{N: 600 + 30*i, Degree: 3}), build(t, "torus", Shape{N: 840, Width: 3 + i%6}))
	}
	for i, g := range graphs {
		if got, want := int(findDiameter(g)), plainDiameter(g); got != want {
			t.Errorf("graph %d: diameter %d, want %d", i, got, want)
		}
	}
}

func TestLayoutKeepsNeighboursClose(t *testing.T) {
	grid := lattice(100, 10, false)
	grid.place = nil // as if from a file
	graphs := []*Graph{grid}
	for _, name := range []string{"ring", "path", "grid", "tree", "random-tree", "geometric"} {
		graphs = append(graphs, build(t, name, Shape{N: 100}))
	}
	for i, g := range graphs {
		places, total := g.Layout(), 0.0
		for j, k := range g.allEdges() {
			total += math.Hypot(places[j][0]-places[k][0], places[j][1]-places[k][1])
		}
		distinct := map[[2]float64]bool{}
		for _, p := range places {
			if min(p[0], p[1]) >= 0 && max(p[0], p[1]) <= 1 {
				distinct[p] = true
			}
		}
		// Random places would lie 0.52 apart.
		if mean := total / float64(g.Edges()); mean > 0.2 || len(distinct) != 100 || !slices.Equal(places, g.Layout()) {
			t.Errorf("graph %d: edges of length %g, %d places", i, mean, len(distinct))
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	for _, name := range []string{"random-tree", "regular", "gnp", "geometric"} {
		b.Run(name, func(b *testing.B) {
			for i := uint64(0); b.Loop(); i++ {
				build(b, name, Shape{N: 100, Instance: i})
			}
		})
	}
}
