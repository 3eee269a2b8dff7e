package results

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	exactDigits = 12

	lowerBoundNote = "With unfinished trials the mean is only a lower bound."
)

// RunTable returns the table of `settle run`: a row for each point. Where trials
// are unfinished, CSV and JSON leave the mean and its error empty, and give the
// lower bound as mean_at_least.
func RunTable(points []Point) Table {
	t := withLongest(points, runFields(points))
	t.noteSampling(points, true)
	return t
}

// withLongest returns the table of some fields, and of the longest runs if any were looked for.
func withLongest(points []Point, fields []field[Point]) (t Table) {
	defer func() { t.noteQuantities(points) }()
	fields = append(quantityField(points), fields...)
	if !slices.ContainsFunc(points, func(p Point) bool { return p.Search != nil }) {
		return pointTable(points, fields...)
	}
	t = pointTable(points, append(fields, longestField())...)
	t.Notes = append(t.Notes, longestNote)
	return t
}

// quantityField returns a column that says what each row measures, or none if all measure the same.
func quantityField(points []Point) []field[Point] {
	if !MixesQuantities(points) {
		return nil
	}
	return []field[Point]{shown("quantity", func(p Point) Cell { return TextCell(p.Measured()) })}
}

// noteQuantities names the expression that all the points observe, and says what the mean of a tail is.
func (t *Table) noteQuantities(points []Point) {
	mixed := MixesQuantities(points)
	hasMean := slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Name == "mean" || c.Name == "exact_mean" })
	for _, p := range points {
		t.noteIf(p.Observes() && !mixed, "The figures are of "+p.Quantity+".")
		t.noteIf(p.Tail && hasMean, "The mean of a tail is its survival: the chance of taking longer than the row's time.")
	}
}

// noteSampling adds the notes that explain the points' confidence intervals and lower bounds.
func (t *Table) noteSampling(points []Point, intervals bool) {
	for _, p := range points {
		if c := p.Comparison; c != nil {
			t.noteIf(intervals && c.Unfinished == 0 && c.Interval.Low.Exists(),
				"Interval of the mean: "+c.Interval.Description()+".")
			t.noteIf(c.Unfinished > 0, lowerBoundNote)
		}
	}
}

// runFields returns the columns of RunTable that follow the parameters.
func runFields(points []Point) []field[Point] {
	of := func(cell func(*Comparison) Cell) func(Point) Cell {
		return func(p Point) Cell {
			if p.Comparison == nil {
				return Cell{}
			}
			return cell(p.Comparison)
		}
	}
	whole := func(cell func(*Comparison) Cell) func(Point) Cell {
		return of(func(c *Comparison) Cell { return cellIf(c.Unfinished == 0, cell(c)) })
	}
	deadlocked := shown("deadlocked", of(func(c *Comparison) Cell { return CountCell(c.Deadlocked) }))
	deadlocked.Detail = !slices.ContainsFunc(points, func(p Point) bool {
		return p.Comparison != nil && p.Comparison.Deadlocked > 0
	})
	return []field[Point]{
		setting("trials", of(func(c *Comparison) Cell { return CountCell(c.Trials) })),
		setting("unfinished", of(func(c *Comparison) Cell { return CountCell(c.Unfinished) })),
		deadlocked,
		shown("mean", of(func(c *Comparison) Cell { return meanCell(c.Mean, c.StdErr, c.Unfinished > 0) })),
		shown("stderr", whole(func(c *Comparison) Cell { return estimateCell(c.StdErr, c.StdErr) })),
		shown("ci_low", whole(func(c *Comparison) Cell { return estimateCell(c.Interval.Low.statistic(), c.StdErr) })),
		shown("ci_high", whole(func(c *Comparison) Cell {
			return estimateCell(c.Interval.High.statistic(), c.StdErr)
		})),
		shown("median", of(func(c *Comparison) Cell { return NumberCell(c.Median) })),
		shown("p99", of(func(c *Comparison) Cell { return NumberCell(c.P99) })),
		shown("max", of(func(c *Comparison) Cell { return NumberCell(c.Max) })),
		shown("exact_mean", exactMeanCell),
		shown("z", of(func(c *Comparison) Cell { return estimateCell(c.Z.statistic(), Float(0.1)) })),
		shown("verdict", of(func(c *Comparison) Cell { return TextCell(string(c.Verdict)) })),
		shown("detectable", of(func(c *Comparison) Cell {
			return NumberCell(c.Detectable.statistic()).as(percentKind)
		})),
		detail("mean_at_least", of(func(c *Comparison) Cell { return cellIf(c.Unfinished > 0, NumberCell(c.Mean)) })),
		detail("mean_p", of(func(c *Comparison) Cell { return NumberCell(c.MeanP.statistic()).withDigits(2) })),
		detail("distribution_p", of(func(c *Comparison) Cell {
			return NumberCell(c.DistributionP.statistic()).withDigits(2)
		})),
		detail("warnings", of(func(c *Comparison) Cell { return TextCell(strings.Join(c.Warnings, "; ")) })),
	}
}

// exactMeanCell gives the exact mean the digits of the simulated one, to be read beside it.
func exactMeanCell(p Point) Cell {
	if c := p.Comparison; c != nil && c.Unfinished == 0 {
		return estimateCell(Mean.Of(p.Law), c.StdErr)
	}
	return NumberCell(Mean.Of(p.Law))
}

// meanCell holds a simulated mean, marked as a lower bound if some trials are unfinished.
func meanCell(mean, stderr Number, lowerBound bool) Cell {
	if lowerBound {
		return estimateCell(mean, stderr).as(atLeastKind).withDigits(3)
	}
	return estimateCell(mean, stderr)
}

func cellIf(condition bool, cell Cell) Cell {
	if condition {
		return cell
	}
	return Cell{}
}

// ExactTable returns the table of `settle exact`: a row for each point. People
// see twelve digits, or as many as the solver proved.
func ExactTable(points []Point) Table { return withLongest(points, exactFields()) }

// exactFields returns the columns of ExactTable that follow the parameters.
func exactFields() []field[Point] {
	law := func(p Point) *Law { return cmp.Or(p.Law, &Law{}) }
	proved := func(q Quantity) field[Point] {
		return shown(string(q), func(p Point) Cell {
			digits := max(1, min(exactDigits, -math.Log10(law(p).RelativeError)))
			return NumberCell(q.Of(p.Law)).withDigits(int(digits))
		})
	}
	return []field[Point]{
		proved(Mean),
		proved(Variance),
		shown("fraction", func(p Point) Cell { return cellOf(fractionKind, law(p).Fraction) }),
		proved(MaxMean),
		shown(string(WorstCase), func(p Point) Cell { return NumberCell(law(p).WorstCase).withDigits(maxDigits) }),
		detail("relative_error", func(p Point) Cell {
			return cellIf(p.Law != nil, NumberCell(Float(law(p).RelativeError)).withDigits(2))
		}),
	}
}

// DistributionTable lists P(time = t) for each point, as far as its law holds it.
func DistributionTable(points []Point) Table {
	type row struct {
		Point
		time int
	}
	var rows []row
	for _, p := range points {
		for time := range cmp.Or(p.Law, &Law{}).PMF {
			rows = append(rows, row{p, time})
		}
	}
	return pointTable(rows,
		shown("time", func(r row) Cell { return CountCell(uint64(r.time)) }),
		shown("probability", func(r row) Cell { return NumberCell(Float(r.Law.PMF[r.time])).withDigits(exactDigits) }),
	)
}
