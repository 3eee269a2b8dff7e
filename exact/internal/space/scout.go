package space

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.org/settle/sim/network"
)

// A state of the graph costs time and memory in proportion to the ring's size, so a search would be slow to
// reach the limit on a long ring. A scout proves that it would, at a cost for each state that does not grow so.
const (
	scoutedRing  = 32      // the fewest processes that are worth a scout
	scoutAfter   = 1 << 19 // values in the states and steps found so far
	scoutTries   = 24      // the steps that it tries from a new state before it turns back
	scoutRetries = 4       // and from one that it has come back to
	// For each state that it finds it may look at a quarter of the processes, up to this many. So it
	// adds little to a search that ends within the limit.
	scoutVisits = 64
)

// scoutOnce refuses a graph that a scout finds too large, once the search has proved not to be short.
// Its fingerprints do not allow for renamings.
func (g *Graph) scoutOnce(ctx context.Context) error {
	values := int64(g.n*len(g.fields) + g.linkedEdges())
	if g.scouted || g.group.renamings != nil || g.n < scoutedRing || (int64(g.states.count)+g.transitions)*values < scoutAfter {
		return nil
	}
	g.scouted = true
	s := g.newScout()
	// Where nearly every step leads to a new state, short runs from the states found so far are quickest.
	for run := 0; s.choosesOne() && s.goesOn() && s.misses < int64(2*s.seen.count+8*g.n*g.n) && ctx.Err() == nil; run++ {
		s.dash(g.states.key(uint32(mix(uint64(run)) % uint64(g.states.count))))
	}
	if int64(s.seen.count) > g.stateLimit {
		return g.tooManyStates(nil)
	}
	s = g.newScout()
	for root := g.states.count - 1; root >= 0 && s.goesOn() && ctx.Err() == nil; root-- {
		s.search(ctx, g.states.key(uint32(root)))
	}
	if int64(s.seen.count) > g.stateLimit {
		return g.tooManyStates(nil)
	}
	return ctx.Err()
}

// scout proves cheaply that a graph is too large. It searches depth first along random steps, changes one state in
// place, and keeps only fingerprints. The number of those is a lower bound on the graph's states.
type scout struct {
	*space
	evaluator *network.Evaluator
	random    *rand.Rand
	seen      *keyset
	visits    int64
	misses    int64 // steps to states that it had seen
	failed    bool  // a rule left its range, which is for the search proper to report

	k       key // with no process pending, which only joins states
	print   *fingerprint
	now     network.Config
	holder  int   // of the round-robin daemon's turn
	awake   []int // all the processes that can change the state, and perhaps others
	isAwake []bool
	added   []int64 // by process and term of legitimate: what it adds to the total
	totals  []int64
	trail   []edit // the way back

	hops   int // how far guards and terms read, in a linked window
	ball   []int
	inBall []bool

	changes []network.Change
	draws   []int64
	drawsOf [][]int // by rule
}

// edit gives a value to a place in a configuration, or, at turnPlace, the turn to a process.
type edit struct {
	place int32
	first bool // of its step
	value int64
}

const turnPlace = -1

func (s *space) newScout() *scout {
	scout := &scout{
		space: s, evaluator: s.System.NewEvaluator(), random: rand.New(rand.NewPCG(0, 0)), seen: newKeyset(1),
		print: s.newFingerprint(), isAwake: make([]bool, s.n),
		draws: firstDraws(s.System),
	}
	reach := s.System.Reach(append(slices.Clone(s.legitimate), s.System.Privileged)...)
	scout.hops, scout.inBall = max(reach.Hops, -reach.Lo, reach.Hi), make([]bool, s.n)
	if !s.AnyRule { // which goes on past legitimate states
		scout.totals = make([]int64, len(s.legitimate))
		scout.added = make([]int64, s.n*len(scout.totals))
	}
	for rule := range s.System.Rules {
		scout.drawsOf = append(scout.drawsOf, s.System.DrawsOf(rule))
	}
	return scout
}

// choosesOne reports whether the daemon can choose any one privileged process.
func (s *scout) choosesOne() bool {
	return s.Daemon != network.RoundRobin && s.Daemon != network.Synchronous
}

// goesOn is false once the scout is past the limit, or finds too little that is new.
func (s *scout) goesOn() bool {
	allowed := int64(min(scoutVisits, s.n/4)) * int64(s.seen.count+s.n)
	return !s.failed && int64(s.seen.count) <= s.stateLimit && s.visits < allowed
}

// search sets out from a state, and ends when it has turned back all the way.
func (s *scout) search(ctx context.Context, root key) {
	s.enter(root)
	for tries := scoutTries; s.goesOn() && (s.seen.count%1024 != 0 || ctx.Err() == nil); {
		switch {
		case (s.AnyRule || !s.evaluator.Holds(s.System.Legitimate, s.totals)) && s.advance(tries):
			tries = scoutTries
		case len(s.trail) == 0:
			return
		default:
			s.back()
			tries = scoutRetries
		}
	}
}

// dash takes a random run from a state, and counts a step of each process from every state on the way.
// It ends once a third of those lead to known states.
func (s *scout) dash(root key) {
	s.enter(root)
	known, misses := s.seen.count, s.misses
	for s.goesOn() && (s.AnyRule || !s.evaluator.Holds(s.System.Legitimate, s.totals)) &&
		2*(s.misses-misses) <= int64(s.seen.count-known+16*s.n) {
		for i := len(s.awake) - 1; i >= 0; i-- {
			if s.fireAwake(i) >= 0 {
				s.arrive(0)
				s.undo(0)
			}
		}
		if len(s.awake) == 0 {
			break
		}
		s.fireAwake(s.random.IntN(len(s.awake)))
		s.makeEdits(0)
		s.refreshAround(s.trail)
		s.trail = s.trail[:0]
	}
}

// enter moves the scout to a state, and works out its fingerprint and totals from scratch.
func (s *scout) enter(root key) {
	s.now, s.trail, s.holder = s.config(root), s.trail[:0], 0
	s.k = s.encode(s.now)
	s.visits += int64(s.n)
	s.print.reset(s.k)
	for j := range s.n {
		s.refresh(j)
	}
	if s.turn != noMark {
		s.set(edit{place: turnPlace, value: int64(s.turnOf(root))})
	}
	s.seen.add(key{s.print.value()})
}

// advance takes a step of the daemon to a new state, if it finds one in about so many tries.
func (s *scout) advance(tries int) bool {
	depth := len(s.trail)
	if s.choosesOne() {
		return s.advanceOne(tries)
	}
	for range tries {
		if s.Daemon == network.RoundRobin {
			s.fireInTurn()
		} else {
			for i := len(s.awake) - 1; i >= 0; i-- {
				s.fireAwake(i)
			}
		}
		if isNew := s.commit(depth); isNew || len(s.draws) == 0 {
			return isNew
		}
	}
	return false
}

// advanceOne tries the processes in a random order, and those that draw more than once.
func (s *scout) advanceOne(tries int) bool {
	depth := len(s.trail)
	for i := 0; i < min(len(s.awake), tries); {
		other := i + s.random.IntN(len(s.awake)-i)
		s.awake[i], s.awake[other] = s.awake[other], s.awake[i]
		rule := s.fireAwake(i)
		if rule < 0 {
			continue
		}
		for again := tries >> i; !s.commit(depth); again-- {
			if again <= 1 || len(s.drawsOf[rule]) == 0 {
				break
			}
			s.fire(s.awake[i], rule)
		}
		if len(s.trail) > depth {
			return true
		}
		i++
	}
	return false
}

// commit makes the edits that are on the trail from depth on, if they give a new state, and else drops them.
func (s *scout) commit(depth int) (isNew bool) {
	if isNew = s.arrive(depth); isNew {
		s.refreshAround(s.trail[depth:])
	} else {
		s.undo(depth)
	}
	return isNew
}

// arrive makes the edits from depth on, and counts the state that they give.
func (s *scout) arrive(depth int) (isNew bool) {
	if s.makeEdits(depth); !s.failed {
		_, isNew = s.seen.add(key{s.print.value()})
	}
	s.misses += network.Truth(!isNew)
	return isNew
}

// makeEdits leaves on the trail the edits that undo them.
func (s *scout) makeEdits(depth int) {
	edits := s.trail[depth:]
	for i, e := range edits {
		edits[i] = s.set(e)
		edits[i].first = i == 0
	}
}

// fireInTurn fires the round-robin daemon's choice, and passes the turn on.
func (s *scout) fireInTurn() {
	for i := range s.n {
		j := s.System.Neighbour(s.holder, i)
		if rule := s.ruleOf(j); rule >= 0 {
			s.trail = append(s.trail, edit{place: turnPlace, value: int64(s.System.Neighbour(j, 1))})
			s.fire(j, rule)
			return
		}
	}
}

// fireAwake fires awake[i] and returns its rule. If the process cannot change the state, it leaves the list, and the
// result is -1.
func (s *scout) fireAwake(i int) (rule int) {
	j, depth := s.awake[i], len(s.trail)
	if rule = s.ruleOf(j); rule >= 0 {
		if s.fire(j, rule); len(s.trail) > depth || len(s.drawsOf[rule]) > 0 {
			return rule
		}
	}
	last := len(s.awake) - 1
	s.awake[i], s.isAwake[j] = s.awake[last], false
	s.awake = s.awake[:last]
	return -1
}

func (s *scout) ruleOf(j int) int {
	s.visits++
	return s.evaluator.FirstEnabled(s.now, j)
}

// fire puts the changes of one firing on the trail. Any draw of positive chance will do.
func (s *scout) fire(j, rule int) {
	for _, i := range s.drawsOf[rule] {
		d := s.System.Draws[i]
		if value := s.random.Int64N(d.Size); d.Chances == nil || d.Chances[value].Sign() > 0 {
			s.draws[i] = value
		}
	}
	var err error
	s.changes, err = s.evaluator.Changes(rule, s.now, j, s.draws, s.changes[:0])
	s.failed = s.failed || err != nil
	for _, c := range s.changes {
		s.trail = append(s.trail, edit{place: int32(c.Cell), value: c.Value})
	}
}

// back undoes the last step.
func (s *scout) back() {
	depth := len(s.trail) - 1
	for !s.trail[depth].first {
		depth--
	}
	edits := s.trail[depth:]
	s.undo(depth)
	s.refreshAround(edits)
}

func (s *scout) undo(depth int) {
	for _, e := range slices.Backward(s.trail[depth:]) {
		s.set(e)
	}
	s.trail = s.trail[:depth]
}

// set makes an edit, and returns the one that undoes it.
func (s *scout) set(e edit) edit {
	if e.place == turnPlace {
		s.flipSlot(s.holder, s.turn, 1)
		s.holder, e.value = int(e.value), int64(s.holder)
		s.flipSlot(s.holder, s.turn, 1)
		return e
	}
	j, v, old := int(e.place)/len(s.fields), int(e.place)%len(s.fields), s.now[e.place]
	domain := s.System.Vars[v].Domain(j)
	s.flipSlot(j, s.fields[v].shift, uint64(domain.Index(old)^domain.Index(e.value)))
	s.now[e.place], e.value = e.value, old
	return e
}

func (s *scout) flipSlot(j, shift int, mask uint64) {
	old := s.print.slotOf(s.k, j)
	flip(s.k, j*s.slot+shift, mask)
	s.print.change(j, old, s.print.slotOf(s.k, j))
}

// refreshAround refreshes the processes that read what was edited.
func (s *scout) refreshAround(edits []edit) {
	last := -1
	for _, e := range edits {
		if j := int(e.place) / len(s.fields); e.place != turnPlace && j != last {
			s.refreshReaders(j)
			last = j
		}
	}
}

// refreshReaders refreshes the processes that read process j.
func (s *scout) refreshReaders(j int) {
	if !s.window.linked {
		for i := range s.window.size {
			s.refresh(s.System.Neighbour(j, -s.window.Lo-i))
		}
		return
	}
	s.ball = s.System.Ball(s.ball[:0], j, s.hops, s.inBall)
	degrees := 0
	for _, reader := range s.ball {
		s.inBall[reader], degrees = false, degrees+s.System.Graph.Degree(reader)
		s.refresh(reader)
	}
	s.visits += int64(min(s.hops, 1) * degrees / 16) // so that it gives up soon among crowded processes
}

// refresh wakes a process, and brings its share of the totals up to date.
func (s *scout) refresh(j int) {
	if !s.isAwake[j] {
		s.awake, s.isAwake[j] = append(s.awake, j), true
	}
	for t := range s.totals {
		added, now := &s.added[j*len(s.totals)+t], s.evaluator.Value(s.legitimate[t], s.now, j, nil)
		s.totals[t], *added = s.totals[t]+now-*added, now
	}
}
