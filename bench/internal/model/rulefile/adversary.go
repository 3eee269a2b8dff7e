package rulefile

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim/network"
	"example.org/settle/sim/stepper"
)

// randomChoice is the choice that goes without saying.
const randomChoice = "random"

// choiceParameter says who makes the daemon's choices.
var choiceParameter = model.Parameter{
	Name: "choice", Words: []string{randomChoice, string(exact.Worst), string(exact.Best)}, Usual: randomChoice,
}

// adversaryOf returns the adversary that some settings name, or "" for the random daemon.
func adversaryOf(s model.Settings) (exact.Adversary, error) {
	word := s.Words[choiceParameter.Name]
	if word == randomChoice {
		return "", nil
	}
	return exact.Adversary(word), refusal.OneOf(choiceParameter.Name, word, choiceParameter.Words...)
}

// choiceParams returns the parameter that names an adversary, unless the file has its own of that name.
func (r *rules) choiceParams(a exact.Adversary) results.Params {
	if slices.Contains(r.own, choiceParameter.Name) {
		return nil
	}
	return results.Params{{Name: choiceParameter.Name, Value: cmp.Or(string(a), randomChoice)}}
}

// law solves the point for its daemon.
func (i instance) law(ctx context.Context, setup network.Setup, opts exact.Options) (results.Law, error) {
	switch {
	case i.adversary == "":
		return exact.Protocol(ctx, setup, opts)
	case opts.Horizon > 0:
		return results.Law{}, refusal.Errorf("choice=%s has no one distribution: "+
			"daemons with the same mean can differ in it", i.adversary)
	}
	return i.adversary.Law(ctx, setup, opts)
}

// playAdversary takes the optimal daemon's run through the plain stepper, which checks each step.
func (i instance) playAdversary(
	ctx context.Context, setup network.Setup, random *rand.Rand, maxSteps uint64, opts exact.Options,
) (results.Trace, error) {
	found, mean, err := i.adversary.Play(ctx, setup, random, maxSteps, opts)
	if err != nil {
		return results.Trace{}, err
	}
	r := newRecorder(setup.System, stepper.New(setup).At(found.Steps[0].State))
	for _, step := range found.Steps[:len(found.Steps)-1] {
		var firings []stepper.Firing
		for _, f := range step.Fired {
			firings = append(firings, stepper.Firing{Process: f.Process, Rule: ruleIndex(setup.System, f.Rule), Draws: f.Draws})
		}
		if err := cmp.Or(r.trial.Allows(firings), r.step(firings)); err != nil {
			return results.Trace{}, err
		}
	}
	trace := r.end(false)
	trace.End, trace.LoopStart = found.End, found.LoopStart
	trace.Adversary = &results.Adversary{
		Choice: string(i.adversary), Mean: mean, PickedStart: setup.Start == nil || setup.Faults > 0,
	}
	return trace, nil
}
