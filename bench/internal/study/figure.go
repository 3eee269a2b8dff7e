package study

import "example.org/settle/results"

// Figure is a figure of a study: its description, and where its data comes from.
type Figure struct {
	results.Figure
	Selection
	// Formulas are drawn over a growth curve.
	Formulas []Curve `json:"formulas,omitempty"`
	// Trial is the point of which a space-time diagram shows one trial.
	Trial *Sweep `json:"trial,omitempty"`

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
