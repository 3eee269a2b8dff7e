package bench

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"example.org/settle/results"
	"example.org/settle/sim/input"
)

// Claim is a statement about the points of a sweep. It has at most one of Formula, Table,
// Than and Property. With none, it is that the closed forms in the model's rule file hold.
type Claim struct {
	Sweep Sweep `json:"sweep"`

	Name      string `toml:"name" json:"name,omitzero"`
	Statement string `toml:"statement" json:"statement,omitzero"`
	Source    string `toml:"source" json:"source,omitzero"` // who claims it, and where
	// ExpectRefuted marks a claim that is known to be wrong. It is then a failure if it is confirmed or consistent.
	ExpectRefuted bool `json:"expect_refuted,omitzero"`

	// Formula gives the claimed value at each point, in the language of docs/formulas.md.
	Formula string `toml:"formula" json:"formula,omitzero"`
	// Table is CSV text with a column for each parameter that varies and one of claimed figures.
	// Its rows are the points: the sweep's Params add to them, or select among them.
	Table string `toml:"rows" json:"table,omitzero"`
	// TableFile names the Table in messages.
	TableFile string `json:"table_file,omitzero"`
	// Than, such as "hands=3,4", holds each point against those that differ from it in these values.
	Than string `toml:"than" json:"than,omitzero"`
	// Property is a property of a ring protocol.
	Property Property `toml:"property" json:"property,omitzero"`

	Of       results.Quantity `toml:"of" json:"of,omitzero"`             // the mean by default
	Relation Relation         `toml:"relation" json:"relation,omitzero"` // Equal by default, and Below with Than
	// Along is the parameter that grows in an asymptotic claim: by default n if that varies, and else the last that does.
	Along string `toml:"along" json:"along,omitzero"`

	place place
}

// Relation is how the true value is claimed to stand to the claimed one.
type Relation string

// The relations. The last two, which are strict, go with [Claim.Than] and the others do not.
const (
	Equal      Relation = "equal"
	AtMost     Relation = "at-most"
	AtLeast    Relation = "at-least"
	Asymptotic Relation = "asymptotic" // the ratio tends to 1
	Below      Relation = "below"
	Above      Relation = "above"
)

var quantities = []results.Quantity{results.Mean, results.Variance, results.MaxMean, results.WorstCase}

// oneOf refuses a word that is neither empty nor among those allowed.
func oneOf[W ~string](what string, word W, allowed ...W) error {
	if word == "" || slices.Contains(allowed, word) {
		return nil
	}
	names := make([]string, len(allowed))
	for i, name := range allowed {
		names[i] = string(name)
	}
	return refuse("%s cannot be %q%s", what, word, input.Suggest(string(word), names))
}

func (c Claim) validate() error {
	relations := []Relation{Equal, AtMost, AtLeast, Asymptotic}
	if c.Than != "" {
		relations = []Relation{Below, Above}
	}
	kinds := slices.DeleteFunc([]string{c.Formula, c.Table, c.Than, string(c.Property)}, func(s string) bool { return s == "" })
	switch {
	case len(kinds) > 1:
		return c.place.blame("", refuse("a claim has only one of formula, table, than and property"))
	case (len(kinds) == 0 || c.Property != "") && (c.Of != "" || c.Relation != ""):
		return c.place.blame("", refuse("a quantity or a relation needs a formula or a table to apply to"))
	case c.Along != "" && c.Relation != Asymptotic:
		return c.place.blame("along", refuse("along names the parameter that grows, so it needs an asymptotic claim"))
	}
	return cmp.Or(
		c.place.blame("of", oneOf("the quantity", c.Of, quantities...)),
		c.place.blame("relation", oneOf("the relation", c.Relation, relations...)),
		c.place.blame("property", oneOf("the property", c.Property, slices.Sorted(maps.Keys(properties))...)),
	)
}

// inquiry is a claim with its points listed. Which of the lists it uses depends on the claim's kind.
type inquiry struct {
	Claim
	assertions []assertion
	pairs      [][2]*task
	settling   []*task
	verified   []*point
}

func (x *execution) inquire(ctx context.Context, c Claim) (q inquiry, err error) {
	q.Claim = c
	if err := c.validate(); err != nil {
		return q, err
	}
	switch {
	case c.Table != "":
		q.assertions, err = x.assertTable(ctx, c)
		if c.TableFile == inlineTable {
			return q, c.place.blame("rows", err)
		}
		return q, c.place.blame("table", err)
	case c.Formula+c.Than == "" && c.Property == "":
		q.assertions, err = x.assertStated(ctx, c.Sweep)
		return q, c.place.blame("", err)
	}
	points, err := c.Sweep.points(ctx, x.aside(c.Sweep))
	switch {
	case err != nil:
		return q, c.Sweep.place.blame("params", err)
	case c.Formula != "":
		var a assertion
		a, err = x.assertFormula(ctx, c, points)
		q.assertions = []assertion{a}
		return q, c.place.blame("formula", err)
	case c.Than != "":
		q.pairs, err = x.pair(ctx, c, points)
		return q, c.place.blame("than", err)
	case c.Property == Settles:
		q.settling = x.enlistEvidence(points, c.Sweep, results.Mean)
		return q, nil
	}
	q.verified = points
	return q, c.place.blame("property", verifiable(points))
}

// judge decides a claim, once its tasks are done.
func (x *execution) judge(ctx context.Context, q inquiry) (claim results.Claim, checks []results.Check, err error) {
	switch {
	case q.verified != nil:
		claim, err = x.judgeProperty(ctx, q)
	case q.settling != nil:
		claim = judgeSettling(namesOf(pointsOf(q.settling)), records(q.settling))
	case q.pairs != nil:
		claim, checks = judgePairs(q)
	default:
		claim, checks, err = judgeAssertions(q.assertions)
	}
	claim.Name, claim.Source, claim.ExpectRefuted = q.Name, q.Source, q.ExpectRefuted
	claim.Statement = cmp.Or(q.Statement, claim.Statement)
	claim.Evidence.Name = q.Name
	return claim, checks, err
}
