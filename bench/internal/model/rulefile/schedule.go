package rulefile

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/prose"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/results"
	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
	"example.org/settle/sim/stepper"
)

var (
	firingParts = regexp.MustCompile(`^(\d{1,9})(?::([^=@]+))?(?:=(\d{1,18}(?:/\d{1,18})*)|@(\d{1,9}))?$`)
	plainName   = regexp.MustCompile(`^\pL[\pL\pN_.-]*$`)
)

func (i instance) Replay(ctx context.Context, schedule string) (results.Trace, error) {
	setup, err := i.setup()
	if err != nil {
		return results.Trace{}, err
	}
	if setup.Start == nil || setup.Faults > 0 {
		return results.Trace{}, refusal.Errorf("a schedule needs a fixed start: give Sweep.From or a named start, and no faults")
	}
	steps := strings.Fields(strings.ReplaceAll(schedule, ",", " "))
	// A run that is too long to hold is played whole, and only its end is kept.
	const keptSteps = 1000
	skipped := 0
	if _, err := model.TraceCap(uint64(len(steps)), len(setup.Start)); err != nil {
		room, err := model.TraceCap(0, len(setup.Start))
		if err != nil {
			return results.Trace{}, err
		}
		skipped = len(steps) - min(int(room), keptSteps)
	}
	r := newRecorder(setup.System, stepper.New(setup).At(setup.Start))
	for i, step := range steps {
		firings, err := r.parseStep(step)
		if err != nil {
			return results.Trace{}, refusal.Errorf("step %d of the schedule, %q: %w", i, step, err)
		}
		if err := cmp.Or(ctx.Err(), r.step(firings)); err != nil {
			return results.Trace{}, err
		}
		if i < skipped {
			r.trace.Steps, r.trace.Skipped = append(r.trace.Steps[:0], *r.now()), i+1
		}
	}
	return r.end(true), nil
}

func (r *recorder) parseStep(text string) (firings []stepper.Firing, err error) {
	for word := range strings.SplitSeq(text, "+") {
		f, err := r.parseFiring(word)
		if err != nil {
			return nil, err
		}
		firings = append(firings, f)
	}
	slices.SortFunc(firings, func(a, b stepper.Firing) int { return a.Process - b.Process })
	return firings, r.trial.Allows(firings)
}

func (r *recorder) parseFiring(text string) (f stepper.Firing, err error) {
	parts := firingParts.FindStringSubmatch(text)
	if parts == nil {
		return f, fmt.Errorf("%q is not of the form process, process:rule, process=draws or process@neighbour", text)
	}
	f.Process, _ = strconv.Atoi(parts[1])
	if _, privileged := slices.BinarySearch(r.now().Privileged, f.Process); !privileged {
		return f, fmt.Errorf("process %d is not privileged; those that are: %v", f.Process, r.now().Privileged)
	}
	if f.Rule, err = r.enabledRule(f.Process, parts[2]); err != nil {
		return f, err
	}
	if options := choices(r.system, r.rules, f.Rule, r.trial.Config, f.Process); parts[3] == "" && options != nil {
		f.Draws, err = r.choose(f, options, parts[4])
		if f.Draws != nil || err != nil {
			return f, err
		}
	}
	if parts[4] != "" {
		return f, fmt.Errorf("rule %s makes no choice of one neighbour, which @ would name", r.system.Rules[f.Rule].Name)
	}
	for word := range strings.FieldsFuncSeq(parts[3], func(c rune) bool { return c == '/' }) {
		value, _ := strconv.ParseInt(word, 10, 64)
		f.Draws = append(f.Draws, value)
	}
	if draws := len(r.system.DrawsOf(f.Rule)); len(f.Draws) != draws {
		return f, fmt.Errorf("rule %s draws %s, to be given as in %d=0 or %[3]d=0/1",
			r.system.Rules[f.Rule].Name, prose.Count(draws, "random value"), f.Process)
	}
	return f, nil
}

// choose returns the draw that picks the named neighbour from the options. With no name, it takes a sole option.
// It returns neither a draw nor an error if the options are no neighbours.
func (r *recorder) choose(f stepper.Firing, options []int, name string) ([]int64, error) {
	neighbour, _ := strconv.Atoi(name)
	switch value := slices.Index(options, neighbour); {
	case name == "" && len(options) == 1:
		return []int64{0}, nil
	case name != "" && value >= 0:
		return []int64{int64(value)}, nil
	case slices.Contains(options, -1):
		return nil, nil
	}
	return nil, fmt.Errorf("rule %s chooses one of the neighbours %v, to be given as in %d@%d",
		r.system.Rules[f.Rule].Name, options, f.Process, options[0])
}

// enabledRule returns the first enabled rule of a process that has the given name or number, or any if that is empty.
func (r *recorder) enabledRule(process int, name string) (int, error) {
	var names []string
	for _, rule := range r.trial.Enabled(process) {
		names = append(names, r.system.Rules[rule].Name)
		if name == "" || name == r.system.Rules[rule].Name || name == strconv.Itoa(rule+1) {
			return rule, nil
		}
	}
	return 0, fmt.Errorf("no rule %q is enabled at process %d%s", name, process, input.Suggest(name, names))
}

func (i instance) Script(trace results.Trace) (from, schedule string, err error) {
	setup, err := i.setup()
	if err != nil || len(trace.Steps) == 0 {
		return "", "", cmp.Or(err, refusal.Errorf("the trace has no steps"))
	}
	system, rules := setup.System, setup.System.NewEvaluator()
	var steps []string
	for i, step := range trace.Steps[:len(trace.Steps)-1] {
		var words []string
		c := configOf(system, trace, i)
		for _, f := range step.Fired {
			firing := stepper.Firing{Process: f.Process, Rule: ruleIndex(system, f.Rule), Draws: f.Draws}
			words = append(words, firingWord(system, rules, c, firing))
		}
		steps = append(steps, strings.Join(words, "+"))
	}
	return system.FormatConfig(configOf(system, trace, 0)), strings.Join(steps, " "), nil
}

// firingWord spells a firing in c. It names the rule unless that is the first enabled one,
// and by its number if a schedule could not hold its name.
func firingWord(system *network.System, rules *network.Evaluator, c network.Config, f stepper.Firing) string {
	word := strconv.Itoa(f.Process)
	switch name := system.Rules[f.Rule].Name; {
	case rules.FirstEnabled(c, f.Process) == f.Rule:
	case plainName.MatchString(name):
		word += ":" + name
	default:
		word += ":" + strconv.Itoa(1+f.Rule)
	}
	if len(f.Draws) == 0 {
		return word
	}
	return word + drawsWord(f.Draws, choices(system, rules, f.Rule, c, f.Process))
}

func ruleIndex(system *network.System, name string) int {
	return slices.IndexFunc(system.Rules, func(r network.Rule) bool { return r.Name == name })
}

// drawsWord spells a firing's draws, by the neighbour that they choose if they choose one.
func drawsWord(draws []int64, options []int) (word string) {
	if len(options) > 0 && len(draws) == 1 {
		if neighbour := options[draws[0]%int64(len(options))]; neighbour >= 0 {
			return "@" + strconv.Itoa(neighbour)
		}
	}
	mark := "="
	for _, value := range draws {
		word, mark = word+mark+strconv.FormatInt(value, 10), "/"
	}
	return word
}
