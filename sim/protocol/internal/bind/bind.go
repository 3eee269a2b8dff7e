// Package bind turns a rule file into a [network.System], at given values of its parameters.
//
// It unrolls tracks and loops, inlines definitions, and builds each expression with package dag.
// Then it checks that the rules keep the variables in their ranges.
package bind

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/internal/dag"
	"example.org/settle/sim/protocol/internal/rulefile"
	"example.org/settle/sim/topology"
)

// The limits of a bound protocol.
const (
	MaxProcesses = 100_000
	maxVariables = 4096    // of one process
	maxDomains   = 256     // of one variable
	maxCells     = 1 << 22 // of a configuration
	maxStored    = 1 << 31 // the size of a variable's values
	maxSteps     = 3e7     // of unrolling
	maxDepth     = 20_000  // of expressions and definitions within each other
)

// no and yes are the nodes for false and true, which are also the numbers 0 and 1.
const no, yes = dag.False, dag.True

// slot names a variable on a track, which is 0 if it is on none.
type slot struct {
	name  string
	track int64
}

// binder turns a protocol's expressions into nodes, at given parameters.
type binder struct {
	*dag.Builder
	protocol  *rulefile.Protocol
	params    rulefile.Params
	system    *network.System
	constants map[string]value // parameters and named values
	variables map[slot]int
	tracks    map[string]network.Domain
	bounds    []network.Span // of each variable
	uses      map[use]value

	mayRead     readable
	mayDraw     bool
	loops       int  // over neighbours, that the expression in hand is inside
	readDegree  bool // whether the degree of a fixed j has been read
	degreeSpan  *network.Span
	onRing      func() bool
	process     int  // the value of j where that is fixed, or else -1
	readProcess bool // whether a fixed j has been read

	places       []rulefile.Expression // those being read, the innermost last
	failure      error                 // the builder's error, with its place
	steps, depth int
}

// readable says which variables an expression may read.
type readable int

const (
	nothing readable = iota
	identifiersOnly
	everything
)

// newBinder returns a binder that knows the parameters and the named values, but no variable yet. The graph may be nil.
func newBinder(p *rulefile.Protocol, params rulefile.Params, g *topology.Graph) *binder {
	b := &binder{
		Builder: dag.NewBuilder(), protocol: p, params: params, system: &network.System{File: p.File, N: 2, Graph: g},
		constants: map[string]value{}, variables: map[slot]int{}, tracks: map[string]network.Domain{},
		uses: map[use]value{}, process: -1, onRing: sync.OnceValue(func() bool { return g == nil || g.IsRing() }),
	}
	for _, d := range p.State {
		for i, label := range d.Labels {
			b.constants[label] = value{id: b.Constant(int64(i))}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		b.constants[name] = b.number(expr.Exactly(params[name]))
	}
	if n := params["n"]; n != nil && AllowsProcesses(n) {
		b.system.N = int(n.Num().Int64())
	}
	return b
}

func (b *binder) failf(format string, args ...any) network.NodeID {
	if b.Err != nil {
		return yes
	}
	return b.Fail(fmt.Errorf(format, args...))
}

// spend counts work, and reports whether binding may go on: there is no error, and no limit is passed.
func (b *binder) spend(steps int) bool {
	if b.steps += steps; b.steps > maxSteps {
		b.failf("unrolling the rules takes more than the limit of 30 million steps")
	} else if b.depth > maxDepth {
		b.failf("definitions are nested deeper than the limit of %d; one may be defined in terms of itself", maxDepth)
	}
	return b.Err == nil
}

// enter makes e the place of any error, until the function that it returns is called.
func (b *binder) enter(e rulefile.Expression) (leave func()) {
	b.places = append(b.places, e)
	return b.leave
}

// leave ends the innermost expression. If it has failed, the error gets its file, line and parameters.
func (b *binder) leave() {
	last := len(b.places) - 1
	if b.Err != nil && b.failure == nil {
		place := b.places[last].Place
		if outer := b.places[0].Place; outer != place {
			place += ", used by " + outer
		}
		if values := b.protocol.FormatParams(b.params); values != "" {
			place += ", at " + values
		}
		b.failure = input.Errorf(b.protocol.File, b.places[last].Line, "%s: %w", place, b.Err)
	}
	b.places = b.places[:last]
}

// test compiles a condition, which must have none of the given traits. One that was left out is true.
func (b *binder) test(e rulefile.Expression, s scope, without dag.Traits) network.NodeID {
	if e.Tree == nil {
		return yes
	}
	defer b.enter(e)()
	return b.requireFreeOf(b.condition(e.Tree, s), without)
}

// requireFreeOf returns the node, or fails if it depends on something that its place does not allow.
func (b *binder) requireFreeOf(id network.NodeID, without dag.Traits) network.NodeID {
	switch t := b.Traits[id] & without; {
	case t&dag.Random != 0:
		return b.failf("only a rule's set can hold a draw")
	case t&dag.Global != 0:
		return b.failf("a process sees only its neighbours, so only legitimate and invariant can run over the network")
	case t&dag.Local != 0:
		return b.failf("it reads one process, but must speak of the whole network; put that part in all(...), any(...) " +
			"or count(...)")
	}
	return id
}

// System binds a protocol at parameters that all have values. It also returns the means to build its named starts.
func System(
	p *rulefile.Protocol, params rulefile.Params, g *topology.Graph, q Quantities,
) (*network.System, Starts, error) {
	b := newBinder(p, params, g)
	s := b.system
	s.InvariantName = fmt.Sprintf("the invariant of %s at %s: %s", p.Name, p.FormatParams(params), p.Invariant.Text)
	b.declare()
	b.mayRead, b.mayDraw = everything, true
	s.Rules = make([]network.Rule, len(p.Commands))
	for i, c := range p.Commands {
		rule := &s.Rules[i]
		*rule = network.Rule{Name: c.Name, Line: c.Line, Guard: b.guard(c, place{})}
		if rule.Guard != no {
			rule.Writes = b.writes(c.Set)
		}
	}
	s.Privileged = b.privileged(place{})
	s.Legitimate = b.test(p.Legitimate, scope{}, dag.Local|dag.Random)
	s.Invariant = b.test(p.Invariant, scope{}, dag.Local|dag.Random)
	for _, cost := range q.Costs {
		s.Costs = append(s.Costs, b.cost(cost))
	}
	if b.Err != nil {
		return nil, nil, cmp.Or[error](b.failure, &input.Error{File: p.File, Err: b.Err})
	}
	if err := b.checkRanges(); err != nil {
		return nil, nil, err
	}
	if q.Observed.Tree != nil {
		var err error
		if s.Observed, err = b.observable(q.Observed); err != nil {
			return nil, nil, err
		}
	}
	s.Nodes, s.Draws = b.Prune(s.Roots(), s.Draws)
	b.Builder, b.uses = nil, nil
	if p.NamedStarts[HomeStart].Line != 0 {
		s.BuildHome = func() (network.Config, error) {
			home, _, err := b.namedStart(HomeStart)
			return home, err
		}
	}
	s.BuildProperties = func() ([]network.Property, error) { return properties(p, params, g) }
	return s, b.namedStart, nil
}

// declare lists the variables: those on no track first, then track by track.
func (b *binder) declare() {
	type unrolled struct {
		slot
		rulefile.Declaration
	}
	var plain, onTracks []unrolled
	for _, d := range b.protocol.State {
		if d.Tracks.Tree == nil {
			plain = append(plain, unrolled{slot{name: d.Name}, d})
			continue
		}
		leave := b.enter(d.Tracks)
		tracks := b.fixedSet(d.Tracks.Tree, scope{})
		if tracks == nil || tracks.Size() > maxVariables-int64(len(onTracks)) {
			b.failf("there are %d tracks; a process can hold 1 to %d variables", tracks.Size(), maxVariables)
		}
		for i := int64(0); i < tracks.Size() && b.Err == nil; i++ {
			onTracks = append(onTracks, unrolled{slot{d.Name, tracks.At(i)}, d})
		}
		b.tracks[d.Name] = tracks
		leave()
	}
	slices.SortStableFunc(onTracks, func(x, y unrolled) int { return cmp.Compare(x.track, y.track) })
	if cells := (len(plain) + len(onTracks)) * b.system.N; cells > maxCells {
		b.failf("a configuration holds %d values, past the limit of %d", cells, maxCells)
	}
	for _, u := range slices.Concat(plain, onTracks) {
		if b.Err != nil {
			return
		}
		v := b.variable(u.Declaration, u.track)
		b.variables[u.slot] = len(b.system.Vars)
		b.system.Vars, b.bounds = append(b.system.Vars, v), append(b.bounds, v.Bounds())
	}
}

// atProcess makes j a constant, or a variable again if given -1.
func (b *binder) atProcess(j int) {
	b.process, b.readProcess, b.readDegree = j, false, false
	clear(b.uses)
}

// variable works out a variable's domain on one track. If the domain reads j, it does so at
// every process, and if it reads the degree, once for each degree.
func (b *binder) variable(d rulefile.Declaration, track int64) network.Variable {
	defer b.enter(d.Domain)()
	defer b.atProcess(-1)
	v, s := network.Variable{Name: d.Name, Labels: d.Labels, Pointer: d.Pointer, Identifier: d.Identifier}, scope{}
	if d.Tracks.Tree != nil {
		v.Name = fmt.Sprintf("%s[%d]", d.Name, track)
	}
	if d.Track != "" {
		s = s.with(d.Track, value{id: b.Constant(track)})
	}
	seen, byDegree := map[string]int{}, map[int]int{}
	for j, varies := 0, true; j < b.system.N && varies && b.spend(10); j++ {
		degree := b.system.Graph.Degree(j)
		if known, ok := byDegree[degree]; ok {
			v.DomainOf = append(v.DomainOf, known)
			continue
		}
		b.atProcess(j)
		domain := b.domain(d, s)
		key := domain.String()
		if _, ok := seen[key]; !ok {
			seen[key], v.Domains = len(v.Domains), append(v.Domains, domain)
		}
		if !b.readProcess {
			byDegree[degree] = seen[key]
		} else if len(v.Domains) > maxDomains {
			b.failf("its values differ between processes in more than the limit of %d ways; give all one range",
				maxDomains)
		}
		v.DomainOf, varies = append(v.DomainOf, seen[key]), j > 0 || b.readProcess || b.readDegree
	}
	if len(v.Domains) == 0 { // after an error
		v.Domains = []network.Domain{{{}}}
	}
	if len(v.Domains) == 1 {
		v.DomainOf = nil
	}
	return v
}

// domain returns a variable's values at the process in hand.
func (b *binder) domain(d rulefile.Declaration, s scope) network.Domain {
	switch {
	case d.Pointer:
		degree := b.Nodes[b.degreeAt(place{})].Hi
		if d.NeverNone && degree == 0 {
			b.failf(`process %d has no neighbour to point to; a "pointer" can also be none`, b.process)
		}
		return network.Domain{{Lo: min(degree, network.Truth(d.NeverNone)), Hi: degree}}
	case d.Identifier:
		return network.Domain{{Hi: int64(b.system.N - 1)}}
	}
	domain := b.fixedSet(d.Domain.Tree, s)
	if domain == nil {
		b.failf("`%s` holds no value", d.Domain.Text)
		return network.Domain{{}}
	} else if bounds := domain.Bounds(); bounds.Lo < -maxStored || bounds.Hi > maxStored {
		b.failf("the values %v pass the limit of ±2^31", domain)
	}
	return domain
}

// guard compiles a rule's "on" and "when" for the process at a place.
func (b *binder) guard(c rulefile.Command, at place) network.NodeID {
	s, on := scope{place: at}, yes
	if c.On.Tree != nil {
		leave := b.enter(c.On)
		j := b.numberAt(at)
		processes := b.fixedSet(c.On.Tree, s)
		for _, span := range processes {
			if outside := (network.Domain{{Hi: int64(b.system.N - 1)}}).Missing(span); outside != nil {
				b.failf("on names process %v, but they are numbered 0 to n-1", outside)
			}
		}
		on = b.contains(j, b.set(c.On.Tree, s))
		leave()
	}
	return b.And(on, b.test(c.When, s, dag.Global|dag.Random))
}

func (b *binder) privileged(at place) network.NodeID {
	result := no
	for _, c := range b.protocol.Commands {
		result = b.Or(result, b.guard(c, at))
	}
	return result
}

// writes unrolls blocks of assignments into single writes, each with its condition.
func (b *binder) writes(blocks []rulefile.Block) []network.Write {
	var writes []network.Write
	for _, block := range blocks {
		assign := func(s scope, present network.NodeID) {
			when := b.And(present, b.test(block.Condition, s, dag.Global))
			for _, a := range block.Assignments {
				if when != no {
					writes = b.assign(writes, a, s, when)
				}
			}
		}
		if block.Loop.Tree == nil {
			assign(scope{}, yes)
			continue
		}
		leave := b.enter(block.Loop)
		name, set, _ := block.Loop.Tree.Binding()
		visit := func(v value, present network.NodeID) {
			assign(scope{}.with(name, v), b.requireFreeOf(present, dag.Global))
		}
		if at, ok := b.neighboursOf(set, scope{}); ok {
			b.eachPort(at, visit)
		} else {
			b.each(b.set(set, scope{}), set, func(v, present network.NodeID) { visit(value{id: v}, present) })
		}
		leave()
	}
	return writes
}

// assign adds a write for each variable that the target can be.
func (b *binder) assign(writes []network.Write, a rulefile.Assignment, s scope, when network.NodeID) []network.Write {
	defer b.enter(a.Value)()
	target, index := a.Target.Tree, no
	if target.Kind == expr.Index {
		index = b.requireFreeOf(b.trackIndex(target, s), dag.Global)
	}
	at, v := b.placeOf(target, s), b.compile(a.Value.Tree, s)
	w := network.Write{Offset: at.offset, Linked: at.process != 0, Line: a.Value.Line}
	w.Process = b.requireFreeOf(at.process, dag.Global)
	if to := b.Nodes[at.process]; w.Linked && to.Op == network.OpNeighbour {
		when = b.And(when, b.Not(b.Equal(to.B, no))) // a write through a pointer to none is not made
	}
	if b.Err != nil {
		return writes
	}
	if variable := b.variables[slot{target.Name, b.Nodes[index].Lo}]; b.system.Vars[variable].Pointer {
		b.checkPointee(b.numberAt(at), v)
		w.Value = b.asPort(v, b.numberAt(at), a.Value.Tree)
		w.InRange = b.isPortAt(w.Value, b.numberAt(at)) && b.Nodes[w.Value].Lo >= b.bounds[variable].Lo
	} else {
		if v == nobody {
			b.failf(`%s is no pointer, so it cannot be none; declare it as %[1]s = "pointer"`, target.Name)
		}
		w.Value = b.whole(v, a.Value.Tree)
	}
	b.requireFreeOf(w.Value, dag.Global)
	for track := b.Nodes[index].Lo; track <= b.Nodes[index].Hi && b.spend(1); track++ {
		w.Var, w.When = b.variables[slot{target.Name, track}], b.And(when, b.Equal(index, b.Constant(track)))
		if writes = append(writes, w); len(writes) > 4*maxVariables {
			b.failf("the rule makes more than the limit of %d assignments", 4*maxVariables)
		}
	}
	return writes
}
