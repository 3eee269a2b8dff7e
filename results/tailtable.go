package results

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// TailTable returns a row for each point of a tail: P(time > T), where T is the parameter time.
func TailTable(points []Point) Table {
	if !slices.ContainsFunc(points, func(p Point) bool { return p.Comparison != nil }) {
		return pointTable(points, shown("survival", exactSurvivalCell))
	}
	t := pointTable(points, tailFields()...)
	for _, p := range points {
		if c := p.Comparison; c != nil {
			t.noteIf(c.Interval.Low.Exists(), "Interval: "+c.Interval.Description()+".")
			t.noteIf(p.Crowds != nil && p.Law == nil,
				"Splitting follows the slow runs that its trials meet. "+
					"A start or phase too rare to be met could make the chance far larger.")
		}
	}
	return t
}

func exactSurvivalCell(p Point) Cell {
	digits := max(1, min(exactDigits, -math.Log10(cmp.Or(p.Law, &Law{}).RelativeError)))
	return NumberCell(Mean.Of(p.Law)).withDigits(int(digits))
}

// tailFields returns the columns of TailTable that follow the parameters, where some point was simulated.
func tailFields() []field[Point] {
	of := func(cell func(*Comparison) Cell) func(Point) Cell {
		return func(p Point) Cell { return cellIf(p.Comparison != nil, cell(cmp.Or(p.Comparison, &Comparison{}))) }
	}
	const digits = 4
	rounded := func(n Number, c *Comparison) Cell {
		if c.StdErr.Sign() > 0 {
			return estimateCell(n.statistic(), c.StdErr)
		}
		return NumberCell(n.statistic()).withDigits(digits)
	}
	return []field[Point]{
		setting("trials", of(func(c *Comparison) Cell { return CountCell(c.Trials) })),
		shown("survival", of(func(c *Comparison) Cell { return rounded(c.Mean, c) })),
		shown("ci_low", of(func(c *Comparison) Cell { return rounded(c.Interval.Low, c) })),
		shown("ci_high", of(func(c *Comparison) Cell { return rounded(c.Interval.High, c) })),
		shown("exact_survival", func(p Point) Cell { return exactSurvivalCell(p).withDigits(defaultDigits) }),
		shown("verdict", of(func(c *Comparison) Cell { return TextCell(string(c.Verdict)) })),
		shown("method", func(p Point) Cell {
			return cellIf(p.Comparison != nil, TextCell(map[bool]string{true: "splitting", false: "plain"}[p.Crowds != nil]))
		}),
		detail("stderr", of(func(c *Comparison) Cell { return rounded(c.StdErr, c) })),
		detail("warnings", of(func(c *Comparison) Cell { return TextCell(strings.Join(c.Warnings, "; ")) })),
	}
}
