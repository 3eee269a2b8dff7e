package bench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.org/settle/results"
	rulefile "example.org/settle/sim/protocol"
)

// assertStated tests each closed form of a rule file on those of the sweep's points that it speaks
// of. Where the sweep names no start, daemon or measure, a closed form is tested with its own.
func (x *execution) assertStated(ctx context.Context, sweep Sweep) ([]assertion, error) {
	asked, err := sweep.combinations(ctx)
	if err != nil {
		return nil, err
	}
	rules, isProtocol := sweep.Model.family.(protocol)
	if !isProtocol || len(rules.Claims) == 0 {
		return nil, refuse("%s states no closed form of its own; give a --formula or a --table to check", sweep.Model.name)
	}
	var assertions []assertion
	var scopes []string
	var failures []error
	for _, stated := range rules.Claims {
		scopes = append(scopes, strings.TrimSuffix(fmt.Sprintf("%s: start=%s daemon=%s measure=%s where %s",
			stated.Name, stated.Start, stated.Daemon, stated.Measure, stated.When), " where "))
		points, err := x.statedPoints(sweep, rules, stated, asked)
		if err != nil {
			failures = append(failures, err)
		}
		if len(points) == 0 {
			continue
		}
		claim := Claim{Sweep: sweep, Formula: stated.Formula, Of: results.Quantity(stated.Of), Relation: Relation(stated.Relation)}
		a, err := x.assertFormula(ctx, claim, points)
		if err != nil {
			return nil, fmt.Errorf("claim %q: %w", stated.Name, err)
		}
		a.label = stated.Name
		assertions = append(assertions, a)
	}
	switch {
	case len(failures) == len(rules.Claims):
		return nil, failures[0]
	case len(assertions) == 0:
		return nil, refuse("no closed form of %s speaks of these points; give a --formula or a --table. It states\n  %s",
			sweep.Model.name, strings.Join(scopes, "\n  "))
	}
	return assertions, nil
}

func (x *execution) statedPoints(sweep Sweep, rules protocol, stated rulefile.Claim, asked []combination) ([]*point, error) {
	own := map[string]string{"daemon": string(stated.Daemon), "measure": string(stated.Measure)}
	if sweep.From == "" {
		own["start"] = stated.Start
	}
	combinations := slices.Clone(asked)
	for i, c := range combinations {
		for name, word := range own {
			combinations[i].settings = combinations[i].withChoice(name, cmp.Or(c.choices[name], word))
		}
	}
	all, err := sweep.Model.points(combinations, x.aside(sweep))
	var points []*point
	for _, p := range all {
		if applies, err := rules.Applies(stated, p.subject.(*ringPoint).request); err != nil {
			return nil, refused(err)
		} else if applies {
			points = append(points, p)
		}
	}
	return points, err
}
