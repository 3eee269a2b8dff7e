package search

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.org/settle/sim/network"
	"example.org/settle/sim/stepper"
)

// player plays runs by a policy, and counts its work. It belongs to one goroutine.
type player struct {
	*stepper.Stepper
	anyRule   bool
	farGuards bool  // some guard reads further than what decides the privilege, so options cannot be kept
	work      int64 // roughly the evaluations of a process's guards so far
	price     int64 // of one such evaluation

	policy  *policy
	trial   *stepper.Trial
	source  *rand.PCG
	random  *rand.Rand
	options []option // by process
	movedAt []uint64 // by process: the step
	met     uint64   // the patterns seen in this run, as a bit set

	choices []int
	scores  []float64
	firings []stepper.Firing
	blocked []bool
	tried   stepper.Firing
	first   [1]int
}

// maxRunBytes stops a run at some ten million firings.
const maxRunBytes = 48 << 20

// option is the firing that a privileged process would make, with the part of its score that its surroundings decide.
type option struct {
	stepper.Firing
	score float64
	known bool
}

func newPlayer(setup network.Setup, anyRule bool) *player {
	s, source := setup.System, rand.NewPCG(0, 0)
	price := int64(len(s.Needs(s.Privileged)))
	if s.Linked() {
		price *= int64(1 + s.Graph.Edges()/s.N/3)
	}
	guards := append([]network.NodeID{s.Privileged}, s.Costs...)
	for _, rule := range s.Rules {
		guards = append(guards, rule.Guard)
	}
	all, own := s.Reach(guards...), s.Reach(s.Privileged)
	return &player{
		farGuards: all.Lo < own.Lo || all.Hi > own.Hi || all.Hops > own.Hops,
		Stepper:   stepper.New(setup), anyRule: anyRule, price: 8 + price, source: source, random: rand.New(source),
		options: make([]option, s.N), movedAt: make([]uint64, s.N), blocked: make([]bool, s.N),
	}
}

// play continues a trial by a policy until it ends, loops, or the work reaches the limit. If detour is not 0, it
// seeds a random first step. The steps are appended to the run, which takes on the trial's time.
func (p *player) play(trial *stepper.Trial, by *policy, detour uint64, limit int64, r *run) error {
	p.policy, p.trial, p.met = by, trial, 0
	p.source.Seed(by.seed, detour)
	for j := range p.options {
		p.options[j].known, p.movedAt[j] = false, trial.Steps
	}
	p.work += int64(len(p.options))
	loops := loopFinder{span: firstSpan}
	for r.end = endOf(trial); r.end == Unfinished && p.work < limit && len(r.code) < maxRunBytes; detour = 0 {
		firings, err := p.choose(detour != 0)
		if err != nil {
			return err
		}
		r.add(firings)
		if err := trial.Step(firings); err != nil {
			return err
		}
		old, refreshed := p.LastStep()
		p.forget(firings, refreshed)
		r.end = endOf(trial)
		if looped, gained := loops.after(trial, old); looped && gained {
			r.end = Loops
		} else if looped {
			break
		}
	}
	r.time = trial.Time
	return nil
}

// forget drops the options that a step may have changed.
func (p *player) forget(firings []stepper.Firing, refreshed []int) {
	const fewNeighbours = 6
	p.work += p.price * int64(len(firings)+len(refreshed))
	for _, f := range firings {
		p.options[f.Process].known, p.movedAt[f.Process] = false, p.trial.Steps
	}
	for _, j := range refreshed {
		p.options[j].known = false
		if near := p.System.Graph.Neighbours(j); p.policy.byPattern != nil && len(near) <= fewNeighbours {
			for _, q := range near {
				p.options[q].known = false
			}
		}
	}
}

// choose returns the firings of the next step, in rising order of the processes.
func (p *player) choose(atRandom bool) ([]stepper.Firing, error) {
	by, n, last := p.policy, p.System.N, max(p.trial.Last(), 0)
	p.choices, p.scores = p.trial.AppendChoices(p.choices[:0]), p.scores[:0]
	p.work += int64(len(p.choices))
	best, perStep := 0, by.byAge/float64(n)
	for i, j := range p.choices {
		if !p.options[j].known || atRandom || p.farGuards {
			if err := p.weigh(j, atRandom); err != nil {
				return nil, err
			}
		}
		distance := j - last
		if distance < 0 {
			distance += n
		}
		score := p.options[j].score + by.byDistance[distance] + float64(perStep*float64(int64(p.trial.Steps-p.movedAt[j])))
		if p.Measure == network.Rounds && p.trial.Pending(j) {
			score += by.byPending
		}
		if atRandom {
			score = nudge(p.random)
		}
		if p.scores = append(p.scores, score); score > p.scores[best] {
			best = i
		}
	}
	p.gather(best)
	for i := range p.firings {
		if f := &p.firings[i]; len(f.Draws) > 0 { // an option's draws may be out of date
			wanted := f.Draws
			p.trial.Decide(f, func(place int, size int64) int64 { return min(wanted[place], size-1) })
			p.work += p.price
		}
	}
	return p.firings, nil
}

// gather lists the firing with the best score, and those that go with it under the daemon.
func (p *player) gather(best int) {
	p.firings = p.firings[:0]
	if p.Daemon.OneMover() {
		p.firings = append(p.firings, p.options[p.choices[best]].Firing)
		return
	}
	block := func(j int, blocked bool) {
		for _, q := range p.System.Graph.Neighbours(j) {
			p.blocked[q] = blocked && p.Daemon == network.LocallyCentral
		}
	}
	block(p.choices[best], true)
	for i, j := range p.choices {
		if i == best || p.Daemon == network.Synchronous || p.scores[best]-p.scores[i] < p.policy.margin && !p.blocked[j] {
			p.firings = append(p.firings, p.options[j].Firing)
			block(j, true)
		}
	}
	for _, f := range p.firings {
		block(f.Process, false)
	}
}

// weigh finds the best rule and draws of a privileged process.
func (p *player) weigh(j int, atRandom bool) error {
	const triesToForesee = 4
	o, by := &p.options[j], p.policy
	o.known, o.score = true, math.Inf(-1)
	for _, rule := range p.rules(p.trial, j) {
		taste, tries := by.taste[rule], 1
		if atRandom {
			taste = haphazard
		} else if taste == foreseen && by.byPattern != nil {
			tries = triesToForesee
		}
		for ; tries > 0; tries-- {
			p.tried.Process, p.tried.Rule = j, rule
			p.trial.Decide(&p.tried, func(_ int, size int64) int64 { return p.pick(taste, size) })
			score, err := p.score(p.tried)
			if err != nil {
				return err
			} else if atRandom {
				score = p.random.Float64()
			}
			if score > o.score {
				o.Process, o.Rule, o.Draws, o.score = j, rule, append(o.Draws[:0], p.tried.Draws...), score
			}
			if len(p.tried.Draws) == 0 {
				break
			}
		}
	}
	return nil
}

// rules lists those that a privileged process may fire. The next call overwrites the list.
func (p *player) rules(t *stepper.Trial, j int) []int {
	if p.work += p.price; p.anyRule {
		return t.Enabled(j)
	}
	p.first[0] = t.FirstEnabled(j)
	return p.first[:]
}

func (p *player) pick(t taste, size int64) int64 {
	switch t {
	case lowest:
		return 0
	case highest:
		return size - 1
	default:
		return p.random.Int64N(size)
	}
}

// score is the sum of the policy's weights that do not depend on the run so far.
func (p *player) score(f stepper.Firing) (float64, error) {
	const outranksAll = 1e9
	by := p.policy
	score := by.byRule[f.Rule] + by.byProcess[f.Process]
	if by.byPattern == nil {
		return score, nil
	}
	outlook, err := p.trial.Foresee(f)
	_, refreshed := p.LastStep()
	p.work += p.price * int64(1+len(refreshed))
	switch {
	case outlook.Moves:
	case p.Measure == network.Moves, p.Measure.IsCost() && p.trial.Cost(f) == 0: // it would only waste effort
		score -= outranksAll
	case p.Measure != network.Rounds: // it can be repeated for ever
		score += outranksAll
	}
	pattern := spread(outlook.Pattern<<8+uint64(f.Rule)) % patterns
	p.met |= 1 << pattern
	return score + by.byPattern[pattern] + float64(by.byGain*float64(outlook.Gain)), err
}

// seen lists the patterns that the last run met.
func (p *player) seen(list []uint8) []uint8 {
	list = slices.Grow(list[:0], patterns)
	for pattern := range uint8(patterns) {
		if p.met>>pattern&1 != 0 {
			list = append(list, pattern)
		}
	}
	return list
}
