package automorphism

import (
	"fmt"
	"slices"
)

// maxSearchWork bounds the pairs of vertices that one search compares.
const maxSearchWork = 1 << 25

// automorphisms lists those of the quotient, as the image of each vertex, the identity first.
// While they are too many or too hard to find, it fixes one more vertex.
func (q *quotient) automorphisms(most int) [][]int {
	s := &search{quotient: q, most: most, around: make([][]int, len(q.blocks)), used: make([]bool, len(q.blocks))}
	for _, v := range q.vertices {
		s.around[v] = q.neighbours(v)
	}
	s.orderByDistance()
	for {
		sizes := s.refine()
		s.found, s.work, s.images = nil, 0, make([]int, len(q.blocks))
		if s.extend(0) {
			slices.SortFunc(s.found, slices.Compare)
			return s.found
		}
		fixed := s.order[slices.IndexFunc(s.order, func(v int) bool { return sizes[q.colours[v]] > 1 })]
		q.colours[fixed] = len(sizes)
	}
}

// search maps one vertex after another, and turns back when an edge is not kept.
type search struct {
	*quotient
	most, work int
	around     [][]int
	order      []int // each vertex comes after a neighbour, unless it is the first of its component
	parents    []int // that neighbour, or -1
	images     []int
	used       []bool
	found      [][]int
}

func (s *search) orderByDistance() {
	seen := make([]bool, len(s.blocks))
	for _, root := range s.vertices {
		next := len(s.order)
		if !seen[root] {
			s.order, s.parents, seen[root] = append(s.order, root), append(s.parents, -1), true
		}
		for ; next < len(s.order); next++ {
			for _, w := range s.around[s.order[next]] {
				if !seen[w] {
					s.order, s.parents, seen[w] = append(s.order, w), append(s.parents, s.order[next]), true
				}
			}
		}
	}
}

// refine splits the colours by those of the neighbours until none splits, and returns how many vertices have each.
func (s *search) refine() (sizes []int) {
	for {
		names, next := palette[string]{}, slices.Clone(s.colours)
		for _, v := range s.vertices {
			colours := []int{s.colours[v]}
			for _, w := range s.around[v] {
				colours = append(colours, s.colours[w])
			}
			slices.Sort(colours[1:])
			next[v] = names.of(fmt.Sprint(colours))
		}
		if s.colours = next; len(names) == len(sizes) {
			break
		}
		sizes = make([]int, len(names))
	}
	for _, v := range s.vertices {
		sizes[s.colours[v]]++
	}
	return sizes
}

// extend tries each image of order[at]. It returns false past a limit.
func (s *search) extend(at int) bool {
	if at == len(s.order) {
		s.found = append(s.found, slices.Clone(s.images))
		return len(s.found) <= s.most
	}
	v, candidates := s.order[at], s.vertices
	if parent := s.parents[at]; parent >= 0 {
		candidates = s.around[s.images[parent]]
	}
	for _, w := range candidates {
		if s.used[w] || s.colours[w] != s.colours[v] {
			continue
		}
		s.work += at
		if slices.ContainsFunc(s.order[:at], func(u int) bool { return s.adjacent[v][u] != s.adjacent[w][s.images[u]] }) {
			continue
		}
		s.images[v], s.used[w] = w, true
		more := s.work <= maxSearchWork && s.extend(at+1)
		if s.used[w] = false; !more {
			return false
		}
	}
	return true
}
