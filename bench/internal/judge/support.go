package judge

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/verdict"
	"example.org/settle/results"
)

// support is the kind of evidence behind a claim that is consistent, but not proved.
type support int

const (
	nearTrials   support = iota // the simulated interval holds the claimed value
	nearEstimate                // the claimed figure is an estimate, and the exact value is within its error
	underBound                  // the simulated interval clears an upper bound
	overBound                   // or a lower one
	ordered                     // the simulated intervals of two points are apart
	deadlocked                  // a trial deadlocked, as an infinite value allows
	allSettled
)

const firstRuleCaveat = "Where several guards hold at a process, only the first enabled rule was fired: " +
	"a run that fires another may take longer."

func supportOf(c results.Check, relation study.Relation) support {
	switch {
	case relation == study.Above || relation == study.Below:
		return ordered
	case c.Trials == 0:
		return nearEstimate
	case relation == study.AtMost:
		return underBound
	case c.Claimed.IsInf():
		return deadlocked
	case relation == study.AtLeast:
		return overBound
	}
	return nearTrials
}

// describeSupport says how far the evidence of consistent points goes, and what it could hide.
func describeSupport(points []judgedPoint) string {
	type kind struct {
		support
		of results.Quantity
	}
	var kinds []kind
	tolerances := map[kind]float64{} // the widest
	for _, p := range points {
		k := kind{p.support, p.of}
		if !slices.Contains(kinds, k) {
			kinds = append(kinds, k)
		}
		if p.tolerance.Exists() {
			tolerances[k] = max(tolerances[k], p.tolerance.Float64())
		}
	}
	var sentences []string
	for _, k := range kinds {
		sentences = append(sentences, k.sentence(k.of, tolerances[k]))
	}
	has := func(supports ...support) bool {
		return slices.ContainsFunc(kinds, func(k kind) bool { return slices.Contains(supports, k.support) })
	}
	switch {
	case has(allSettled):
		sentences = append(sentences, rareTrials(points)+" could fail to settle.")
	case kinds[0].of == tailWords && has(nearTrials, underBound, overBound):
		sentences = append(sentences, rareTrials(points)+" could make a far tail larger.")
	case has(ordered):
		sentences = append(sentences, rareTrials(points)+" could reverse the order.")
	case points[0].observes() && has(nearTrials, underBound, overBound):
		sentences = append(sentences, rareTrials(points)+" could move the true value either way.")
	case has(nearTrials, underBound):
		sentences = append(sentences, rareTrials(points)+" could make the true value far larger, or infinite.")
	case has(overBound):
		sentences = append(sentences, rareTrials(points)+" could raise the true value, but hardly lower it.")
	}
	return strings.Join(sentences, " ")
}

// sentence says what the evidence shows. The tolerance is 0 where there is none.
func (s support) sentence(of results.Quantity, tolerance float64) string {
	confidence := fmt.Sprintf("at %g%% confidence", 100-100*verdict.DefaultLevel)
	within := fmt.Sprintf("within %s%% of the claimed value", roundedText(100*tolerance, math.Ceil))
	switch {
	case s == nearTrials && tolerance > 0:
		return fmt.Sprintf("The trials put the %s %s, %s.", of, within, confidence)
	case s == nearTrials:
		return fmt.Sprintf("The trials do not tell the %s from the claimed value.", of)
	case s == nearEstimate && tolerance > 0:
		return fmt.Sprintf("The claimed figure is an estimate: the exact %s is %s, which its error allows.", of, within)
	case s == nearEstimate:
		return fmt.Sprintf("The claimed figure is an estimate, and the exact %s bears it out.", of)
	case s == underBound:
		return fmt.Sprintf("The trials put the %s below the bound, %s.", of, confidence)
	case s == overBound:
		return fmt.Sprintf("The trials put the %s at or above the bound, %s.", of, confidence)
	case s == ordered:
		return fmt.Sprintf("The trials show this order of the %s, %s.", of, confidence)
	case s == deadlocked:
		return fmt.Sprintf("A trial ended in a deadlock, which makes the %s infinite.", of)
	}
	return "Every simulated trial settled."
}

// rareTrials begins a sentence on what the simulated points, of which there must be one, may not have met.
func rareTrials(points []judgedPoint) string {
	fewest := uint64(math.MaxUint64)
	for _, p := range points {
		if p.trials > 0 {
			fewest = min(fewest, p.trials)
		}
	}
	return fmt.Sprintf("Trials rarer than about 1 in %s may have been missed, and",
		roundedText(1/verdict.Unseen(fewest), math.Floor))
}

// roundedText writes a positive number to two digits, rounded up or down so that a bound stays true.
func roundedText(x float64, round func(float64) float64) string {
	if x <= 0 {
		return "0"
	}
	power := int(math.Floor(math.Log10(x))) - 1
	return strconv.FormatFloat(round(x/math.Pow10(power))*math.Pow10(power), 'f', max(0, -power), 64)
}
