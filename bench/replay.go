package bench

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/settle/results"
	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
	rulefile "example.org/settle/sim/protocol"
)

// Replay plays a schedule from the start of a sweep's only point, and refuses any step that the
// rules or the daemon do not allow. The start must be fixed, by From or by name.
//
// Spaces or commas part a schedule's steps, and + the processes of one step: "3 0+2 1:BP-B 4=0/1".
// A process fires its first enabled rule unless a colon gives another, by name or by its number
// from 1. A rule that draws random values needs them, after = and parted by /.
func (r Runner) Replay(ctx context.Context, sweep Sweep, schedule string) (results.Trace, error) {
	p, setup, err := sweep.oneRing(ctx)
	if err != nil {
		return results.Trace{}, err
	}
	if setup.Start == nil || setup.Faults > 0 {
		return results.Trace{}, refuse("a schedule needs a fixed start: give --from or a named start, and no faults")
	}
	steps := strings.Fields(strings.ReplaceAll(schedule, ",", " "))
	if _, err := traceCap(uint64(len(steps)), len(setup.Start)); err != nil {
		return results.Trace{}, err
	}
	w := newWalk(setup, setup.Start)
	for i, step := range steps {
		firings, err := w.parseStep(step)
		if err != nil {
			return results.Trace{}, refuse("step %d of the schedule, %q: %w", i, step, err)
		}
		if err := cmp.Or(ctx.Err(), w.step(firings)); err != nil {
			return results.Trace{}, err
		}
	}
	return p.named(w.end(true)), nil
}

func (s Sweep) oneRing(ctx context.Context) (*point, network.Setup, error) {
	p, err := s.onePoint(ctx)
	if err != nil {
		return nil, network.Setup{}, err
	}
	r, isRing := p.subject.(*ringPoint)
	if !isRing {
		return nil, network.Setup{}, refuse("%s is not a ring protocol, so it has no schedule to replay", p.model.name)
	}
	setup, err := r.setup()
	return p, setup, err
}

var (
	firingParts = regexp.MustCompile(`^(\d{1,9})(?::([^=]+))?(?:=(\d{1,18}(?:/\d{1,18})*))?$`)
	plainName   = regexp.MustCompile(`^\pL[\pL\pN_.-]*$`)
)

func (w *walk) parseStep(text string) ([]firing, error) {
	var firings []firing
	for word := range strings.SplitSeq(text, "+") {
		f, err := w.parseFiring(word)
		if err != nil {
			return nil, err
		}
		i, twice := slices.BinarySearchFunc(firings, f.process, func(f firing, process int) int { return f.process - process })
		if twice {
			return nil, fmt.Errorf("process %d fires twice", f.process)
		}
		firings = slices.Insert(firings, i, f)
	}
	return firings, w.allows(firings)
}

func (w *walk) parseFiring(text string) (f firing, err error) {
	parts := firingParts.FindStringSubmatch(text)
	if parts == nil {
		return f, fmt.Errorf("%q is not of the form process, process:rule or process=draws", text)
	}
	f.process, _ = strconv.Atoi(parts[1])
	if _, privileged := slices.BinarySearch(w.now().Privileged, f.process); !privileged {
		return f, fmt.Errorf("process %d is not privileged; those that are: %v", f.process, w.now().Privileged)
	}
	if f.rule, err = w.enabledRule(f.process, parts[2]); err != nil {
		return f, err
	}
	draws, values := w.System.DrawsOf(f.rule), strings.FieldsFunc(parts[3], func(c rune) bool { return c == '/' })
	if len(values) != len(draws) {
		return f, fmt.Errorf("rule %s draws %s, to be given as in %d=0 or %[3]d=0/1", w.System.Rules[f.rule].Name, counted(len(draws), "random value"), f.process)
	}
	f.draws = make([]int64, len(w.System.Draws))
	for i, draw := range draws {
		f.draws[draw], _ = strconv.ParseInt(values[i], 10, 64)
		if d := w.System.Draws[draw]; f.draws[draw] >= d.Size || d.Chance(f.draws[draw]).Sign() == 0 {
			return f, fmt.Errorf("the draw cannot give %s", values[i])
		}
	}
	return f, nil
}

// enabledRule returns the first enabled rule of a process that has the given name or number, or any if that is empty.
func (w *walk) enabledRule(process int, name string) (int, error) {
	var enabled []string
	for i, rule := range w.System.Rules {
		if w.rules.Enabled(i, w.now().State, process) {
			if name == "" || name == rule.Name || name == strconv.Itoa(i+1) {
				return i, nil
			}
			enabled = append(enabled, rule.Name)
		}
	}
	return 0, fmt.Errorf("no rule %q is enabled at process %d%s", name, process, input.Suggest(name, enabled))
}

// Script returns the sweep and the schedule with which [Runner.Replay] plays a trace of the model again.
func (m *Model) Script(ctx context.Context, trace results.Trace) (sweep Sweep, schedule string, err error) {
	sweep = Sweep{Model: m, Params: m.withoutStart(trace.Params).String(), Unchecked: true}
	_, setup, err := sweep.oneRing(ctx)
	if err != nil || len(trace.Steps) == 0 {
		return sweep, "", cmp.Or(err, refuse("the trace has no steps"))
	}
	sweep.From, sweep.Unchecked = setup.System.FormatConfig(trace.Steps[0].State), false
	if _, err := sweep.onePoint(ctx); err != nil {
		sweep.Unchecked = true
	}
	rules := setup.System.NewEvaluator()
	var steps []string
	for _, step := range trace.Steps[:len(trace.Steps)-1] {
		var words []string
		for _, f := range step.Fired {
			word := strconv.Itoa(f.Process)
			if first := rules.FirstEnabled(step.State, f.Process); first < 0 || setup.System.Rules[first].Name != f.Rule {
				word += ":" + ruleWord(setup.System, f.Rule)
			}
			mark := "="
			for _, value := range f.Draws {
				word, mark = word+mark+strconv.FormatInt(value, 10), "/"
			}
			words = append(words, word)
		}
		steps = append(steps, strings.Join(words, "+"))
	}
	return sweep, strings.Join(steps, " "), nil
}

func ruleWord(system *network.System, name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return strconv.Itoa(1 + slices.IndexFunc(system.Rules, func(r network.Rule) bool { return r.Name == name }))
}

// WorstCase returns a run of a sweep's only point that takes the longest time there is.
func (r Runner) WorstCase(ctx context.Context, sweep Sweep) (results.Trace, error) {
	if _, _, err := sweep.oneRing(ctx); err != nil {
		return results.Trace{}, err
	}
	points, err := r.Solve(ctx, sweep)
	if err != nil {
		return results.Trace{}, err
	}
	p := points[0]
	if p.Law.Witness == nil {
		return results.Trace{}, refuse("%v has no longest run: its worst case is %s. "+
			"settle trace --counterexample convergence shows a run that never ends", p, cmp.Or(p.Law.WorstCase.String(), "unknown"))
	}
	return r.replayFound(ctx, sweep, *p.Law.Witness, p.Params)
}

// Counterexample returns a run of a sweep's only point that breaks a property: "deadlock", "closure" or "convergence".
func (r Runner) Counterexample(ctx context.Context, sweep Sweep, property string) (results.Trace, error) {
	p, _, err := sweep.oneRing(ctx)
	if err = cmp.Or(oneOf("the property", property, "deadlock", "closure", "convergence"), err); err != nil {
		return results.Trace{}, err
	}
	verifications, err := r.Verify(ctx, sweep)
	if err != nil {
		return results.Trace{}, err
	}
	for _, c := range verifications[0].Counterexamples {
		if c.Property == property {
			return r.replayFound(ctx, sweep, c.Trace, p.params)
		}
	}
	if verifications[0].Converges == "" {
		return results.Trace{}, refuse("%v is too large to verify: %s", p, strings.Join(verifications[0].Notes, "; "))
	}
	return results.Trace{}, refuse("%v has no counterexample for %s", p, property)
}

// replayFound plays a solver's run with the plain evaluator, so that what is shown has been checked step by step.
func (r Runner) replayFound(ctx context.Context, sweep Sweep, found results.Trace, params results.Params) (results.Trace, error) {
	found.Params = params
	fixed, schedule, err := sweep.Model.Script(ctx, found)
	if err != nil {
		return found, err
	}
	trace, err := r.Replay(ctx, fixed, schedule)
	trace.Params = params
	return trace, err
}

// withoutStart returns a ring's parameters less those that say how it starts.
func (m *Model) withoutStart(params results.Params) results.Params {
	rules, _ := m.family.(protocol)
	return slices.DeleteFunc(slices.Clone(params), func(p results.Param) bool {
		return p.Name == "start" || p.Name == "from" || p.Name == "faults" || rules.Protocol != nil &&
			slices.ContainsFunc(rules.Parameters, func(q rulefile.Parameter) bool { return q.Name == p.Name && q.Start != "" })
	})
}
