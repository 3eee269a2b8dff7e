package results

// Check is the comparison of one point with a claimed value.
type Check struct {
	Model  string `json:"model"`
	Params Params `json:"params"`

	Claimed Number `json:"claimed"`
	// Printed is the claimed value as a table prints it, such as "17.10"; empty for a formula.
	Printed string `json:"printed,omitzero"`
	// ClaimedStdErr is the standard error of a claimed figure that is itself an estimate.
	ClaimedStdErr Number `json:"claimed_stderr,omitzero"`

	Mean       Number `json:"mean"`                 // simulated; absent where the exact value decided
	StdErr     Number `json:"stderr"`               // of Mean
	LowerBound bool   `json:"lower_bound,omitzero"` // unfinished trials make Mean only a lower bound
	ExactMean  Number `json:"exact_mean"`

	// Of names the quantity tested where it is not the mean, and Value holds it.
	Of    Quantity `json:"of,omitzero"`
	Value Number   `json:"value,omitzero"`
	// Tail is as in [Point].
	Tail bool `json:"tail,omitzero"`
	// Longest is the time of the longest run that a search found, where the worst case is not known.
	Longest Number `json:"longest,omitzero"`

	Verdict Verdict `json:"verdict"`
	Method  string  `json:"method"` // "exact" or "simulation"
	// Detectable is the smallest relative error that a simulation could have caught.
	Detectable Number `json:"detectable,omitzero"`
	// Tolerance bounds the relative gap between the true value and the claimed one, where an
	// equality agrees without being proved.
	Tolerance Number `json:"tolerance,omitzero"`
	// Trials is the number of trials that the verdict rests on: the fewer, if it rests on two points.
	Trials uint64 `json:"trials,omitzero"`
	Note   string `json:"note,omitzero"`
}

// Quantity names a statistic of a point's time, such as its mean.
type Quantity string

// The quantities. The empty one is the mean.
const (
	Mean      Quantity = "mean"
	Variance  Quantity = "variance"
	MaxMean   Quantity = "max_mean"
	WorstCase Quantity = "worst_case"
)

// Of returns the quantity of the law, absent if the law is nil or lacks it.
func (q Quantity) Of(law *Law) Number {
	if law == nil {
		return Number{}
	}
	switch q {
	case Mean, "":
		return law.Mean
	case Variance:
		return law.Variance
	case MaxMean:
		return law.MaxMean
	case WorstCase:
		return law.WorstCase
	}
	return Number{}
}

// Outcome is what became of a claim.
type Outcome string

// The outcomes.
const (
	// Confirmed is shown by exact values or exhaustive search, at every point that was tried.
	Confirmed Outcome = "confirmed"
	// Consistent agrees with evidence that is no proof: trials, an estimate, or the trend of a finite sweep.
	Consistent Outcome = "consistent"
	Refuted    Outcome = "refuted"
	Undecided  Outcome = "inconclusive"
)

// Outcomes lists the outcomes in the order in which they are counted.
func Outcomes() []Outcome { return []Outcome{Confirmed, Consistent, Refuted, Undecided} }

// Claim is a statement that a study judged.
type Claim struct {
	Name      string  `json:"name"`
	Statement string  `json:"statement"`
	Source    string  `json:"source,omitzero"` // who claims it, and where
	Outcome   Outcome `json:"outcome"`
	// ExpectRefuted marks a claim that the study expects to fail.
	ExpectRefuted bool   `json:"expect_refuted,omitzero"`
	Method        string `json:"method"`            // how it was judged: "exact", "simulation", ...
	Finding       string `json:"finding,omitzero"`  // the evidence in a sentence, such as the smallest point that fails
	Evidence      Table  `json:"evidence,omitzero"` // such as CheckTable or VerifyTable makes
}

// Unexpected reports whether the claim was refuted though expected to hold, or was confirmed or
// consistent though expected to fail.
func (c Claim) Unexpected() bool {
	return c.Outcome != Undecided && (c.Outcome == Refuted) != c.ExpectRefuted
}

// Report is all that a run or study found, ready to be drawn.
type Report struct {
	Title   string `json:"title"`
	Summary string `json:"summary,omitzero"` // a paragraph under the title
	Version string `json:"version"`          // of settle
	Seed    uint64 `json:"seed"`
	Command string `json:"command"` // reproduces it

	Style   Style    `json:"style,omitzero"`
	Claims  []Claim  `json:"claims,omitempty"`
	Points  []Point  `json:"points,omitempty"` // every point, once
	Figures []Figure `json:"figures,omitempty"`
	Tables  []Table  `json:"tables,omitempty"`

	// Inputs holds the text of each table that was read. A file that holds one is never replaced.
	Inputs []string `json:"-"`
}
