package bench

import (
	_ "embed"
	"slices"

	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/studyfile"
	"example.org/settle/results"
)

type (
	// Sweep names some points of a model, and says how to sample and solve them. It needs a Model, and Params
	// as the command line gives them: "hands=3,4,5 n=2..20". Its other fields take their defaults if left zero:
	// Name, From, Unchecked, Trials, Precision, MaxSteps, MaxStates, Search, Effort, Trends, NoExact and NoSimulation.
	Sweep = study.Sweep

	// Claim is a statement about the points of its Sweep. It has at most one of Formula, Table, Order, Than, Rival and Property.
	// With none, it is that the closed forms in the model's rule file hold. Of, Relation and Along say what is
	// claimed of the values. Name, Statement, Source and ExpectRefuted are for a report.
	Claim = study.Claim

	// Study is a whole experiment: Sweeps, Claims, Figures and Tables, with a Title, Summary, Seed and Style.
	// A run is a study of one sweep, and a check a study of one claim. docs/studies.md explains the fields.
	Study = study.Study

	// Figure is a figure of a study: a [results.Figure] and a [Selection], with Formulas to draw over it.
	// A space-time diagram has a Trial in place of the selection.
	Figure = study.Figure
	// Table is a table of a study's points: a [results.TableLayout] and a [Selection].
	Table = study.Table
	// Selection names some of a study's points: those of some Sweeps that have the values in Only.
	Selection = study.Selection
	// Curve is a Formula to draw under a Label, for each series of a figure or for those that Only selects.
	Curve = study.Curve
	// Series is a [results.SeriesStyle] for the series of a figure that hold the points of a [Selection].
	Series = study.Series
	// Panel is one of the parts (a), (b), ... of a figure: a Title and a [Selection].
	Panel = study.Panel

	// Relation is how the true value is claimed to stand to the claimed one.
	Relation = study.Relation
	// Property is what a claim can say of a protocol.
	Property = study.Property
)

// The relations. The last two, which are strict, go with a claim's Than, and the others do not.
const (
	Equal      = study.Equal
	AtMost     = study.AtMost
	AtLeast    = study.AtLeast
	Asymptotic = study.Asymptotic // the ratio tends to 1
	Below      = study.Below
	Above      = study.Above
)

// The properties. All but Settles are verified exhaustively, whatever the start.
const (
	DeadlockFree        = study.DeadlockFree        // some process is privileged in every configuration that is not legitimate
	Closed              = study.Closed              // no step leaves the legitimate set
	Converges           = study.Converges           // from every configuration some run reaches the legitimate set
	ConvergesFairly     = study.ConvergesFairly     // every weakly fair run does
	ConvergesAlways     = study.ConvergesAlways     // every run does
	NoDeadlock          = study.NoDeadlock          // some process is privileged in every configuration, legitimate or not
	Silent              = study.Silent              // every run inside the legitimate set stops changing the configuration
	AgainstAnyDaemon    = study.AgainstAnyDaemon    // it converges with probability 1, whatever the daemon chooses
	AgainstFairDaemon   = study.AgainstFairDaemon   // it does if the daemon is weakly fair
	AgainstRandomDaemon = study.AgainstRandomDaemon // it does if the daemon chooses at random
	MissesPlacements    = study.MissesPlacements    // some placement of the privileges is not reached from home
	AllPlacements       = study.AllPlacements       // every placement of the privileges is reached from home
	Settles             = study.Settles             // a trial from the sweep's start settles with probability 1
)

// The limits of a [Sweep]'s counts.
const (
	MaxTrials = study.MaxTrials
	MaxSteps  = study.MaxSteps
	MaxStates = study.MaxStates
	MaxEffort = study.MaxEffort
)

// DefaultSeed is the seed of a command or a study file that names none.
const DefaultSeed = study.DefaultSeed

// BuiltinStudy is the study file that judges the two papers behind the built-in models.
//
//go:embed paper.toml
var BuiltinStudy string

// LoadStudy reads a study file, with the models and tables that it names.
func LoadStudy(path string) (*Study, error) { return studyfile.Load(path) }

// ParseStudy reads the text of a study file. The files that it names are found beside the given path.
// Mistakes that only show once its points are listed are left to [Runner.Study], which also names their lines.
func ParseStudy(path, text string) (*Study, error) { return studyfile.Parse(path, text) }

// ParseCount reads a whole number from low to high, written as 1000000, 1_000_000 or 1e6.
func ParseCount(text string, low, high uint64) (uint64, error) {
	return studyfile.ParseCount(text, low, high)
}

// ParsePrecision reads a share between 0 and 1, written as 0.1% or 0.001.
func ParsePrecision(text string) (float64, error) { return studyfile.ParsePrecision(text) }

// Findings is what a study found.
type Findings struct {
	results.Report
	// Checks holds the check of each point of each claim about values.
	Checks []results.Check
	// Trends holds the fits and extremes that the sweeps ask for.
	Trends []results.Trend
	// Table is what the command prints: the claims or checks if there are any, and else the points.
	Table results.Table
	// Verdict sums the findings up for people. It is empty for a run, whose table says all.
	Verdict string
}

// Failed reports whether a simulation differs from its exact law, or a claim was decided against expectation.
func (f Findings) Failed() bool {
	differs := func(p results.Point) bool { return p.Comparison != nil && p.Comparison.Verdict == results.Differs }
	return slices.ContainsFunc(f.Claims, results.Claim.Unexpected) || slices.ContainsFunc(f.Points, differs)
}
