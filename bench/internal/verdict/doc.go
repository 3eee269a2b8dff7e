// Package verdict says whether trials or exact values bear out a law or a claim.
//
// [Compare] holds the tallies of a sweep against their exact laws. [Check] holds
// points against claimed values, [Order] against each other, and [Asymptote] a sweep
// against a limit. Each takes a whole family of tests at once, and keeps the chance of any
// false alarm in it under the given level. docs/calibration.md gives the methods and
// their calibration.
package verdict

const (
	// DefaultLevel is the usual bound on the chance of a false alarm in a family of tests.
	DefaultLevel = 0.001
	// Confidence is the level of the interval of a mean.
	Confidence = 0.95

	// coarsest is the largest relative error that a run may miss and still agree.
	coarsest = 0.5
)
