package space

import (
	"context"
	"errors"
	"slices"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/results"
)

// Walk is a run of the protocol itself, with no symmetry applied, that is steered by the graph's states.
type Walk struct {
	graph *Graph
	at    key
	steps []results.Step
	time  uint64
}

// Walk begins a run at a configuration that the given start stands for.
func (g *Graph) Walk(start uint32) *Walk {
	return &Walk{graph: g, at: g.origins[int(start)*g.words:][:g.words]}
}

// State returns the state that stands for the walk's configuration.
func (w *Walk) State() uint32 { return w.graph.number(w.at) }

// Arc is a step that a search is looking at. It is valid only during that call.
type Arc struct {
	From, To, Cost uint32
	stepLister     *stepLister
}

// Serves reports whether process j fires in the step or is not privileged before it.
func (a Arc) Serves(j int) bool {
	return !a.stepLister.behaviour[j].privileged ||
		slices.ContainsFunc(a.stepLister.picks, func(p pick) bool { return p.process == j })
}

// Course says which steps a search may take on its way, and which step it is looking for.
type Course struct {
	Along, Goal func(Arc) bool
	// Serving must be set if Goal asks which processes a step serves. The search then
	// tells apart the configurations that one state stands for.
	Serving bool
}

// Search looks for a shortest way on that ends with a goal step. It returns
// each step's place among those open at the time, or nil if there is no way.
func (w *Walk) Search(ctx context.Context, course Course) (way []int, err error) {
	g, s := w.graph, w.graph.stepLister(0)
	type link struct{ parent, step uint32 }
	seen, links := newKeyset(g.words), []link{{}}
	seen.add(w.at)
	entered := map[uint32]bool{} // the states of those seen, unless serving
	for id := uint32(0); int(id) < seen.count; id++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if most := 4 * g.stateLimit; int64(seen.count) > most { // they take less memory than the graph's
			return nil, limit.Passed("configurations in the search for a run", most)
		}
		from, step := g.number(seen.key(id)), 0
		s.load(seen.key(id))
		s.each(func() bool {
			arc := Arc{from, g.number(s.to), s.cost, s}
			if course.Goal(arc) {
				way = []int{step}
				return false
			}
			if !entered[arc.To] && course.Along(arc) {
				if !course.Serving {
					entered[arc.To] = true
				}
				if _, added := seen.add(s.to); added {
					links = append(links, link{id, uint32(step)})
				}
			}
			step++
			return step%chunkWork != 0 || ctx.Err() == nil
		})
		if way != nil {
			for ; id != 0; id = links[id].parent {
				way = append(way, int(links[id].step))
			}
			slices.Reverse(way)
			return way, nil
		}
	}
	return nil, ctx.Err()
}

// Seek takes the way that Search finds, which must exist.
func (w *Walk) Seek(ctx context.Context, course Course) error {
	way, err := w.Search(ctx, course)
	if err == nil && way == nil {
		return errors.New("exact: the graph promises a run that the protocol does not have")
	}
	for _, step := range way {
		w.take(step)
	}
	return err
}

// describe loads the walk's configuration, and returns it as a step in which nobody fires.
func (w *Walk) describe() results.Step {
	s := w.graph.stepLister(0)
	s.load(w.at)
	return results.Step{Time: w.time, State: s.config(w.at), Legitimate: s.settled,
		Privileged: append([]int(nil), s.privileged...)}
}

// take records and makes the step that has the given place in the order of [stepLister.each].
func (w *Walk) take(place int) {
	step, s := w.describe(), w.graph.stepLister(0)
	s.each(func() bool {
		if place--; place >= 0 {
			return true
		}
		for _, p := range s.picks {
			step.Fired = append(step.Fired, w.graph.firing(p))
		}
		w.at, w.time = slices.Clone(s.to), w.time+uint64(s.cost)
		return false
	})
	slices.SortFunc(step.Fired, func(a, b *results.Firing) int { return a.Process - b.Process })
	w.steps = append(w.steps, step)
}

// firing records a pick with a value for every draw that its rule reads, needed or not.
func (s *space) firing(p pick) *results.Firing {
	values := firstDraws(s.System)
	for _, d := range p.draws {
		values[d.draw] = d.value
	}
	firing := &results.Firing{Process: p.process, Rule: s.System.Rules[p.rule].Name}
	for _, draw := range s.System.DrawsOf(p.rule) {
		firing.Draws = append(firing.Draws, values[draw])
	}
	return firing
}

// Loop returns a run that goes on for ever along the given steps. Each lap calls
// visit and then goes back to the present state, which may bring it to another of
// that state's configurations; the trace ends when one repeats, marks and all.
func (w *Walk) Loop(ctx context.Context, along func(Arc) bool, visit func() error) (results.Trace, error) {
	home, laps := w.State(), newKeyset(w.graph.words)
	var lapStarts []int
	for {
		lap, added := laps.add(w.at)
		if !added {
			trace := w.Trace(results.Loops)
			trace.LoopStart = lapStarts[lap]
			return trace, nil
		}
		lapStarts = append(lapStarts, len(w.steps))
		err := visit()
		if err == nil && (len(w.steps) == lapStarts[lap] || w.State() != home) {
			err = w.Seek(ctx, Course{Along: along, Goal: func(a Arc) bool { return a.To == home && along(a) }})
		}
		if err != nil {
			return results.Trace{}, err
		}
	}
}

// Trace returns the run so far.
func (w *Walk) Trace(end results.Ending) results.Trace {
	trace := results.Trace{Steps: append(w.steps, w.describe()), End: end}
	for _, v := range w.graph.System.Vars {
		trace.Variables = append(trace.Variables, v.Name)
	}
	return trace
}
