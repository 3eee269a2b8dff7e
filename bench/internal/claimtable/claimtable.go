// Package claimtable reads a table of claimed figures, as papers and scripts print them, into points and claims.
package claimtable

import (
	"cmp"
	"context"
	"slices"

	"example.org/settle/bench/internal/catalog"
	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/sweep"
	"example.org/settle/bench/internal/verdict"
	"example.org/settle/results"
	"example.org/settle/sim/input"
)

// Figures is what a table claims.
type Figures struct {
	File     string
	Of       results.Quantity // "" where neither the header nor the claim names it
	Points   []*model.Point
	Claims   []verdict.Claim // at each point
	Warnings []string
}

// Read returns the points of a claim's table, and the figure at each. Parameters of the claim's
// sweep select among the rows where the table has their column, and else apply to every row.
func Read(ctx context.Context, c study.Claim) (f Figures, err error) {
	m, params := study.Asked(c.Sweep)
	sheet, err := input.ParseSheet(cmp.Or(c.TableFile, "table"), c.Table)
	if err != nil {
		return f, err
	}
	table, err := readClaimTable(sheet, termsOf(m.Describe()), c.Of)
	if err != nil {
		return f, err
	}
	axes, err := sweep.Parse(params, m)
	if err != nil {
		return f, err
	}
	var selecting, adding []sweep.Axis
	for _, a := range axes {
		if slices.Contains(table.parameters, a.Name) {
			selecting = append(selecting, a)
		} else {
			adding = append(adding, a)
			table.noted = slices.DeleteFunc(table.noted, func(p provision) bool { return p.parameter == a.Name })
		}
	}

	f = Figures{File: sheet.File, Of: table.of, Warnings: table.warnings}
	filter, graphs := sweep.NewFilter(selecting), study.Settings(c.Sweep).Graphs
	for _, row := range table.rows {
		row.settings.From, row.settings.Unchecked = cmp.Or(row.settings.From, c.Sweep.From), c.Sweep.Unchecked
		row.settings.Graphs = graphs
		points, err := f.pointsOf(ctx, m, row, adding)
		if err != nil {
			return f, err
		}
		for _, p := range points {
			if err := checkProvisions(p.Implied, row.blanks, row.hinted, table.noted); err != nil {
				return f, err
			}
			if keep, err := filter.Keeps(ctx, p); err != nil {
				return f, input.Errorf(f.File, row.line, "%w", err)
			} else if keep {
				f.Points, f.Claims = append(f.Points, p), append(f.Claims, row.claim)
			}
		}
		if len(f.Points) > sweep.MaxPoints {
			return f, sweep.ErrTooManyPoints
		}
	}
	if len(f.Points) == 0 {
		return f, refusal.Errorf("%s has no row that claims a figure at %s", f.File, study.Title(c.Sweep))
	}
	return f, nil
}

// pointsOf returns the points of one row. If it has none and has an empty cell, that cell is at fault.
func (f *Figures) pointsOf(ctx context.Context, m model.Model, row claimRow, adding []sweep.Axis) (points []*model.Point, err error) {
	combinations, err := sweep.Combine(ctx, adding, row.settings)
	note := ""
	if err == nil {
		points, note, err = sweep.PointsOf(m, combinations)
	}
	switch {
	case err != nil && row.blanks != nil:
		return nil, row.blanks[0].otherwise
	case err != nil:
		return nil, input.Errorf(f.File, row.line, "%w", err)
	case note != "":
		f.Warnings = append(f.Warnings, note)
	}
	return points, nil
}

func termsOf(about model.Description) tableTerms {
	terms := tableTerms{model: about.Name, parameters: about.Names(), words: map[string][]string{}}
	for _, p := range about.Parameters {
		if p.Words != nil {
			terms.words[p.Name] = p.Words
		}
	}
	// A user's own model may be held against the figures of a built-in one.
	if builtins := catalog.Names(); slices.Contains(builtins, about.Name) {
		terms.rivals = builtins
	}
	return terms
}
