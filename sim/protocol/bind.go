package protocol

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
)

// The limits of a bound protocol.
const (
	maxProcesses = 100_000
	maxVariables = 4096    // of one process
	maxDomains   = 256     // of one variable
	maxCells     = 1 << 22 // of a configuration
	maxStored    = 1 << 31 // the size of a variable's values
	maxSteps     = 3e7     // of unrolling
	maxDepth     = 20_000  // of expressions and definitions within each other
)

// slot names a variable on a track, which is 0 if it is on none.
type slot struct {
	name  string
	track int64
}

// binder turns a protocol's expressions into nodes, at given parameters.
type binder struct {
	*graph
	protocol  *Protocol
	params    Params
	system    *network.System
	constants map[string]value // parameters and named values
	variables map[slot]int
	tracks    map[string]network.Domain
	bounds    []network.Span // of each variable
	uses      map[use]value

	readsState  bool // whether variables and draws may be read
	process     int  // the value of j where that is fixed, or else -1
	readProcess bool // whether a fixed j has been read

	places       []expression // those being read, the innermost last
	failure      error        // the graph's error, with its place
	steps, depth int
}

func (p *Protocol) newBinder(params Params) *binder {
	b := &binder{
		graph: newGraph(), protocol: p, params: params, system: &network.System{File: p.File, N: 2}, process: -1,
		constants: map[string]value{}, variables: map[slot]int{}, tracks: map[string]network.Domain{}, uses: map[use]value{},
	}
	for _, d := range p.state {
		for i, label := range d.labels {
			b.constants[label] = value{id: b.constant(int64(i))}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		b.constants[name] = b.number(expr.Exactly(params[name]))
	}
	if n := params["n"]; n != nil && checkProcesses(n) {
		b.system.N = int(n.Num().Int64())
	}
	return b
}

func (b *binder) failf(format string, args ...any) network.NodeID {
	if b.err != nil {
		return yes
	}
	return b.fail(fmt.Errorf(format, args...))
}

// spend counts work, and reports whether to go on.
func (b *binder) spend(steps int) bool {
	if b.steps += steps; b.steps > maxSteps {
		b.failf("unrolling the rules takes more than the limit of 30 million steps")
	} else if b.depth > maxDepth {
		b.failf("definitions are nested deeper than the limit of %d; one may be defined in terms of itself", maxDepth)
	}
	return b.err == nil
}

// enter makes e the place of any error, until the function that it returns is called.
func (b *binder) enter(e expression) (leave func()) {
	b.places = append(b.places, e)
	return b.leave
}

func (b *binder) leave() {
	last := len(b.places) - 1
	if b.err != nil && b.failure == nil {
		place := b.places[last].place
		if outer := b.places[0].place; outer != place {
			place += ", used by " + outer
		}
		if values := b.protocol.spell(b.params); values != "" {
			place += ", at " + values
		}
		b.failure = input.Errorf(b.protocol.File, b.places[last].line, "%s: %w", place, b.err)
	}
	b.places = b.places[:last]
}

// test reads a condition that may have been left out, and must be free of some traits.
func (b *binder) test(e expression, s scope, without traits) network.NodeID {
	if e.tree == nil {
		return yes
	}
	defer b.enter(e)()
	return b.free(b.condition(e.tree, s), without)
}

func (b *binder) free(id network.NodeID, without traits) network.NodeID {
	switch t := b.traits[id] & without; {
	case t&random != 0:
		return b.failf("only a rule's set can hold a draw")
	case t&global != 0:
		return b.failf("a process sees only its neighbours, so only legitimate and invariant can run over the ring")
	case t&local != 0:
		return b.failf("it reads one process, but must speak of the whole ring; put that part in all(...), any(...) or count(...)")
	}
	return id
}

// bind returns the system at parameters that are all given.
func (p *Protocol) bind(params Params) (*binder, error) {
	b := p.newBinder(params)
	s := b.system
	s.InvariantName = fmt.Sprintf("the invariant of %s at %s: %s", p.Name, p.spell(params), p.invariant.text)
	b.declare()
	b.readsState = true
	roots := []*network.NodeID{&s.Privileged, &s.Legitimate, &s.Invariant}
	s.Rules = make([]network.Rule, len(p.commands))
	for i, c := range p.commands {
		rule := &s.Rules[i]
		*rule = network.Rule{Name: c.name, Line: c.line, Guard: b.guard(c, 0)}
		if rule.Guard != no {
			rule.Writes = b.writes(c.set)
		}
		roots = append(roots, &rule.Guard)
		for j := range rule.Writes {
			roots = append(roots, &rule.Writes[j].When, &rule.Writes[j].Value)
		}
	}
	s.Privileged = b.privileged(0)
	s.Legitimate = b.test(p.legitimate, scope{}, local|random)
	s.Invariant = b.test(p.invariant, scope{}, local|random)
	if b.err != nil {
		return nil, cmp.Or[error](b.failure, &input.Error{File: p.File, Err: b.err})
	}
	if err := b.checkRanges(); err != nil {
		return nil, err
	}
	s.Nodes, s.Draws = b.prune(roots, s.Draws)
	b.graph, b.uses = nil, nil
	if p.starts[homeStart].line != 0 {
		s.BuildHome = func() (network.Config, error) { return b.namedStart(homeStart) }
	}
	return b, nil
}

// declare lists the variables: those on no track first, then track by track.
func (b *binder) declare() {
	type unrolled struct {
		slot
		declaration
	}
	var plain, onTracks []unrolled
	for _, d := range b.protocol.state {
		if d.tracks.tree == nil {
			plain = append(plain, unrolled{slot{name: d.name}, d})
			continue
		}
		leave := b.enter(d.tracks)
		tracks := b.fixedSet(d.tracks.tree, scope{})
		if tracks == nil || tracks.Size() > maxVariables-int64(len(onTracks)) {
			b.failf("there are %d tracks; a process can hold 1 to %d variables", tracks.Size(), maxVariables)
		}
		for i := int64(0); i < tracks.Size() && b.err == nil; i++ {
			onTracks = append(onTracks, unrolled{slot{d.name, tracks.At(i)}, d})
		}
		b.tracks[d.name] = tracks
		leave()
	}
	slices.SortStableFunc(onTracks, func(x, y unrolled) int { return cmp.Compare(x.slot.track, y.slot.track) })
	if cells := (len(plain) + len(onTracks)) * b.system.N; cells > maxCells {
		b.failf("a configuration holds %d values, past the limit of %d", cells, maxCells)
	}
	for _, u := range slices.Concat(plain, onTracks) {
		if b.err != nil {
			return
		}
		v := b.variable(u.declaration, u.slot.track)
		b.variables[u.slot] = len(b.system.Vars)
		b.system.Vars, b.bounds = append(b.system.Vars, v), append(b.bounds, v.Bounds())
	}
}

// atProcess fixes j, or frees it again if given -1.
func (b *binder) atProcess(j int) {
	b.process, b.readProcess = j, false
	clear(b.uses)
}

func (b *binder) variable(d declaration, track int64) network.Variable {
	defer b.enter(d.domain)()
	defer b.atProcess(-1)
	v, s := network.Variable{Name: d.name, Labels: d.labels}, scope{}
	if d.tracks.tree != nil {
		v.Name = fmt.Sprintf("%s[%d]", d.name, track)
	}
	if d.track != "" {
		s = s.with(d.track, value{id: b.constant(track)})
	}
	seen := map[string]int{}
	for j := 0; j == 0 || j < b.system.N && b.readProcess && b.spend(10); j++ {
		b.atProcess(j)
		domain := b.fixedSet(d.domain.tree, s)
		if domain == nil {
			b.failf("`%s` holds no value", d.domain.text)
			domain = network.Domain{{}}
		} else if bounds := domain.Bounds(); bounds.Lo < -maxStored || bounds.Hi > maxStored {
			b.failf("the values %v pass the limit of ±2^31", domain)
		}
		key := domain.String()
		if _, ok := seen[key]; !ok {
			seen[key], v.Domains = len(v.Domains), append(v.Domains, domain)
		}
		if len(v.Domains) > maxDomains {
			b.failf("its values differ between processes in more than the limit of %d ways; give all one range", maxDomains)
		}
		v.DomainOf = append(v.DomainOf, seen[key])
		b.readProcess = b.readProcess || j > 0
	}
	if len(v.Domains) == 1 {
		v.DomainOf = nil
	}
	return v
}

func (b *binder) guard(c command, offset int) network.NodeID {
	s, on := scope{offset: offset}, yes
	if c.on.tree != nil {
		leave := b.enter(c.on)
		j := b.name(&expr.Node{Name: "j"}, s).id
		processes := b.fixedSet(c.on.tree, s)
		for _, span := range processes {
			if outside := (network.Domain{{Hi: int64(b.system.N - 1)}}).Missing(span); outside != nil {
				b.failf("on names process %v, but they are numbered 0 to n-1", outside)
			}
		}
		on = b.contains(j, b.set(c.on.tree, s))
		leave()
	}
	return b.and(on, b.test(c.when, s, global|random))
}

func (b *binder) privileged(offset int) network.NodeID {
	result := no
	for _, c := range b.protocol.commands {
		result = b.or(result, b.guard(c, offset))
	}
	return result
}

func (b *binder) writes(blocks []block) []network.Write {
	var writes []network.Write
	for _, block := range blocks {
		assign := func(s scope, present network.NodeID) {
			when := b.and(present, b.test(block.condition, s, global))
			for _, a := range block.assignments {
				if when != no {
					writes = b.assign(writes, a, s, when)
				}
			}
		}
		if block.loop.tree == nil {
			assign(scope{}, yes)
			continue
		}
		leave := b.enter(block.loop)
		name, set, _ := block.loop.tree.Binding()
		b.each(b.set(set, scope{}), set, func(v, present network.NodeID) {
			assign(scope{}.with(name, value{id: v}), b.free(present, global))
		})
		leave()
	}
	return writes
}

// assign adds a write for each variable that the target can be.
func (b *binder) assign(writes []network.Write, a assignment, s scope, when network.NodeID) []network.Write {
	defer b.enter(a.value)()
	target, index := a.target.tree, no
	if target.Kind == expr.Index {
		index = b.free(b.trackIndex(target, s), global)
	}
	w := network.Write{Offset: b.moved(target, s), Value: b.free(b.integer(a.value.tree, s), global), Line: a.value.line}
	for track := b.nodes[index].Lo; track <= b.nodes[index].Hi && b.spend(1); track++ {
		w.Var, w.When = b.variables[slot{target.Name, track}], b.and(when, b.equal(index, b.constant(track)))
		if writes = append(writes, w); len(writes) > 4*maxVariables {
			b.failf("the rule makes more than the limit of %d assignments", 4*maxVariables)
		}
	}
	return writes
}
