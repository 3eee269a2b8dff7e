package listing

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"example.org/settle/bench/internal/claimtable"
	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/sweep"
	"example.org/settle/bench/internal/verdict"
	"example.org/settle/exact"
	"example.org/settle/results"
)

// Claim is a claim with its points listed. Just one of its lists is not empty.
type Claim struct {
	study.Claim
	Values   []Values       // of a formula, a table, or each closed form of a rule file
	Pairs    [][2]int       // of a claim with Than or Rival: a task, and one that it is compared with
	Settling []int          // of the property "settles"
	Verified []*model.Point // of any other property

	Part   results.Part   // of the verifications, which decides the property
	Stated model.Property // the property, if it is the rule file's own
}

// Values is a claimed value for each of some tasks.
type Values struct {
	Subject   string // what is claimed: a formula, or where the figures are
	Statement string // all that is claimed, where the rest would not say it
	Label     string // the name of a closed form
	Of        results.Quantity
	Relation  study.Relation
	Along     string // the parameter that grows, in an asymptote or an order
	IsOrder   bool   // only the order of growth is claimed
	Tasks     []int
	Claims    []verdict.Claim // the claimed value for each task
}

func (l *Listing) claim(ctx context.Context, c study.Claim) (listed Claim, err error) {
	listed.Claim = c
	if err := study.ValidateClaim(c); err != nil {
		return listed, err
	}
	if listed.Part, listed.Stated, err = findProperty(c); err != nil {
		return listed, c.Place.Wrap("property", err)
	}
	switch {
	case c.Table != "":
		listed.Values, err = l.tableValues(ctx, c)
		if c.TableFile == study.InlineTable {
			return listed, c.Place.Wrap("rows", err)
		}
		return listed, c.Place.Wrap("table", err)
	case c.Formula+c.Order+c.Than == "" && c.Rival == nil && c.Property == "":
		listed.Values, err = l.closedForms(ctx, c.Sweep)
		return listed, c.Place.Wrap("", err)
	}
	points, err := l.points(ctx, c.Sweep)
	switch {
	case err != nil:
		return listed, c.Sweep.Place.Wrap("params", err)
	case c.Quantile != 0:
		listed.Values, err = l.quantileValues(ctx, c, points)
		return listed, c.Place.Wrap("formula", err)
	case c.Formula != "":
		values, err := l.formulaValues(ctx, c, points)
		listed.Values = []Values{values}
		return listed, c.Place.Wrap("formula", err)
	case c.Order != "":
		c.Formula = c.Order
		values, err := l.formulaValues(ctx, c, points)
		listed.Values = []Values{values}
		return listed, c.Place.Wrap("order", err)
	case c.Rival != nil:
		listed.Pairs, err = l.rivalPairs(ctx, c, points)
		return listed, c.Place.Wrap("than", err)
	case c.Than != "":
		listed.Pairs, err = l.pairs(ctx, c, points)
		return listed, c.Place.Wrap("than", err)
	case c.Property == study.Settles:
		listed.Settling = l.addEvidence(points, c.Sweep, results.Mean)
		return listed, nil
	}
	listed.Verified = points
	return listed, c.Place.Wrap("property", verifiable(points))
}

// findProperty looks a claim's property up, among those of any protocol and those that its model states.
func findProperty(c study.Claim) (part results.Part, stated model.Property, err error) {
	if c.Property == "" || c.Sweep.Model == nil {
		return part, stated, nil
	}
	names := append(slices.Sorted(maps.Keys(study.Parts)), study.Settles)
	for _, p := range study.Definition(c.Sweep.Model).Describe().Properties {
		switch {
		case p.Name != string(c.Property):
			names = append(names, study.Property(p.Name))
		case slices.Contains(names, c.Property):
			return part, stated, refusal.Errorf("%q names both a property of any protocol and one in the rule file; "+
				"rename that one", p.Name)
		default:
			return p.Part, p, nil
		}
	}
	return study.Parts[c.Property], stated, refusal.OneOf("the property", c.Property, names...)
}

func verifiable(points []*model.Point) error {
	for _, p := range points {
		if p.Network == nil {
			return refusal.Errorf("%s is not a protocol, so it has no configurations to verify; "+
				"Runner.Solve gives its law", p.Name())
		}
		if _, err := p.Bind(); err != nil {
			return err
		}
	}
	return nil
}

// addEvidence adds points of which a claim needs one quantity: exactly if it can be, and else by simulation.
func (l *Listing) addEvidence(points []*model.Point, s study.Sweep, of results.Quantity) []int {
	if of == results.WorstCase && s.MaxStates > exact.DefaultMaxStates {
		return l.add(points, s, ToWorst, CannotHelp)
	}
	if of == results.MaxMean || of == results.WorstCase {
		return l.add(points, s, ToBound, CannotHelp)
	}
	return l.add(points, s, ToCheck, UnlessSolved)
}

func (l *Listing) values(c study.Claim, subject string, points []*model.Point, claims []verdict.Claim) (v Values, err error) {
	v = Values{Subject: subject, Of: cmp.Or(c.Of, results.Mean), Relation: c.Relation, Claims: claims, IsOrder: c.Order != ""}
	if v.Tasks = l.addEvidence(points, c.Sweep, v.Of); c.Relation == study.Asymptotic || v.IsOrder {
		v.Along, err = sweep.Growing(points, c.Along)
	} else if v.Of == results.WorstCase {
		err = l.search(v.Tasks, UnlessSolved)
	}
	return v, err
}

func (l *Listing) formulaValues(ctx context.Context, c study.Claim, points []*model.Point) (Values, error) {
	values, err := sweep.Evaluate(ctx, c.Formula, points)
	if err != nil {
		return Values{}, err
	}
	claims := make([]verdict.Claim, len(points))
	for i, value := range values {
		claims[i] = verdict.Claim{Value: results.BigFloat(value.Float), Fraction: value.Exact}
	}
	return l.values(c, strings.Join(strings.Fields(c.Formula), " "), points, claims)
}

func (l *Listing) tableValues(ctx context.Context, c study.Claim) ([]Values, error) {
	figures, err := claimtable.Read(ctx, c)
	if err != nil {
		return nil, err
	}
	c.Of, l.Warnings = figures.Of, append(l.Warnings, figures.Warnings...)
	subject := "the figure in " + figures.File + ", to the digits printed"
	if slices.ContainsFunc(figures.Claims, func(claim verdict.Claim) bool { return claim.StdErr.Exists() }) {
		subject = "the figure in " + figures.File + ", within its uncertainty"
	}
	values, err := l.values(c, subject, figures.Points, figures.Claims)
	return []Values{values}, err
}

// pairs matches each point with those that the claim's Than compares it with.
func (l *Listing) pairs(ctx context.Context, c study.Claim, points []*model.Point) (pairs [][2]int, err error) {
	for i, task := range l.addEvidence(points, c.Sweep, c.Of) {
		rivals, note, err := sweep.Points(ctx, points[i].Model, c.Than, points[i].Settings)
		if err != nil {
			return nil, err
		}
		l.skipped(c.Sweep, note)
		for _, rival := range l.addEvidence(rivals, c.Sweep, c.Of) {
			pairs = append(pairs, [2]int{task, rival})
		}
		if len(pairs) > sweep.MaxPoints {
			return nil, sweep.ErrTooManyPoints
		}
	}
	return pairs, nil
}

// closedForms lists each closed form of a model on those of the sweep's points that it speaks of.
func (l *Listing) closedForms(ctx context.Context, s study.Sweep) (all []Values, err error) {
	m, params := study.Asked(s)
	asked, err := sweep.Combinations(ctx, m, params, study.Settings(s))
	if err != nil {
		return nil, err
	}
	forms := m.Describe().ClosedForms
	if len(forms) == 0 {
		return nil, refusal.Errorf("%s states no closed form of its own; give a Claim.Formula or a Claim.Table to check",
			s.Model.Name())
	}
	var scopes []string
	var failures []error
	for _, form := range forms {
		scopes = append(scopes, form.Name+": "+form.Scope)
		points, err := l.pointsOfForm(s, form, slices.Clone(asked))
		if err != nil {
			failures = append(failures, err)
		}
		if len(points) == 0 {
			continue
		}
		claim := study.Claim{Sweep: s, Formula: form.Formula, Of: form.Of, Relation: study.Relation(form.Relation)}
		values, err := l.formulaValues(ctx, claim, points)
		if err != nil {
			return nil, fmt.Errorf("claim %q: %w", form.Name, err)
		}
		values.Label = form.Name
		all = append(all, values)
	}
	switch {
	case len(failures) == len(forms):
		return nil, failures[0]
	case len(all) == 0:
		return nil, refusal.Errorf("no closed form of %s speaks of these points; give a Claim.Formula or a Claim.Table. "+
			"It states\n  %s", s.Model.Name(), strings.Join(scopes, "\n  "))
	}
	return all, nil
}

// pointsOfForm returns the points that a closed form applies to. They take its start, daemon and
// measure where the sweep names none.
func (l *Listing) pointsOfForm(s study.Sweep, form model.ClosedForm, asked []sweep.Combination) ([]*model.Point, error) {
	for i := range asked {
		c := &asked[i]
		for name, word := range form.Words {
			if c.Words[name] == "" && (name != "start" || s.From == "") {
				c.Settings = c.WithWord(name, word)
			}
		}
	}
	all, note, err := sweep.PointsOf(study.Definition(s.Model), asked)
	l.skipped(s, note)
	var points []*model.Point
	for _, p := range all {
		if applies, err := form.Applies(p); err != nil {
			return nil, refusal.Mark(err)
		} else if applies {
			points = append(points, p)
		}
	}
	return points, err
}

// Evidence yields each quantity that the claim needs, with the tasks that it is needed of.
func (c Claim) Evidence() iter.Seq2[results.Quantity, []int] {
	return func(yield func(results.Quantity, []int) bool) {
		for _, v := range c.Values {
			if !yield(v.Of, v.Tasks) {
				return
			}
		}
		others := slices.Clone(c.Settling)
		for _, pair := range c.Pairs {
			others = append(others, pair[:]...)
		}
		yield(cmp.Or(c.Of, results.Mean), others)
	}
}
