package judge

import (
	"cmp"
	"fmt"
	"strings"

	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/sweep"
	"example.org/settle/bench/internal/verdict"
	"example.org/settle/results"
	"example.org/settle/results/fit"
)

// Trends returns the fits and the extremes that a study's sweeps ask for, one for each series.
func Trends(l *listing.Listing, records []results.Point) (all []results.Trend) {
	for i, asked := range l.Trends {
		points, found := l.Points(l.Sweeps[i]), listing.Pick(records, l.Sweeps[i])
		of := cmp.Or(asked.Of, results.Mean)
		for _, question := range [][2]string{{"fit", asked.Along}, {"least", asked.Least}, {"greatest", asked.Greatest}} {
			kind, along := question[0], question[1]
			if along == "" {
				continue
			}
			for _, series := range sweep.SeriesAlong(along, points) {
				t := results.Trend{Series: seriesName(points[series.Members[0]], series), Kind: kind, Of: of, Along: along}
				if members := listing.Pick(found, series.Members); kind == "fit" {
					fitSeries(&t, asked.Fit, members)
				} else {
					findExtreme(&t, members)
				}
				all = append(all, t)
			}
		}
	}
	return all
}

// seriesName names a series as a command line would, without the settings that are at their usual values.
func seriesName(member *model.Point, s sweep.Series) string {
	usual := func(p model.Parameter, v results.Param) bool { return v.Value == p.Usual }
	return results.Point{Model: s.Model, Params: member.Without(s.Params, usual)}.String()
}

// quantityName names what a trend is of, to follow "the".
func quantityName(of results.Quantity, p results.Point) string {
	switch {
	case p.Tail && of == results.Mean:
		return "chance of taking longer"
	case p.Observes():
		return fmt.Sprintf("%s of %s", of, p.Quantity)
	}
	return string(of)
}

// lawFormats writes each law, given its rate and its variable.
var lawFormats = map[results.Fit]string{
	results.PowerLaw: "%[2]s^(%[1]s)", results.Exponential: "e^((%s) %s)",
	results.Logarithmic: "(%s) ln %s", results.NLogN: "(%s) %s ln %[2]s",
}

var lawNames = map[results.Fit]string{
	results.PowerLaw: "a power", results.Exponential: "an exponential",
	results.Logarithmic: "a logarithm", results.NLogN: "n log n",
}

func fitSeries(t *results.Trend, form results.Fit, points []results.Point) {
	what := quantityName(t.Of, points[0])
	var observations []fit.Observation
	for _, p := range points {
		var mean, stderr results.Number
		if c := p.Comparison; c != nil && c.Unfinished == 0 && t.Of == results.Mean {
			mean, stderr = c.Mean, c.StdErr
		}
		if o, found := fit.Observe(p.Params.Number(t.Along).Float64(), t.Of.Of(p.Law), mean, stderr); found {
			observations = append(observations, o)
		}
	}
	f := fit.Of(form, observations)
	if f == nil {
		t.Finding = fmt.Sprintf("no fit, which needs %d finite values of the %s above 0.", fit.MinPoints, what)
		return
	}
	var rivals []string
	for _, rival := range f.Rivals {
		rivals = append(rivals, lawNames[rival])
	}
	switch t.Law = f.Form; {
	case f.Unsuited:
		t.Finding = fmt.Sprintf("%s does not suit the %s; %s suits it far better.", lawNames[f.Form], what, rivals[0])
	case !f.HasInterval():
		t.Finding = fmt.Sprintf("these points cannot tell how the %s grows: that takes %d values of %s, over a factor of %d.",
			what, fit.MinIntervalPoints, t.Along, fit.MinSpan)
	default:
		t.Value, t.Low, t.High = results.Float(f.Rate), results.Float(f.Rate-f.Margin), results.Float(f.Rate+f.Margin)
		rate, margin := f.Rounded()
		t.Finding = fmt.Sprintf("the %s goes as %s, fitted for %s from %.15g to %.15g (%s).", what,
			fmt.Sprintf(lawFormats[f.Form], fmt.Sprintf("%v ± %v", rate, margin), t.Along), t.Along, f.From, f.To, fit.Method)
		if rivals != nil {
			t.Finding += fmt.Sprintf(" The points do not rule out %s.", strings.Join(rivals, " or "))
		}
	}
	if missing := len(points) - len(observations); missing > 0 {
		t.Finding += fmt.Sprintf(" It leaves out %d of %d points, which have no finite value above 0.", missing, len(points))
	}
}

func findExtreme(t *results.Trend, points []results.Point) {
	what := quantityName(t.Of, points[0])
	e := verdict.FindExtreme(points, t.Of, t.Kind == "greatest", verdict.DefaultLevel)
	if e.Best < 0 {
		t.Finding = fmt.Sprintf("the %s is known at no value of %s.", what, t.Along)
		return
	}
	t.At, t.Value, t.Tied = points[e.Best].Params.Get(t.Along), e.Value, listValues(points, t.Along, e.Tied)
	t.Finding = fmt.Sprintf("of the %d values of %s given, the %s is %s at %[2]s=%[5]s, where it is %s.",
		len(points), t.Along, what, t.Kind, t.At, e.Value.Text(6))
	confidence := fmt.Sprintf(" At %g%% confidence ", 100-100*verdict.DefaultLevel)
	switch {
	case e.Simulated && len(e.Tied) > 1:
		t.Finding = strings.Replace(t.Finding, "given, the ", "given, the simulated ", 1) + confidence +
			fmt.Sprintf("the true %s could be at any of %s=%s.", t.Kind, t.Along, t.Tied)
	case e.Simulated:
		t.Finding += confidence + "the trials tell it from the others."
	case len(e.Tied) > 1:
		t.Finding += fmt.Sprintf(" Within the solver's error it is the same at %s=%s.", t.Along, t.Tied)
	}
	if points[0].Params.Number(t.Along).Exists() && (e.Best == 0 || e.Best == len(points)-1) {
		t.Finding += " That is an end of the range."
	}
	if e.Unknown != nil {
		t.Finding += fmt.Sprintf(" It is not known at %s=%s.", t.Along, listValues(points, t.Along, e.Unknown))
	}
}

// listValues lists a parameter's values at some points, with low..high for four or more numbers in a row.
func listValues(points []results.Point, name string, indexes []int) string {
	var parts []string
	for len(indexes) > 0 {
		run := 1
		for run < len(indexes) && indexes[run] == indexes[0]+run {
			run++
		}
		first := points[indexes[0]].Params
		if run < 4 || !first.Number(name).Exists() {
			parts, run = append(parts, first.Get(name)), 1
		} else {
			parts = append(parts, first.Get(name)+".."+points[indexes[run-1]].Params.Get(name))
		}
		indexes = indexes[run:]
	}
	return strings.Join(parts, ",")
}
