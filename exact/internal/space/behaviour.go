package space

import (
	"slices"

	"example.org/settle/sim/network"
)

// window is the processes that decide all that a process does and adds to the totals: a run of
// neighbours round the ring or, if it is linked, all those within Hops.
type window struct {
	network.Reach
	linked    bool // the rules or the daemon follow the edges of the graph
	size      int  // processes, at most n
	mask      key  // the bits of their values, without the marks
	anonymous bool // every process does the same with the same window
}

// newWindow finds the window of the system, and the bits of a key that it covers.
func (s *space) newWindow() window {
	w := window{Reach: s.System.Window()}
	w.size = min(w.Hi-w.Lo+1, s.n)
	w.linked = s.System.Linked() || s.Daemon == network.LocallyCentral && !s.System.Graph.IsRing()
	if w.linked {
		w.Hops = max(w.Hops, -w.Lo, w.Hi)
		return w
	}
	w.anonymous = !w.Index &&
		!slices.ContainsFunc(s.System.Vars, func(v network.Variable) bool { return len(v.Domains) > 1 })
	w.mask = make(key, (w.size*s.slot+63)/64)
	for j := range w.size {
		for bit := range s.values {
			flip(w.mask, j*s.slot+bit, 1)
		}
	}
	return w
}

// behaviour is what a process does when it fires, and what it adds to the totals. Its window decides both.
type behaviour struct {
	terms      []int64 // the values of space.terms
	privileged bool
	outcomes   []outcome // of firing; no two have the same changes, unless an adversary tells their rules apart
	err        error     // what firing would run into
}

// behaviours caches the behaviour of each window that it has seen. It belongs to one goroutine.
type behaviours struct {
	*space
	evaluator *network.Evaluator
	draws     []int64 // of the firing under way; those not made hold their first possible value
	made      []bool
	old       network.Config
	doubled   doubledKey // the state that is looked at
	decoded   bool       // old holds all of it
	seen      key
	memos     []memo // one for all processes if they are anonymous, else one each
	weight    int    // the outcomes in all memos, roughly
	capacity  int    // the weight at which all is forgotten
}

type memo struct {
	ball       *ball // of a linked window
	windows    *keyset
	behaviours []*behaviour
}

const maxMemoWeight = 1 << 20 // of all workers together

func (s *space) newBehaviours() *behaviours {
	l := &behaviours{
		space: s, evaluator: s.System.NewEvaluator(), old: s.System.Zero(),
		seen: make(key, len(s.window.mask)), memos: make([]memo, s.n), doubled: s.newDoubledKey(),
		capacity: max(maxMemoWeight/max(s.Workers, 2), 1<<15),
	}
	l.draws, l.made = firstDraws(s.System), make([]bool, len(s.System.Draws))
	return l
}

// look makes k the state that at reads.
func (l *behaviours) look(k key) {
	l.double(l.doubled, k)
	l.decoded = false
}

// at returns the behaviour of process j.
func (l *behaviours) at(j int) *behaviour {
	if l.weight > l.capacity {
		clear(l.memos)
		l.weight = 0
	}
	m := &l.memos[j]
	if l.window.anonymous {
		m = &l.memos[0]
	}
	if l.window.linked {
		if m.ball == nil {
			m.ball = l.newBall(j)
		}
		if m.ball.members == nil {
			return l.evaluate(j)
		}
		l.seen = l.readBall(l.seen[:0], m.ball, l.doubled)
	} else {
		from := l.System.Neighbour(j, l.window.Lo) * l.slot
		for i, mask := range l.window.mask {
			l.seen[i] = l.doubled.word(from+64*i) & mask
		}
	}
	if m.windows == nil {
		m.windows = newKeyset(len(l.seen))
	}
	id, added := m.windows.add(l.seen)
	if added {
		m.behaviours = append(m.behaviours, l.evaluate(j))
		l.weight += 1 + len(m.behaviours[id].outcomes) + len(l.seen)/16
	}
	return m.behaviours[id]
}

// decodeWindow brings old up to date wherever process j reads it.
func (l *behaviours) decodeWindow(j int) {
	switch b := l.memos[j].ball; {
	case l.decoded:
	case !l.window.linked:
		for i := range l.window.size {
			l.decode(l.old, l.doubled, l.System.Neighbour(j, l.window.Lo+i))
		}
	case b != nil && b.members != nil && l.n > maxBall:
		for _, member := range b.members {
			l.decode(l.old, l.doubled, member)
		}
	default:
		for i := range l.n {
			l.decode(l.old, l.doubled, i)
		}
		l.decoded = true
	}
}

// evaluate works out the behaviour of process j with the plain evaluator.
func (l *behaviours) evaluate(j int) *behaviour {
	l.decodeWindow(j)
	result := &behaviour{terms: make([]int64, len(l.terms)), privileged: l.evaluator.Privileged(l.old, j)}
	for t, term := range l.terms {
		result.terms[t] = l.evaluator.Value(term, l.old, j, nil)
	}
	for rule := 0; result.privileged && result.err == nil && rule < len(l.System.Rules); rule++ {
		if l.evaluator.Enabled(rule, l.old, j) {
			cost := uint32(l.evaluator.Cost(rule, l.old, j))
			result.err = l.fire(result, j, outcome{chance: 1, exact: certain, rule: rule, cost: cost}, 1)
			if !l.AnyRule && !l.Adversary {
				break
			}
		}
	}
	if l.Adversary {
		result.outcomes = mergeByRule(result.outcomes)
	} else {
		result.outcomes = mergeOutcomes(result.outcomes)
	}
	return result
}
