package topology

import (
	"math"
	"math/rand/v2"
)

// Layout returns a place in the unit square for each process, the same on every call. The second coordinate
// runs downwards: a tree's root and a grid's first row have the least. The drawing is centred, and keeps its shape.
func (g *Graph) Layout() [][2]float64 {
	place := g.place
	switch {
	case place == nil && g.IsRing():
		place = func(j int) [2]float64 { return onCircle(j, g.N()) }
	case place == nil:
		return fit(stressLayout(g))
	}
	places := make([][2]float64, g.N())
	for j := range places {
		places[j] = place(j)
	}
	return fit(places)
}

// onCircle is the place of the jth of n points, clockwise from the top.
func onCircle(j, n int) [2]float64 {
	sin, cos := math.Sincos(2 * math.Pi * float64(j) / float64(n))
	return [2]float64{sin, -cos}
}

// fit moves and scales places into the unit square.
func fit(places [][2]float64) [][2]float64 {
	low, high := places[0], places[0]
	for _, p := range places {
		for i := range p {
			low[i], high[i] = min(low[i], p[i]), max(high[i], p[i])
		}
	}
	size := max(high[0]-low[0], high[1]-low[1], 1e-9)
	for j, p := range places {
		for i := range p {
			places[j][i] = min(max(0.5+(p[i]-(low[i]+high[i])/2)/size, 0), 1)
		}
	}
	return places
}

// spring asks that two processes be drawn at their distance in the graph.
type spring struct{ j, k, length int32 }

// springs returns one for each edge, and one from each of some pivots to every process.
// In a graph of up to 1000 processes, all are pivots.
func springs(g *Graph, r *rand.Rand) (all []spring, longest int32) {
	const budget = 1_000_000
	for j, k := range g.allEdges() {
		all = append(all, spring{int32(j), int32(k), 1})
	}
	s, done := newSearch(g), make([]bool, g.N())
	for _, pivot := range r.Perm(g.N())[:min(g.N(), budget/g.N())] {
		s.from(int32(pivot))
		done[pivot] = true
		for k, length := range s.distance {
			if length < 0 { // components are kept apart
				length = s.eccentricity() + 2
			}
			if longest = max(longest, length); length > 1 && !done[k] {
				all = append(all, spring{int32(pivot), int32(k), length})
			}
		}
	}
	return all, longest
}

// stressLayout lowers the sum of ((drawn length - length) / length)^2 over the springs, by stochastic gradient
// descent with a shrinking step. The conversions forbid fused multiply-adds, which only some platforms have.
func stressLayout(g *Graph) [][2]float64 {
	r := rand.New(rand.NewPCG(1, 1))
	places := make([][2]float64, g.N())
	for j := range places {
		places[j] = [2]float64{r.Float64(), r.Float64()}
	}
	all, longest := springs(g, r)
	shrink := 0.7
	if len(all) < 20_000 {
		shrink = 0.95
	}
	for step := float64(longest) * float64(longest); step > 0.02; step *= shrink {
		r.Shuffle(len(all), func(a, b int) { all[a], all[b] = all[b], all[a] })
		for _, s := range all {
			p, q, length := &places[s.j], &places[s.k], float64(s.length)
			dx, dy := p[0]-q[0], p[1]-q[1]
			drawn := max(math.Sqrt(float64(dx*dx)+float64(dy*dy)), 1e-9)
			pull := min(step/(length*length), 1) * (drawn - length) / (2 * drawn)
			dx, dy = float64(dx*pull), float64(dy*pull)
			*p, *q = [2]float64{p[0] - dx, p[1] - dy}, [2]float64{q[0] + dx, q[1] + dy}
		}
	}
	return places
}
