package results

// Law is the exact probability distribution of a trial's time. Values that were not computed are absent.
type Law struct {
	Mean     Number `json:"mean"`              // inf where Never > 0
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
	// Never is the chance that a trial never settles.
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
