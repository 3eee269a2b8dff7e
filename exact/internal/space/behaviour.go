package space

import (
	"slices"

	"example.org/settle/sim/network"
)

// window is the run of neighbours that decides all that a process does and adds to the totals.
type window struct {
	network.Reach
	size      int  // processes, at most n
	mask      key  // the bits of their values, without the marks
	anonymous bool // every process does the same with the same window
}

// newWindow finds the window of the system, and the bits of a key that it covers.
func (s *space) newWindow() window {
	w := window{Reach: s.System.Window()}
	w.size = min(w.Hi-w.Lo+1, s.n)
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
	outcomes   []outcome // of firing; no two have the same changes
	err        error     // what firing would run into
}

// behaviours caches the behaviour of each window that it has seen. It belongs to one goroutine.
type behaviours struct {
	*space
	evaluator *network.Evaluator
	draws     []int64 // of the firing under way; those not made hold their first possible value
	made      []bool
	old       network.Config
	seen      key
	memos     []memo // one for all processes if they are anonymous, else one each
	weight    int    // the outcomes in all memos, roughly
	capacity  int    // the weight at which all is forgotten
}

type memo struct {
	windows    *keyset
	behaviours []*behaviour
}

const maxMemoWeight = 1 << 20 // of all workers together

func (s *space) newBehaviours() *behaviours {
	l := &behaviours{
		space: s, evaluator: s.System.NewEvaluator(), old: s.System.Zero(),
		seen: make(key, len(s.window.mask)), memos: make([]memo, s.n),
		capacity: max(maxMemoWeight/max(s.Workers, 2), 1<<15),
	}
	l.draws, l.made = firstDraws(s.System), make([]bool, len(s.System.Draws))
	return l
}

// at returns the behaviour of process j in a state.
func (l *behaviours) at(state doubledKey, j int) *behaviour {
	from := l.System.Neighbour(j, l.window.Lo) * l.slot
	for i, mask := range l.window.mask {
		l.seen[i] = state.word(from+64*i) & mask
	}
	if l.weight > l.capacity {
		clear(l.memos)
		l.weight = 0
	}
	m := &l.memos[j]
	if l.window.anonymous {
		m = &l.memos[0]
	}
	if m.windows == nil {
		m.windows = newKeyset(len(l.seen))
	}
	id, added := m.windows.add(l.seen)
	if added {
		m.behaviours = append(m.behaviours, l.evaluate(state, j))
		l.weight += 1 + len(m.behaviours[id].outcomes) + len(l.seen)/16
	}
	return m.behaviours[id]
}

// evaluate works out the behaviour of process j with the plain evaluator.
func (l *behaviours) evaluate(k key, j int) *behaviour {
	for i := range l.window.size {
		l.decode(l.old, k, l.System.Neighbour(j, l.window.Lo+i))
	}
	result := &behaviour{terms: make([]int64, len(l.terms)), privileged: l.evaluator.Privileged(l.old, j)}
	for t, term := range l.terms {
		result.terms[t] = l.evaluator.Value(term, l.old, j, nil)
	}
	for rule := 0; result.privileged && result.err == nil && rule < len(l.System.Rules); rule++ {
		if l.evaluator.Enabled(rule, l.old, j) {
			result.err = l.fire(result, j, outcome{chance: 1, exact: certain, rule: rule}, 1)
			if !l.AnyRule {
				break
			}
		}
	}
	result.outcomes = mergeOutcomes(result.outcomes)
	return result
}
