package topology

import "slices"

// Connected reports whether a path joins every two processes.
func (g *Graph) Connected() bool {
	g.connectedOnce.Do(func() { g.connected = len(newSearch(g).from(0)) == g.N() })
	return g.connected
}

// Diameter is the greatest distance between two processes that a path joins.
func (g *Graph) Diameter() int {
	g.diameterOnce.Do(func() {
		if g.diameter == 0 { // a family may have set it
			g.diameter = int(findDiameter(g))
		}
	})
	return g.diameter
}

// search is a breadth-first search whose memory is used again.
type search struct {
	g        *Graph
	distance []int32 // from the last source; -1 where it was not reached
	order    []int32
}

func newSearch(g *Graph) *search {
	return &search{g, slices.Repeat([]int32{-1}, g.N()), make([]int32, 0, g.N())}
}

// from returns the processes that the source reaches, nearest first.
func (s *search) from(source int32) []int32 {
	distance := s.distance
	for _, j := range s.order {
		distance[j] = -1
	}
	order := s.order[:1]
	order[0], distance[source] = source, 0
	for i := 0; i < len(order); i++ {
		next := distance[order[i]] + 1
		for _, k := range s.g.Neighbours(int(order[i])) {
			if distance[k] < 0 {
				distance[k], order = next, append(order, k)
			}
		}
	}
	s.order = order
	return order
}

// eccentricity is the greatest distance in the last search.
func (s *search) eccentricity() int32 { return s.distance[s.order[len(s.order)-1]] }

// diameterSearch rules processes out as ends of a path longer than the longest known.
type diameterSearch struct {
	*search
	longest      int32
	lower, upper []int32 // bounds on each eccentricity
	depth        []int32 // distances from the most central source so far
	wide         *wideSearch
}

func findDiameter(g *Graph) int32 {
	n := g.N()
	d := diameterSearch{search: newSearch(g), lower: make([]int32, n), depth: make([]int32, n)}
	d.upper = slices.Repeat([]int32{MaxProcesses}, n)
	seen := make([]bool, n)
	for j := range int32(n) {
		if seen[j] {
			continue
		}
		members, isCycle := slices.Clone(d.from(j)), true
		for _, k := range members {
			seen[k], isCycle = true, isCycle && g.Degree(int(k)) == 2
		}
		if isCycle {
			d.longest = max(d.longest, d.eccentricity())
		} else {
			slices.Sort(members) // to walk memory in order
			d.exhaust(d.narrow(members), members)
		}
	}
	return d.longest
}

// narrow returns the members of a component that may yet end a longer path. A source of eccentricity e at
// distance d bounds an eccentricity by max(d, e-d) and e+d. Sources are by turns remote and central, as in Takes and
// Kosters' method. As in iFUB, a longer path also needs an end further than longest/2 from the centre.
func (d *diameterSearch) narrow(members []int32) []int32 {
	const patience = 16 // searches in a row that rule out little
	open, radius := slices.Clone(members), int32(MaxProcesses)
	for round, idle := 0, 0; len(open) > 0 && idle < patience; round++ {
		source := slices.MaxFunc(open, func(j, k int32) int { return int(d.upper[j] - d.upper[k]) })
		if round%2 == 1 {
			source = slices.MinFunc(members, func(j, k int32) int { return int(d.lower[j] - d.lower[k]) })
		}
		d.from(source)
		e := d.eccentricity()
		for _, j := range members {
			d.lower[j], d.upper[j] = max(d.lower[j], d.distance[j], e-d.distance[j]), min(d.upper[j], e+d.distance[j])
			if e < radius {
				d.depth[j] = d.distance[j]
			}
		}
		d.longest, radius = max(d.longest, e), min(radius, e)
		before := len(open)
		open = slices.DeleteFunc(open, func(j int32) bool { return d.upper[j] <= d.longest })
		if !slices.ContainsFunc(open, d.isRemote) {
			return nil
		}
		if idle++; before-len(open) > 32 {
			idle = 0
		}
	}
	return slices.DeleteFunc(open, func(j int32) bool { return !d.isRemote(j) })
}

func (d *diameterSearch) isRemote(j int32) bool { return 2*d.depth[j] > d.longest }

// exhaust searches from each open process. Sources that lie close together share the most work.
func (d *diameterSearch) exhaust(open, members []int32) {
	for _, j := range open {
		if d.upper[j] <= d.longest || !d.isRemote(j) {
			continue
		}
		var sources []int32
		for _, k := range d.from(j) {
			if len(sources) < wideSources && d.upper[k] > d.longest && d.isRemote(k) {
				sources, d.upper[k] = append(sources, k), 0
			}
		}
		if d.wide == nil {
			d.wide = &wideSearch{d.g, make([]sourceSet, d.g.N()), make([]sourceSet, d.g.N())}
		}
		d.longest = max(d.longest, d.wide.eccentricity(sources, members))
	}
}

const wideSources = 256

// sourceSet has a bit for each source. Unlike an array, a struct stays in registers.
type sourceSet struct{ a, b, c, d uint64 }

func (s sourceSet) or(t sourceSet) sourceSet {
	return sourceSet{s.a | t.a, s.b | t.b, s.c | t.c, s.d | t.d}
}

func (s sourceSet) differs(t sourceSet) bool { return (s.a^t.a)|(s.b^t.b)|(s.c^t.c)|(s.d^t.d) != 0 }

// wideSearch is a breadth-first search from many sources at once.
type wideSearch struct {
	g          *Graph
	seen, next []sourceSet // the sources that have reached each process, before and after a step
}

// eccentricity is the greatest among the sources, which lie in the given component.
func (w *wideSearch) eccentricity(sources, component []int32) (steps int32) {
	seen, next := w.seen, w.next
	for _, j := range component {
		seen[j], next[j] = sourceSet{}, sourceSet{}
	}
	for i, j := range sources {
		var words [4]uint64
		words[i/64] = 1 << (i % 64)
		next[j] = sourceSet{words[0], words[1], words[2], words[3]}
	}
	var spare []int32
	for front := sources; ; steps++ {
		for _, j := range front {
			seen[j] = next[j]
		}
		changed := spare[:0]
		if 3*len(front) > len(component) { // gathering into every process is then quicker than spreading from some
			for _, j := range component {
				set := seen[j]
				for _, k := range w.g.Neighbours(int(j)) {
					set = set.or(seen[k])
				}
				if set.differs(seen[j]) {
					next[j], changed = set, append(changed, j)
				}
			}
		} else {
			for _, j := range front {
				set := seen[j]
				for _, k := range w.g.Neighbours(int(j)) {
					if old := next[k]; old.or(set).differs(old) {
						if next[k] = old.or(set); !old.differs(seen[k]) {
							changed = append(changed, k)
						}
					}
				}
			}
		}
		if len(changed) == 0 {
			return steps
		}
		front, spare = changed, front
	}
}
