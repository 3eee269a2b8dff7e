package results

import "math/big"

// Convergence says under what condition every configuration reaches the legitimate set.
type Convergence string

// The kinds of convergence, strongest first.
const (
	Always         Convergence = "always"        // every run does
	Fair           Convergence = "fair"          // every weakly fair run does
	ProbabilityOne Convergence = "probability-1" // from every configuration some run does
	NotConvergent  Convergence = "no"
)

// Verification is an exhaustive check of self-stabilization. What was out of
// reach is nil or empty, and a note says why.
type Verification struct {
	Model  string `json:"model"`
	Params Params `json:"params"`

	Configurations *big.Int    `json:"configurations,omitempty"`
	Legitimate     *big.Int    `json:"legitimate,omitempty"`
	Deadlocks      *big.Int    `json:"deadlocks,omitempty"`
	Closed         *bool       `json:"closed,omitempty"` // no step leaves the legitimate set
	Converges      Convergence `json:"converges,omitzero"`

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
	if v.Closed == nil {
		names = append(names, "configurations", "legitimate", "deadlocks", "closed", "converges")
	}
	if v.PlacementsUnknown {
		names = append(names, "placements_reached", "placements")
	}
	return names
}

// Counterexample is a run that breaks a property.
type Counterexample struct {
	Property string `json:"property"` // "deadlock", "closure" or "convergence"
	Trace    Trace  `json:"trace"`
}
