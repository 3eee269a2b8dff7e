package draw

import (
	"errors"
	"slices"

	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/study"
	"example.org/settle/plots"
	"example.org/settle/results"
	"example.org/settle/sim"
)

// CheckKeys refuses a key of a figure that would have no effect on it.
func CheckKeys(l *listing.Listing) error {
	records := l.Records()
	for _, f := range l.Figures {
		if err := checkKeys(f, listing.Pick(records, f.Tasks), l.Study.Style); err != nil {
			return err
		}
	}
	return nil
}

func checkKeys(f listing.Figure, points []results.Point, style results.Style) error {
	const traceOnly = "%s means nothing for a spacetime or graph figure, which shows one trial of its model and params"
	switch {
	case f.Trial != nil && len(f.Sweeps) > 0:
		return f.Place.Wrap("sweep", refusal.Errorf(traceOnly, "sweep"))
	case f.Trial != nil && f.Only != "":
		return f.Place.Wrap("only", refusal.Errorf(traceOnly, "only"))
	case f.Trial != nil && len(f.Formulas) > 0:
		return f.Place.Wrap("curve", refusal.Errorf(traceOnly, "curve"))
	case f.Trial != nil && len(f.Styles) > 0:
		return f.Place.Wrap("series", refusal.Errorf(traceOnly, "series"))
	case f.Trial != nil && len(f.Parts) > 0:
		return f.Place.Wrap("panel", refusal.Errorf(traceOnly, "panel"))
	case f.Trial != nil && len(f.Shown) > 0:
		return f.Place.Wrap("y", refusal.Errorf(traceOnly, "a list for y or of"))
	case f.Trial == nil && f.Place.Table != nil && f.Place.Table.Get("max_steps") != nil:
		return f.Place.Wrap("max_steps",
			refusal.Errorf("max_steps caps the trial of a spacetime or graph figure; for any other, give it to the sweep"))
	}
	for _, c := range f.Formulas {
		if err := plots.CheckLabel("label", c.Label); err != nil {
			return c.Place.WrapField(err)
		}
	}
	for _, s := range f.Styles {
		if err := plots.CheckLabel("label", s.Label); err != nil {
			return s.Place.WrapField(err)
		}
	}
	for _, p := range f.Parts {
		if err := plots.CheckLabel("title", p.Title); err != nil {
			return p.Place.WrapField(err)
		}
	}
	figure := f.Figure.Figure
	figure.Points = points
	if err := plots.CheckDescription(figure, style); err != nil {
		return f.Place.WrapField(err)
	}
	if i := plots.UnusedStyle(figure) - (len(f.Series) - len(f.Styles)); i >= 0 {
		return f.Styles[i].Place.Wrap("", refusal.Errorf(
			"this entry of series fits no series of the figure, or only those that an earlier entry has taken"))
	}
	return nil
}

// CheckData comes between solving and the first trial. It refuses a figure that would lack some of its points.
func CheckData(l *listing.Listing, records []results.Point, e Extras) error {
	records = withStandIns(l, records)
	for i, f := range l.Figures {
		figure := e.figure(l, i, records)
		err := plots.CheckData(figure)
		if figure.Trace != nil { // the names in a trace, which the font must have, are known only now
			_, err = plots.Draw(figure, l.Study.Style)
		}
		if field, found := errors.AsType[*results.FieldError](err); found && field.Key == "y" &&
			f.Place.Table.Get("y") == nil {
			field.Key = "of" // a list of quantities stands for one of formulas
		}
		if err != nil {
			return f.Place.WrapField(err)
		}
	}
	return nil
}

// withStandIns gives each task that will be simulated a tally that stands in for its own.
func withStandIns(l *listing.Listing, records []results.Point) []results.Point {
	standIn := new(sim.Tally)
	standIn.Add(1, 1)
	records = slices.Clone(records)
	for i, t := range l.Tasks {
		if t.Simulate == listing.Always {
			records[i].Tally = standIn
		}
	}
	return records
}

// Outline returns the report that a study will make, with the names of its parts alone.
func Outline(l *listing.Listing) results.Report {
	records := withStandIns(l, l.Records())
	report := results.Report{Inputs: Inputs(l.Study), Points: listing.Pick(records, slices.Concat(l.Sweeps...))}
	for _, f := range l.Study.Figures {
		report.Figures = append(report.Figures, f.Figure)
	}
	if len(report.Figures) == 0 {
		report.Figures = usualFigures(l, records)
	}
	for _, t := range l.Study.Tables {
		report.Tables = append(report.Tables, results.Table{Name: t.Name})
	}
	if study.HasTrends(l.Study) {
		report.Tables = append(report.Tables, results.Table{Name: results.TrendTableName})
	}
	for _, c := range l.Study.Claims {
		report.Claims = append(report.Claims, results.Claim{Name: c.Name})
	}
	return report
}

// Inputs returns the text of each table that a study read.
func Inputs(s *study.Study) (texts []string) {
	for _, c := range s.Claims {
		if c.Table != "" {
			texts = append(texts, c.Table)
		}
	}
	return texts
}
