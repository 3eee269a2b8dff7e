package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"example.org/settle/results"
	"example.org/settle/results/store"
	"example.org/settle/sim"
)

// Report makes the findings, figures and tables of the folder Out again from what is stored
// there, and neither simulates nor solves. It reports on the folder's latest request, or on another
// study, if that is not nil, whose points are stored. The fields of style that are not zero replace the study's.
func (r Runner) Report(ctx context.Context, other *Study, style results.Style) (Findings, error) {
	r.Shard = store.Shard{}
	folder, err := openFolder(r.Out)
	if err != nil {
		return Findings{}, err
	}
	plan, err := folder.Latest()
	if err != nil {
		return Findings{}, err
	}
	study := new(Study)
	if err := json.Unmarshal(plan.Request, study); err != nil {
		return Findings{}, fmt.Errorf("cannot read the request that %s holds: %s", r.Out, err.Error())
	}
	if other != nil {
		study = study.replacedBy(*other)
	}
	study.Style = restyled(study.Style, style)
	x := r.execution(study)
	x.store, x.recall, x.plan = folder, true, plan
	findings, err := x.conduct(ctx)
	if err != nil && !IsRefusal(err) {
		// Only the stored plan knows how the run was split.
		if _, missing := folder.Tallies(plan); is[*store.IncompleteError](missing) {
			return findings, x.whyIncomplete(missing)
		}
	}
	return findings, err
}

// replacedBy returns another study with what the command line had given this one.
func (s *Study) replacedBy(other Study) *Study {
	other.Sweeps, other.Claims = slices.Clone(other.Sweeps), slices.Clone(other.Claims)
	other.Seed, other.Command = s.Seed, s.Command
	if s.Overrides != nil {
		other.Override(*s.Overrides)
	}
	return &other
}

func restyled(s, with results.Style) results.Style {
	return results.Style{
		Columns: cmp.Or(with.Columns, s.Columns), ColumnWidth: cmp.Or(with.ColumnWidth, s.ColumnWidth), TextWidth: cmp.Or(with.TextWidth, s.TextWidth),
		Font: cmp.Or(with.Font, s.Font), FontSize: cmp.Or(with.FontSize, s.FontSize), FallbackFont: cmp.Or(with.FallbackFont, s.FallbackFont),
		Palette: cmp.Or(with.Palette, s.Palette),
	}
}

// whyIncomplete adds to an error that the missing trials may be there under another version of an engine.
func (x *execution) whyIncomplete(err error) error {
	for _, t := range x.tasks {
		for _, engine := range []sim.Engine{t.engine, x.engine(t)} {
			if other := x.store.OtherEngine(t.model.name, engine); other != "" {
				return fmt.Errorf("%w. %s, so run every shard with one release", err, other)
			}
		}
	}
	return err
}
