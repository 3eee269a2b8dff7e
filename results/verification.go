package results

import (
	"cmp"
	"math/big"
	"slices"
)

// Convergence says under what condition every configuration reaches the legitimate set.
type Convergence string

// The kinds of convergence, strongest first.
const (
	Always         Convergence = "always"        // every run does
	Fair           Convergence = "fair"          // every weakly fair run does
	ProbabilityOne Convergence = "probability-1" // from every configuration some run does
	NotConvergent  Convergence = "no"
)

// DaemonClass is the strongest class of daemon against which every configuration reaches the legitimate set
// with probability 1. The daemon chooses the processes and their rules, and does not see the draws to come.
type DaemonClass string

// The classes, strongest first. Only the first two are self-stabilization.
const (
	AnyDaemon    DaemonClass = "any-daemon"
	FairDaemon   DaemonClass = "fair-daemon" // any that is weakly fair
	RandomDaemon DaemonClass = "random-daemon"
	NoDaemon     DaemonClass = "none"
)

// Part is a part of a verification that can be asked for alone.
type Part string

// The parts.
const (
	AllParts          Part = ""
	DeadlocksPart     Part = "deadlocks"      // the deadlocks, and the properties of every configuration
	LegitimateSetPart Part = "legitimate-set" // its size, closure, silence and the other properties
	ConvergencePart   Part = "convergence"
	PlacementsPart    Part = "placements"
)

// Includes reports whether asking for p asks for a part.
func (p Part) Includes(part Part) bool { return p == AllParts || p == part }

// PropertyCheck says whether a property that the rule file states holds.
type PropertyCheck struct {
	Name  string `json:"name"`
	Holds *bool  `json:"holds,omitempty"`
}

// Verification is an exhaustive check of self-stabilization. What was out of
// reach is nil or empty, and a note says why.
type Verification struct {
	Model  string `json:"model"`
	Params Params `json:"params"`
	Asked  Part   `json:"asked,omitzero"` // the other parts may be empty

	Configurations *big.Int    `json:"configurations,omitempty"`
	Legitimate     *big.Int    `json:"legitimate,omitempty"`
	Deadlocks      *big.Int    `json:"deadlocks,omitempty"`
	Closed         *bool       `json:"closed,omitempty"` // no step leaves the legitimate set
	Converges      Convergence `json:"converges,omitzero"`
	Against        DaemonClass `json:"against,omitzero"`
	Silent         *bool       `json:"silent,omitempty"` // every run inside the legitimate set stops changing the configuration

	Properties []PropertyCheck `json:"properties,omitempty"`

	PlacementsReached *big.Int `json:"placements_reached,omitempty"` // sets of privileged processes reached from home
	Placements        *big.Int `json:"placements,omitempty"`         // C(n, k)
	// PlacementsUnknown says that they were out of reach. They are nil too where there are
	// none to count: without a home, or where the number of privileges changes.
	PlacementsUnknown bool `json:"placements_unknown,omitzero"`

	Counterexamples []Counterexample `json:"counterexamples,omitempty"`
	Notes           []string         `json:"notes,omitempty"`
}

// unknown returns the names of the columns that were out of reach.
func (v Verification) unknown() (names []string) {
	add := func(name string, missing bool, part Part) {
		if missing && v.Asked.Includes(part) {
			names = append(names, name)
		}
	}
	add("configurations", v.Configurations == nil, AllParts)
	add("legitimate", v.Legitimate == nil, LegitimateSetPart)
	add("deadlocks", v.Deadlocks == nil, DeadlocksPart)
	add("closed", v.Closed == nil, LegitimateSetPart)
	add("converges", v.Converges == "", ConvergencePart)
	add("against", v.Against == "", ConvergencePart)
	add("silent", v.Silent == nil, LegitimateSetPart)
	for _, p := range v.Properties {
		add(p.Name, p.Holds == nil, v.Asked)
	}
	if v.PlacementsUnknown {
		names = append(names, "placements_reached", "placements")
	}
	return names
}

// propertiesThat returns the names of the properties that are known to hold, or known not to.
func (v Verification) propertiesThat(hold bool) (names []string) {
	for _, p := range v.Properties {
		if p.Holds != nil && *p.Holds == hold {
			names = append(names, p.Name)
		}
	}
	return names
}

// Shows reports whether there is a counterexample for a property.
func (v Verification) Shows(property string) bool {
	return slices.ContainsFunc(v.Counterexamples, func(c Counterexample) bool { return c.Property == property })
}

// Decides reports whether it is known if a property has a counterexample.
func (v Verification) Decides(property string) bool {
	column := map[string]string{BreaksDeadlock: "deadlocks", BreaksFreeze: "silent", BreaksClosure: "closed",
		BreaksConvergence: "converges"}[property]
	return !slices.Contains(v.unknown(), cmp.Or(column, property))
}

// Fails reports whether a fault was found. A protocol that needs a fair or a random daemon has none for that.
func (v Verification) Fails() bool {
	return v.Converges == NotConvergent || v.Closed != nil && !*v.Closed || slices.ContainsFunc(v.Counterexamples, v.IsFault)
}

// IsFault reports whether one of the counterexamples shows a fault, and not just the need for a kinder daemon.
func (v Verification) IsFault(c Counterexample) bool {
	return v.Converges == NotConvergent || c.Property != BreaksConvergence && c.Property != BreaksAgainst
}

// What a counterexample can break, beside a property that the rule file states.
const (
	BreaksDeadlock    = "deadlock"    // it is a deadlock outside the legitimate set
	BreaksFreeze      = "freeze"      // it is a legitimate deadlock of a protocol that is not silent
	BreaksClosure     = "closure"     // it leaves the legitimate set
	BreaksConvergence = "convergence" // it rules out the next stronger kind of convergence
	// BreaksAgainst rules out the next stronger class of daemon: whatever its steps draw, the daemon can go on so.
	BreaksAgainst = "against"
)

// Counterexample is a run that breaks a property.
type Counterexample struct {
	Property string `json:"property"`
	Trace    Trace  `json:"trace"`
	// Process is the one at which a property of each process fails.
	Process *int `json:"process,omitempty"`
}
