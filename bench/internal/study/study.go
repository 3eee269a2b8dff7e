// Package study holds what a user asks for: sweeps, claims, figures and tables. Package bench
// exports these types under the same names. A folder stores them as JSON.
package study

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"example.org/settle/bench/internal/graphs"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/results"
	"example.org/settle/sim/input"
)

// DefaultSeed is the seed of a command or a study file that names none.
const DefaultSeed = 1

// Study is a whole experiment. LoadStudy reads one from a file, and docs/studies.md
// explains the fields. A run is a study of one sweep, and a check a study of one claim.
type Study struct {
	Title   string        `json:"title"`
	Summary string        `json:"summary,omitzero"`
	Seed    uint64        `json:"seed,string"`
	Style   results.Style `json:"style,omitzero"`
	// Command is the command line that the report gives to reproduce it.
	Command string `json:"command,omitzero"`

	Sweeps []Sweep `json:"sweeps,omitempty"`
	Claims []Claim `json:"claims,omitempty"`
	// Without Figures, each sweep gets the usual ones. The points and each claim get a table besides Tables.
	Figures []Figure `json:"figures,omitempty"`
	Tables  []Table  `json:"tables,omitempty"`

	// Overrides records what [Study.Override] was given, so that a report can give it to another study file.
	Overrides *Sweep `json:"overrides,omitempty"`
	// ListChecks makes the table of the findings list the check of each point, and not the claims.
	ListChecks bool `json:"list_checks,omitzero"`
	// MustSimulate refuses a point with choice=worst or choice=best, which a study otherwise solves and does not simulate.
	MustSimulate bool `json:"-"`
	// Graphs gives the digest under which a folder keeps each graph that is no fixed family's. A Runner fills it in.
	Graphs map[string]string `json:"graphs,omitempty"`

	copies map[string]graphs.Set // those graphs, by their digests
}

// Study returns the study of one sweep.
func (s Sweep) Study(seed uint64) *Study {
	s.Name = cmp.Or(s.Name, "run")
	return &Study{Title: Title(s), Seed: seed, Sweeps: []Sweep{s}, MustSimulate: true}
}

// Title names a sweep by its model and parameters.
func Title(s Sweep) string {
	if s.Model == nil {
		return ""
	}
	return s.Model.Name() + " " + s.Params
}

// Study returns the study of one claim.
func (c Claim) Study(seed uint64) *Study {
	c.Name = cmp.Or(c.Name, "check")
	return &Study{Title: Title(c.Sweep), Seed: seed, Claims: []Claim{c}, ListChecks: true}
}

// AllSweeps returns every sweep of the study, those of its claims and traces included.
func AllSweeps(s *Study) []*Sweep {
	var sweeps []*Sweep
	for i := range s.Sweeps {
		sweeps = append(sweeps, &s.Sweeps[i])
	}
	for i := range s.Claims {
		sweeps = append(sweeps, &s.Claims[i].Sweep)
	}
	for _, f := range s.Figures {
		if f.Trial != nil {
			sweeps = append(sweeps, f.Trial)
		}
	}
	for _, c := range s.Claims {
		if c.Rival != nil {
			sweeps = append(sweeps, c.Rival)
		}
	}
	return sweeps
}

// Override gives every sweep and claim those of a sweep's Trials, Precision, MaxSteps,
// MaxStates and NoExact that are not zero.
func (s *Study) Override(with Sweep) {
	for _, sweep := range AllSweeps(s)[:len(s.Sweeps)+len(s.Claims)] {
		if with.Trials > 0 || with.Precision > 0 {
			sweep.Trials, sweep.Precision = with.Trials, with.Precision
		}
		sweep.MaxSteps, sweep.MaxStates = cmp.Or(with.MaxSteps, sweep.MaxSteps), cmp.Or(with.MaxStates, sweep.MaxStates)
		sweep.NoExact = sweep.NoExact || with.NoExact && !sweep.NoSimulation
	}
	s.Overrides = &Sweep{Trials: with.Trials, Precision: with.Precision,
		MaxSteps: with.MaxSteps, MaxStates: with.MaxStates, NoExact: with.NoExact}
}

// Clone returns a copy whose sweeps can be changed.
func Clone(s *Study) *Study {
	clone := *s
	clone.Sweeps, clone.Claims, clone.Figures = slices.Clone(s.Sweeps), slices.Clone(s.Claims), slices.Clone(s.Figures)
	for i, f := range clone.Figures {
		if f.Trial != nil {
			clone.Figures[i].Trial = new(*f.Trial)
		}
	}
	for i, c := range clone.Claims {
		if c.Rival != nil {
			clone.Claims[i].Rival = new(*c.Rival)
		}
	}
	return &clone
}

// Fingerprints returns the fingerprint of each model, by its name.
func Fingerprints(s *Study) map[string]string {
	models := map[string]string{}
	for _, sweep := range AllSweeps(s) {
		models[sweep.Model.Name()] = Definition(sweep.Model).Describe().Fingerprint
	}
	return models
}

// Validate checks what it can without listing the points: each sweep's counts, that every part has a name
// of its own, and that no two models share a name.
func Validate(s *Study) error {
	if s.ListChecks && len(s.Claims) != 1 {
		return refusal.Errorf("a study that lists checks has one claim")
	}
	fingerprints := map[string]string{}
	for _, sweep := range AllSweeps(s) {
		if err := ValidateSweep(*sweep); err != nil {
			return sweep.Place.Wrap("", err)
		}
		about := Definition(sweep.Model).Describe()
		if other, found := fingerprints[about.Name]; found && other != about.Fingerprint {
			return sweep.Place.Wrap("model", refusal.Errorf("two different models are named %q; rename one", about.Name))
		}
		fingerprints[about.Name] = about.Fingerprint
	}
	var mistakes []error
	taken := map[[2]string]bool{}
	name := func(kind, name string, at Place) {
		if name == "" {
			mistakes = append(mistakes, at.Wrap("", refusal.Errorf("the %s needs a name", kind)))
		} else if taken[[2]string{kind, name}] {
			mistakes = append(mistakes, at.Wrap("name", refusal.Errorf("there is a %s named %q already", kind, name)))
		}
		taken[[2]string{kind, name}] = true
	}
	for _, sweep := range s.Sweeps {
		name("sweep", sweep.Name, sweep.Place)
	}
	for _, c := range s.Claims {
		name("claim", c.Name, c.Place)
	}
	for _, f := range s.Figures {
		name("figure", f.Name, f.Place)
	}
	taken[[2]string{"table", results.TrendTableName}] = HasTrends(s)
	for _, t := range s.Tables {
		name("table", t.Name, t.Place)
	}
	return cmp.Or(mistakes...)
}

// Figure is a figure of a study: its description, and where its data comes from.
type Figure struct {
	results.Figure
	Selection
	// Formulas are drawn over a growth curve or a distribution.
	Formulas []Curve `json:"formulas,omitempty"`
	// Shown lists the quantities or formulas along y, where a growth figure shows several.
	Shown []string `json:"shown,omitempty"`
	// Styles name and colour its series, and Parts are its panels.
	Styles []Series `json:"styles,omitempty"`
	Parts  []Panel  `json:"parts,omitempty"`
	// Trial is the point of which a space-time diagram shows one trial.
	Trial *Sweep `json:"trial,omitempty"`

	Place Place `json:"-"`
}

// DrawsOn reports whether the figure may show points of a sweep.
func (f Figure) DrawsOn(sweep string) bool {
	sweeps := slices.Clone(f.Sweeps)
	for _, part := range f.Parts {
		sweeps = append(sweeps, part.Sweeps...)
	}
	return len(sweeps) == 0 || slices.Contains(sweeps, sweep)
}

// Mentions reports whether the figure shows a quantity, or has its name in a formula.
func (f Figure) Mentions(q results.Quantity) bool {
	texts := append([]string{string(f.Of), f.X, f.Y}, f.Shown...)
	for _, curve := range f.Formulas {
		texts = append(texts, curve.Formula)
	}
	return strings.Contains(strings.Join(texts, " "), string(q))
}

// Series names and colours the series of a figure that hold some points.
type Series struct {
	results.SeriesStyle
	Selection

	Place Place `json:"-"`
}

// Panel is one of the parts (a), (b), ... of a figure. If it names no sweep, it takes the figure's.
type Panel struct {
	Title string `toml:"title" json:"title,omitzero"`
	Selection

	Place Place `json:"-"`
}

// Table is a table of a study's points.
type Table struct {
	results.TableLayout
	Selection

	Place Place `json:"-"`
}

// Selection names some of a study's points.
type Selection struct {
	// Sweeps lists sweeps by name. It may be left out where the study has only one.
	Sweeps []string `toml:"sweep" json:"sweeps,omitempty"`
	// Only keeps the points with the listed values, such as "hands=3 n=2..10".
	Only string `toml:"only" json:"only,omitzero"`
}

// Curve is a formula to draw for each series of a figure, or for those that Only selects.
type Curve struct {
	Label   string `toml:"label" json:"label,omitzero"`
	Formula string `toml:"formula" json:"formula"`
	Only    string `toml:"only" json:"only,omitzero"`

	Place Place `json:"-"`
}

// Place is the table of a study file that something was read from. It is zero for what a program made.
type Place struct{ Table *input.Value }

// Wrap puts the line of a key, or else of the table, on a refusal. It leaves any other error as it is.
func (p Place) Wrap(key string, err error) error {
	if p.Table == nil || !refusal.Is(err) {
		return err
	}
	if at := p.Table.Get(key); at != nil {
		return at.Errorf("%w", err)
	}
	return p.Table.Errorf("%w", err)
}

// WrapField is Wrap for a mistake in a figure, table or style, which may name its own key.
func (p Place) WrapField(err error) error {
	if field, found := errors.AsType[*results.FieldError](err); found {
		return p.Wrap(field.Key, refusal.Mark(field))
	}
	return p.Wrap("", refusal.Mark(err))
}
