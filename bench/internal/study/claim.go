package study

import (
	"cmp"
	"slices"

	"example.org/settle/bench/internal/refusal"
	"example.org/settle/results"
)

// InlineTable stands for the name of a file where a claim has its table in the study.
const InlineTable = "rows"

// Claim is a statement about the points of a sweep. It has at most one of Formula, Table,
// Order, Than, Rival and Property. With none, it is that the closed forms in the model's rule file hold.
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
	// Rival holds each point against those of another Model. They take the settings that the claim's sweep names,
	// so far as that model has them, and then the rival's Params. Its other fields are ignored.
	Rival *Sweep `json:"rival,omitempty"`
	// Order is a formula for the order of growth: the ratio to it stays bounded, on one side if the Relation is a bound.
	Order string `toml:"order" json:"order,omitzero"`
	// Property is one that any protocol can have, or the name of one that the rule file states.
	Property Property `toml:"property" json:"property,omitzero"`

	Of       results.Quantity `toml:"of" json:"of,omitzero"`             // the mean by default
	Relation Relation         `toml:"relation" json:"relation,omitzero"` // Equal by default, and Below with Than
	// Quantile, between 0 and 1, makes a Formula speak of that quantile of the time: 0.5 is the median.
	Quantile float64 `toml:"quantile" json:"quantile,omitzero"`
	// Along is the parameter that grows in an asymptote or an order: by default n if that varies, and else the last that does.
	Along string `toml:"along" json:"along,omitzero"`

	Place Place `json:"-"`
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

// Property is what a claim can say of a protocol.
type Property string

// The properties. All but Settles are verified exhaustively, whatever the start.
const (
	DeadlockFree        Property = "deadlock-free"         // some process is privileged in every configuration that is not legitimate
	Closed              Property = "closed"                // no step leaves the legitimate set
	Converges           Property = "converges"             // from every configuration some run reaches the legitimate set
	ConvergesFairly     Property = "converges-fairly"      // every weakly fair run does
	ConvergesAlways     Property = "converges-always"      // every run does
	AllPlacements       Property = "all-placements"        // every placement of the privileges is reached from home
	NoDeadlock          Property = "no-deadlock"           // some process is privileged in every configuration, legitimate or not
	Silent              Property = "silent"                // every run inside the legitimate set stops changing the configuration
	AgainstAnyDaemon    Property = "against-any-daemon"    // it converges with probability 1, whatever the daemon chooses
	AgainstFairDaemon   Property = "against-fair-daemon"   // it does if the daemon is weakly fair
	AgainstRandomDaemon Property = "against-random-daemon" // it does if the daemon chooses at random
	MissesPlacements    Property = "misses-placements"     // some placement of the privileges is not reached from home
	// Settles is that a trial from the sweep's start settles with probability 1. Past the
	// exact solver's reach it is at best consistent: every simulated trial settled.
	Settles Property = "settles"
)

// Parts holds the part of a verification that decides each of the properties that any protocol can have.
var Parts = map[Property]results.Part{
	DeadlockFree: results.DeadlocksPart, NoDeadlock: results.DeadlocksPart,
	Closed: results.LegitimateSetPart, Silent: results.LegitimateSetPart,
	Converges: results.ConvergencePart, ConvergesFairly: results.ConvergencePart, ConvergesAlways: results.ConvergencePart,
	AgainstAnyDaemon: results.ConvergencePart, AgainstFairDaemon: results.ConvergencePart,
	AgainstRandomDaemon: results.ConvergencePart,
	AllPlacements:       results.PlacementsPart, MissesPlacements: results.PlacementsPart,
}

// Quantities lists what a claim can speak of.
func Quantities() []results.Quantity {
	return []results.Quantity{results.Mean, results.Variance, results.MaxMean, results.WorstCase}
}

// ValidateClaim checks that a claim's fields go together.
func ValidateClaim(c Claim) error {
	relations := []Relation{Equal, AtMost, AtLeast, Asymptotic}
	var rival string
	if c.Rival != nil {
		rival = Title(*c.Rival)
	}
	if c.Than+rival != "" {
		relations = []Relation{Below, Above}
	} else if c.Order != "" {
		relations = []Relation{Equal, AtMost, AtLeast}
	}
	kinds := slices.DeleteFunc([]string{c.Formula, c.Table, c.Order, c.Than, rival, string(c.Property)},
		func(s string) bool { return s == "" })
	switch {
	case len(kinds) > 1:
		return c.Place.Wrap("", refusal.Errorf("a claim has only one of formula, table, order, than and property"))
	case (len(kinds) == 0 || c.Property != "") && (c.Of != "" || c.Relation != ""):
		return c.Place.Wrap("", refusal.Errorf("a quantity or a relation needs a formula or a table to apply to"))
	case c.Quantile != 0 && !(0 < c.Quantile && c.Quantile < 1):
		return c.Place.Wrap("quantile", refusal.Errorf("a quantile lies between 0 and 1, as 0.99 does; %v does not", c.Quantile))
	case c.Quantile != 0 && (c.Formula == "" || c.Of != "" || c.Relation == Asymptotic || c.Sweep.Tail != ""):
		return c.Place.Wrap("quantile",
			refusal.Errorf("a quantile goes with a formula that it equals or is bounded by, and with no other quantity"))
	case c.Sweep.Tail != "" && (c.Formula+c.Table == "" || cmp.Or(c.Of, results.Mean) != results.Mean):
		return c.Place.Wrap("tail", refusal.Errorf("a claim about a tail needs a formula or a table, and no other quantity"))
	case c.Sweep.Observe != "" && (len(kinds) == 0 || c.Property != "" || c.Quantile != 0 ||
		c.Of == results.MaxMean || c.Of == results.WorstCase):
		return c.Place.Wrap("", refusal.Errorf("a claim about an observed expression needs a formula, a table, an order or than, "+
			"and is of its mean or its variance"))
	case c.Along != "" && c.Relation != Asymptotic && c.Order == "":
		return c.Place.Wrap("along",
			refusal.Errorf("along names the parameter that grows, so it needs an asymptotic claim or an order"))
	}
	return cmp.Or(
		c.Place.Wrap("of", refusal.OneOf("the quantity", c.Of, Quantities()...)),
		c.Place.Wrap("relation", refusal.OneOf("the relation", c.Relation, relations...)),
	)
}
