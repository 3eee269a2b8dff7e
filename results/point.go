package results

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"example.org/settle/sim"
)

// Param is a parameter of a model with its value as the user would type it:
// "5", "0.3", "1/2" or "central".
type Param struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// TimeParam is the parameter of a point whose quantity is taken at some moment of a trial.
const TimeParam = "time"

// Params lists parameters in the order of a table's columns. A ring's daemon,
// start and measure are among them.
type Params []Param

// Get returns the value of the named parameter, or "" if there is none.
func (ps Params) Get(name string) string {
	for _, p := range ps {
		if p.Name == name {
			return p.Value
		}
	}
	return ""
}

// Number returns the value of the named parameter, absent if it is not a number.
func (ps Params) Number(name string) Number {
	value := ps.Get(name)
	if n, err := ParseNumber(value); err == nil {
		return n
	}
	if !strings.Contains(value, "/") {
		return Number{}
	}
	fraction, _ := new(big.Rat).SetString(value)
	return Rat(fraction)
}

// String returns the parameters as "hands=3 n=10".
func (ps Params) String() string {
	return joined(ps, " ", func(p Param) string { return p.Name + "=" + p.Value })
}

// Point is one model with every parameter bound, and what is known of it.
type Point struct {
	Model  string `json:"model"`
	Params Params `json:"params"`
	// Unit is what the time counts: "rounds" for a game, a ring's measure.
	Unit string `json:"unit,omitzero"`
	// Quantity names what is measured, unless that is the time: a cost, or an observed expression.
	Quantity string   `json:"quantity,omitzero"`
	Encoding Encoding `json:"encoding,omitzero"`  // of the Tally and the PMF, where an expression is observed
	MaxSteps uint64   `json:"max_steps,omitzero"` // the cap on a trial; 0 means none
	Seed     uint64   `json:"seed"`

	Tally      *sim.Tally  `json:"tally,omitempty"`      // nil if it was not simulated
	Law        *Law        `json:"law,omitempty"`        // nil if it was not solved
	Comparison *Comparison `json:"comparison,omitempty"` // nil if it was not simulated
	// Tail says that the quantity is P(time > T), where T is the parameter [TimeParam].
	// That chance is then the mean of Law and Comparison.
	Tail bool `json:"tail,omitzero"`
	// Crowds takes the place of Tally where that chance was estimated by splitting.
	Crowds *sim.Tally `json:"crowds,omitempty"`
	Search *Search    `json:"search,omitempty"` // nil if no long run was looked for
}

// String returns the point as the command line names it: "janken hands=3 n=10".
func (p Point) String() string { return strings.TrimSpace(p.Model + " " + p.Params.String()) }

// Observes reports whether the point's quantity is an observed expression.
func (p Point) Observes() bool { return p.Encoding != Encoding{} }

// Measured names the point's quantity: "time", a cost, an observed expression, or "survival" for a tail.
func (p Point) Measured() string {
	if p.Tail {
		return "survival"
	}
	return cmp.Or(p.Quantity, "time")
}

// Key is the point's String, after its quantity where the parameters do not name that.
func (p Point) Key() string {
	if p.Tail || p.Observes() {
		return p.Measured() + " of " + p.String()
	}
	return p.String()
}

// MixesQuantities reports whether some points measure different things that their parameters do not tell apart.
// The parameter measure names a cost, but none names a tail or an observed expression.
func MixesQuantities(points []Point) bool {
	return slices.ContainsFunc(points, func(p Point) bool { return p.Tail || p.Observes() }) &&
		slices.ContainsFunc(points, func(p Point) bool { return p.Measured() != points[0].Measured() })
}

// Verdict is the outcome of comparing a measurement with the exact distribution or a claimed value.
type Verdict string

// The verdicts.
const (
	Agrees       Verdict = "agrees"
	Differs      Verdict = "differs"
	Inconclusive Verdict = "inconclusive" // unfinished trials, or too few
	NoExact      Verdict = "no-exact"     // no exact distribution to compare it with
)

// Interval is a confidence interval. An end that the trials do not fix is absent.
type Interval struct {
	Low    Number  `json:"low"`
	High   Number  `json:"high"`
	Level  float64 `json:"level"`  // such as 0.95
	Method string  `json:"method"` // a few words, as a legend prints them: "Student's t"
}

// Description returns the level and method: "95% CI, Student's t".
func (i Interval) Description() string {
	return strings.TrimSuffix(Float(100*i.Level).Text(defaultDigits)+"% CI, "+i.Method, ", ")
}

// Comparison summarizes a point's trials and compares them with its exact distribution.
type Comparison struct {
	Trials     uint64 `json:"trials"`
	Unfinished uint64 `json:"unfinished"` // capped or deadlocked
	Deadlocked uint64 `json:"deadlocked"`

	// Mean counts an unfinished trial at the time it stopped, so with any of
	// those it is only a lower bound, and tables and figures show it as one.
	Mean     Number   `json:"mean"`
	StdErr   Number   `json:"stderr"`
	Interval Interval `json:"interval"` // of the mean

	// The quantiles are absent where unfinished trials hide them.
	Median Number `json:"median"`
	P99    Number `json:"p99"`
	Max    Number `json:"max"`

	Z             Number `json:"z"`              // (Mean - exact mean) / exact standard error
	MeanP         Number `json:"mean_p"`         // p-value of the mean, before correction over the sweep
	DistributionP Number `json:"distribution_p"` // likewise, of the whole distribution

	Verdict Verdict `json:"verdict"`
	// Detectable is the smallest relative error of the mean that the run could have caught.
	Detectable Number   `json:"detectable"`
	Warnings   []string `json:"warnings,omitempty"`
}

// Law is the exact probability distribution of a trial's time. Values that were not computed are absent.
type Law struct {
	Mean     Number `json:"mean"`              // inf where a trial may never settle
	Variance Number `json:"variance,omitzero"` // inf where Never > 0

	// RelativeError is the proved bound on the relative error of Mean, Variance and MaxMean.
	RelativeError float64 `json:"relative_error,omitzero"`
	// Fraction is the mean as "p/q" or "p". Only rational arithmetic fills it.
	Fraction string `json:"fraction,omitzero"`

	// PMF[t] is P(time = t), up to a horizon. It is empty where the distribution was not computed.
	PMF []float64 `json:"pmf,omitempty"`
	// Tail is P(time >= len(PMF)), Never included.
	Tail float64 `json:"tail,omitzero"`
	// Survival follows P(time > t) far past PMF, at times that grow geometrically. It is empty unless it was asked for.
	Survival []Survivors `json:"survival,omitempty"`
	// Never is the chance that a trial never settles. It is not computed for choice=worst or choice=best.
	Never float64 `json:"never,omitzero"`

	MaxMean   Number `json:"max_mean,omitzero"`   // the largest mean over the possible starts
	WorstCase Number `json:"worst_case,omitzero"` // the longest time that can happen, or inf
	Witness   *Trace `json:"witness,omitempty"`   // a run that takes WorstCase

	Method string `json:"method,omitzero"` // how it was solved, in a few words
	States uint64 `json:"states,omitzero"` // the states that the solver explored
}

// Survivors is the chance that a trial takes longer than a time.
type Survivors struct {
	Time   float64 `json:"time"`
	Chance float64 `json:"chance"`
}
