package bench

import (
	"cmp"
	"context"
	"slices"

	"example.org/settle/bench/verdict"
	"example.org/settle/sim/input"
)

func termsOf(m *Model) tableTerms {
	terms := tableTerms{model: m.name, parameters: m.Parameters(), words: map[string][]string{}}
	for _, choice := range m.choices() {
		terms.words[choice] = m.Choices(choice)
	}
	// A user's own model may be held against the figures of a built-in one.
	if builtins := ModelNames(); slices.Contains(builtins, m.name) {
		terms.rivals = builtins
	}
	return terms
}

// assertTable lists a point for each row that claims a figure.
func (x *execution) assertTable(ctx context.Context, c Claim) ([]assertion, error) {
	sheet, err := input.ParseSheet(cmp.Or(c.TableFile, "table"), c.Table)
	if err != nil {
		return nil, err
	}
	table, err := readClaimTable(sheet, termsOf(c.Sweep.Model), c.Of)
	if err != nil {
		return nil, err
	}
	for _, warning := range table.warnings {
		x.warn(warning)
	}
	points, claims, err := tablePoints(ctx, sheet.File, table, c.Sweep, x.warn)
	if err != nil {
		return nil, err
	}
	c.Of = table.of
	subject := "the figure in " + sheet.File + ", to the digits printed"
	if slices.ContainsFunc(claims, func(claim verdict.Claim) bool { return claim.StdErr.Exists() }) {
		subject = "the figure in " + sheet.File + ", within its uncertainty"
	}
	a, err := x.assert(c, subject, points, claims)
	return []assertion{a}, err
}

// tablePoints returns the points of a table's rows, and the claim at each. Parameters of the sweep
// select among the rows where the table has their column, and else apply to every row.
func tablePoints(
	ctx context.Context, file string, table claimTable, sweep Sweep, warn func(string),
) ([]*point, []verdict.Claim, error) {
	axes, err := parseAxes(sweep.Params, sweep.Model)
	if err != nil {
		return nil, nil, err
	}
	var selecting, adding []axis
	noted := slices.Clone(table.noted)
	for _, a := range axes {
		if slices.Contains(table.parameters, a.name) {
			selecting = append(selecting, a)
		} else {
			adding = append(adding, a)
			noted = slices.DeleteFunc(noted, func(p provision) bool { return p.parameter == a.name })
		}
	}

	matcher := newMatcher(selecting)
	var points []*point
	var claims []verdict.Claim
	for _, row := range table.rows {
		row.settings.from, row.settings.unchecked = cmp.Or(row.settings.from, sweep.From), sweep.Unchecked
		all, err := rowPoints(ctx, sweep.Model, row.settings, adding, warn)
		if err != nil && row.blanks != nil {
			return nil, nil, row.blanks[0].otherwise
		} else if err != nil {
			return nil, nil, input.Errorf(file, row.line, "%w", err)
		}
		for _, p := range all {
			if err := checkProvisions(p.params, row.blanks, row.hinted, noted); err != nil {
				return nil, nil, err
			}
			if match, err := matcher.matches(ctx, p); err != nil {
				return nil, nil, input.Errorf(file, row.line, "%w", err)
			} else if match {
				points, claims = append(points, p), append(claims, row.claim)
			}
		}
		if len(points) > maxPoints {
			return nil, nil, errTooManyPoints
		}
	}
	if len(points) == 0 {
		return nil, nil, refuse("%s has no row that claims a figure at %s", file, sweep.title())
	}
	return points, claims, nil
}

func rowPoints(ctx context.Context, m *Model, row settings, adding []axis, warn func(string)) ([]*point, error) {
	combinations, err := combine(ctx, adding, combination{settings: row})
	if err != nil {
		return nil, err
	}
	return m.points(combinations, warn)
}
