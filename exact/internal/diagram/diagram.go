// Package diagram counts and lists the configurations that meet a condition, without trying each one.
//
// A set is a decision diagram: it reads the cells of a configuration, one variable of one process at a time, and
// joins the beginnings that have the same completions. On a ring its layers are the transfer matrices of the
// condition, and a count is a count of closed walks. It works on any graph, but grows fast where many edges
// join the processes before some number to those after it.
package diagram

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math/big"
	"slices"
	"strings"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/sim/network"
)

// Condition says that a node is true, or that it is false. The node reads no draw.
type Condition struct {
	System *network.System // whose node it is; it has the variables and the graph of the finder's
	Node   network.NodeID
	Truth  bool
	// Everywhere asks it of each process, and Somewhere of at least one. A node of the network needs neither.
	Everywhere, Somewhere bool
}

// Finder finds sets of a system's configurations. It is not safe for concurrent use.
type Finder struct {
	system  *network.System
	steps   int64
	layouts []*layout // the one that last succeeded comes first
}

// NewFinder returns a finder that gives up a set after so many steps in each order of the cells that it tries.
func NewFinder(system *network.System, steps int64) *Finder {
	f := &Finder{system: system, steps: min(steps, 1<<31)} // so that the nodes can be numbered in 31 bits
	byProcess := make([]int, system.N*len(system.Vars))
	for cell := range byProcess {
		byProcess[cell] = cell
	}
	// Tracks mostly read their own variables, so an order that finishes one before the next has less to remember.
	tracks := make([]int, len(system.Vars))
	track := func(v int) string { _, index, _ := strings.Cut(system.Vars[v].Name, "["); return index }
	for v := 1; v < len(tracks); v++ {
		if tracks[v] = tracks[v-1]; track(v) != track(v-1) {
			tracks[v]++
		}
	}
	if tracks[len(tracks)-1] > 0 {
		byTrack := slices.Clone(byProcess)
		slices.SortStableFunc(byTrack, func(a, b int) int { return tracks[a%len(tracks)] - tracks[b%len(tracks)] })
		f.layouts = append(f.layouts, &layout{system: system, cells: byTrack, byTrack: true})
	}
	f.layouts = append(f.layouts, &layout{system: system, cells: byProcess})
	return f
}

// Find returns the configurations that keep the invariant and meet all the conditions.
func (f *Finder) Find(ctx context.Context, conditions ...Condition) (set *Set, err error) {
	conditions = append(slices.Clip(conditions), Condition{System: f.system, Node: f.system.Invariant, Truth: true})
	for i, l := range f.layouts {
		set, err = l.find(ctx, f.steps, conditions)
		if _, tooLarge := errors.AsType[*limit.Error](err); !tooLarge {
			f.layouts[0], f.layouts[i] = l, f.layouts[0]
			break
		}
	}
	return set, err
}

// layout is an order of the cells, and the diagrams that have been built in it.
type layout struct {
	*table
	system      *network.System
	byTrack     bool
	cells       []int   // by level: the place in a configuration
	levels      []int32 // by cell
	processes   []int   // in the order in which their terms are joined
	translators map[*network.System]*translator
}

func (l *layout) domain(cell int) network.Domain {
	return l.system.Vars[cell%len(l.system.Vars)].Domain(cell / len(l.system.Vars))
}

// begin makes an empty table. It refuses at once if there are too few steps to relate each cell to one like it.
func (l *layout) begin(steps int64) error {
	sizes, least := make([]int, len(l.cells)), 0.0
	l.levels = make([]int32, len(l.cells))
	for level, cell := range l.cells {
		sizes[level], l.levels[cell] = int(l.domain(cell).Size()), int32(level)
		least += float64(sizes[level]) * float64(sizes[level]+stepsPerNode)
	}
	if least > float64(steps) {
		return limit.Passed("steps on decision diagrams", steps)
	}
	// A diagram grows cheaply at its top. The two processes that close a ring widen all of it, so they come last.
	l.processes = nil
	for j := l.system.N - 2; j > 0; j-- {
		l.processes = append(l.processes, j)
	}
	l.processes = append(l.processes, l.system.N-1, 0)
	l.table, l.translators = newTable(sizes), map[*network.System]*translator{}
	return nil
}

func (l *layout) find(ctx context.Context, steps int64, conditions []Condition) (*Set, error) {
	if l.table == nil || len(l.nodes) > 1<<30 {
		if err := l.begin(steps); err != nil {
			return nil, err
		}
	}
	l.ctx, l.steps, l.limit = ctx, 0, steps
	var clauses []clause
	for _, c := range conditions {
		if l.translators[c.System] == nil {
			l.translators[c.System] = &translator{l, c.System, c.System.FreeLoops(), map[site]ref{}}
		}
		clauses = clause{l.translators[c.System], c.Node, c.Truth, c.Everywhere, c.Somewhere}.split(clauses)
	}
	root := l.narrow(l.distinctIdentifiers(), clauses)
	set := &Set{layout: *l, root: root}
	if set.count(); l.err != nil {
		err := l.err
		l.table, l.translators = nil, nil
		return nil, err
	}
	return set, nil
}

// read returns the function that is a variable of a process.
func (l *layout) read(j, variable int) ref {
	cell := j*len(l.system.Vars) + variable
	var values []ref
	for _, span := range l.domain(cell) {
		for x := span.Lo; x <= span.Hi; x++ {
			values = append(values, l.constant(x))
		}
	}
	l.spend(len(values))
	return l.branch(l.levels[cell], values)
}

func (l *layout) distinctIdentifiers() ref {
	set := yes
	for v, variable := range l.system.Vars {
		for i := l.system.N - 1; variable.Identifier && i >= 0; i-- {
			for j := i + 1; j < l.system.N && l.err == nil; j++ {
				set = l.do(network.OpAnd, set, l.not(l.do(network.OpEqual, l.read(i, v), l.read(j, v))))
			}
		}
	}
	return set
}

// Set is a set of configurations.
type Set struct {
	Count  *big.Int
	layout layout
	root   ref
}

// count sets Count. It goes down the levels with the number of beginnings that lead to each node.
func (s *Set) count() {
	l := &s.layout
	ways := map[ref]*big.Int{s.root: big.NewInt(1)}
	for level, size := range l.sizes {
		next := make(map[ref]*big.Int, len(ways))
		for r, count := range ways {
			if !l.spend(size * (1 + len(count.Bits())/8)) {
				return
			}
			for i := range size {
				if to := l.given(r, int32(level), i); next[to] != nil {
					next[to].Add(next[to], count)
				} else if to != no {
					next[to] = new(big.Int).Set(count)
				}
			}
		}
		ways = next
	}
	s.Count = cmp.Or(ways[yes], new(big.Int))
}

// All yields each member in a configuration that it goes on changing. It never meets a dead end.
func (s *Set) All() iter.Seq[network.Config] {
	return func(yield func(network.Config) bool) {
		l, c := &s.layout, make(network.Config, len(s.layout.cells))
		var descend func(r ref, level int32) bool
		descend = func(r ref, level int32) bool {
			if r == no {
				return true
			} else if int(level) == len(c) {
				return yield(c)
			}
			for i := range l.sizes[level] {
				if next := l.given(r, level, i); next != no {
					if c[l.cells[level]] = l.domain(l.cells[level]).At(int64(i)); !descend(next, level+1) {
						return false
					}
				}
			}
			return true
		}
		descend(s.root, 0)
	}
}

// First returns a member, or nil if there is none.
func (s *Set) First() network.Config {
	for c := range s.All() {
		return c
	}
	return nil
}
