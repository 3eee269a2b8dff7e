package study

import (
	"cmp"
	"slices"

	"example.org/settle/bench/internal/refusal"
	"example.org/settle/results"
)

// Trends says what to report of a sweep's series, besides their points.
type Trends struct {
	// Fit is the law of growth to fit Along a parameter: by default n if that varies, and else the last that does.
	Fit   results.Fit `toml:"fit" json:"fit,omitzero"`
	Along string      `toml:"along" json:"along,omitzero"`
	// Least and Greatest each name a parameter, along which to find where the quantity is so.
	Least    string `toml:"least" json:"least,omitzero"`
	Greatest string `toml:"greatest" json:"greatest,omitzero"`
	// Of is the quantity, the mean by default.
	Of results.Quantity `toml:"of" json:"of,omitzero"`
}

// HasTrends reports whether some sweep of a study asks for trends.
func HasTrends(s *Study) bool {
	return slices.ContainsFunc(s.Sweeps, func(sweep Sweep) bool { return sweep.Trends != Trends{} })
}

// ValidateTrends checks that the fields of a sweep's trends go together.
func ValidateTrends(s Sweep) error {
	switch t := s.Trends; {
	case t.Along != "" && t.Fit == "":
		return s.Place.Wrap("along", refusal.Errorf("along names the parameter that grows, so it needs a fit"))
	case t.Of != "" && t == Trends{Of: t.Of}:
		return s.Place.Wrap("of", refusal.Errorf("a sweep's quantity needs a fit, a least or a greatest to apply to"))
	}
	return cmp.Or(
		s.Place.Wrap("of", refusal.OneOf("the quantity", s.Trends.Of, Quantities()...)),
		s.Place.Wrap("fit", refusal.OneOf("the fit", s.Trends.Fit,
			results.BestFit, results.PowerLaw, results.Exponential, results.Logarithmic, results.NLogN)),
	)
}
