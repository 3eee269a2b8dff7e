// Package catalog lists the kinds of model, and finds a model by its name or its file.
package catalog

import (
	"math/big"
	"path/filepath"
	"slices"
	"strings"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/model/game"
	"example.org/settle/bench/internal/model/gotrial"
	"example.org/settle/bench/internal/model/rulefile"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/results"
	"example.org/settle/sim/input"
	"example.org/settle/sim/protocol"
)

// kind is one way to make a model.
type kind struct {
	name       string   // as a folder stores it
	extensions []string // of its files
	builtins   []Origin
	make       func(Origin) (model.Model, error)
}

// kinds lists every kind of model.
func kinds() []kind {
	return []kind{
		{"game", nil, builtinGames(), func(o Origin) (model.Model, error) { return game.Builtin(o.Name) }},
		{"table", []string{".csv", ".tsv", ".md", ".txt"}, nil, func(o Origin) (model.Model, error) {
			return game.Parse(o.Name, o.Text)
		}},
		{"rules", []string{".toml"}, builtinRules(), func(o Origin) (model.Model, error) {
			return rulefile.Parse(o.Name, o.Text)
		}},
		{"go", nil, nil, func(o Origin) (model.Model, error) {
			return &gotrial.Model{Name: o.Name, Version: o.Text, Parameters: o.Parameters}, nil
		}},
	}
}

func builtinGames() (origins []Origin) {
	for _, name := range game.Names() {
		origins = append(origins, Origin{Name: name})
	}
	return origins
}

func builtinRules() (origins []Origin) {
	for _, name := range protocol.BuiltinNames() {
		origins = append(origins, Origin{Name: name + ".toml", Text: protocol.BuiltinText(name)})
	}
	return origins
}

// Origin is what a model was made from. A folder keeps it, so that a report needs no other file.
type Origin struct {
	Kind       string   `json:"kind"`
	Name       string   `json:"name"` // of the file, where there is one
	Text       string   `json:"text,omitzero"`
	Parameters []string `json:"parameters,omitempty"`
}

func (o Origin) stem() string { return strings.TrimSuffix(o.Name, filepath.Ext(o.Name)) }

// Make returns the model. If its file has an error, it may return both that and a model that can only name its points.
func (o Origin) Make() (model.Model, error) {
	for _, k := range kinds() {
		if k.name == o.Kind {
			m, err := k.make(o)
			return m, refusal.Mark(err)
		}
	}
	return nil, refusal.Errorf("unknown model %q of kind %q", o.Name, o.Kind)
}

// Names lists the built-in models.
func Names() (names []string) {
	for _, k := range kinds() {
		for _, o := range k.builtins {
			names = append(names, o.stem())
		}
	}
	return names
}

// Find returns the origin of a built-in model by its name, or reads a model's file.
func Find(name string) (o Origin, err error) {
	for _, k := range kinds() {
		if i := slices.IndexFunc(k.builtins, func(o Origin) bool { return o.stem() == name }); i >= 0 {
			return Origin{Kind: k.name, Name: k.builtins[i].Name, Text: k.builtins[i].Text}, nil
		}
		if slices.Contains(k.extensions, strings.ToLower(filepath.Ext(name))) {
			text, err := input.ReadFile(name)
			return Origin{Kind: k.name, Name: name, Text: text}, refusal.Mark(err)
		}
	}
	return o, refusal.Errorf("unknown model %q: it is no built-in name, no game's file (.csv, .tsv, .md, .txt) "+
		"and no .toml file%s", name, input.Suggest(name, Names()))
}

// InGo returns the origin of a trial written in Go. It leaves out the functions.
func InGo(m *gotrial.Model) Origin { return Origin{"go", m.Name, m.Version, m.Parameters} }

// Table describes the built-in models.
func Table() (results.Table, error) {
	table := results.Table{Columns: results.Columns("model", "parameters", "starts", "about")}
	table.Notes = []string{"The first start is the default. A protocol also takes graph, daemon, measure and faults.",
		"A game also takes stay, winners, measure and weights."}
	for _, name := range Names() {
		o, _ := Find(name) // it is built in
		m, err := o.Make()
		if err != nil {
			return table, err
		}
		about := m.Describe()
		var row []results.Cell
		for _, text := range []string{name, about.Usage, strings.Join(about.Parameter("start").Words, ","), about.About} {
			row = append(row, results.TextCell(text))
		}
		table.Rows = append(table.Rows, row)
		if o.Kind == "game" {
			p, err := model.At(m, model.Settings{}.WithNumber("n", big.NewRat(2, 1)))
			if err != nil {
				return table, err
			}
			table.Notes = append(table.Notes, "For "+name+" at its defaults, "+p.Growth()+".")
		}
	}
	return table, nil
}
