package bench

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.org/settle/results"
	"example.org/settle/sim/input"
	rulefile "example.org/settle/sim/protocol"
)

// Model is a game, a ring protocol or a trial written in Go, with its parameters still open.
// It is immutable and safe for concurrent use.
type Model struct {
	name   string
	origin modelOrigin
	family
}

// family is what differs between the kinds of model.
type family interface {
	// numbers lists the numeric parameters.
	numbers() []string
	// choices lists the parameters that take a word.
	choices() []string
	// fingerprint changes whenever the model's trials do.
	fingerprint() string
	// at returns the point with the given settings. It is cheap, and leaves the binding
	// of rules to the point's first use. Values that a range passes over give a [ruledOut].
	at(s settings) (*point, error)
}

// modelOrigin is what a model was made from. A folder keeps it, so that a report needs no other file.
type modelOrigin struct {
	Kind       modelKind `json:"kind"`
	Name       string    `json:"name"` // of the file, where there is one
	Text       string    `json:"text,omitzero"`
	Parameters []string  `json:"parameters,omitempty"`

	digest string // that a folder knows the model by
}

type modelKind string

const (
	gameKind   modelKind = "game"
	tableKind  modelKind = "table"
	rulesKind  modelKind = "rules"
	customKind modelKind = "go"
)

// ModelNames lists the built-in models.
func ModelNames() []string { return slices.Concat([]string{"janken", "coin"}, rulefile.BuiltinNames()) }

// Load returns a built-in model by its name, or reads a game's file or a protocol's .toml file.
func Load(name string) (*Model, error) {
	if _, found := builtinGames[name]; found {
		return modelOrigin{Kind: gameKind, Name: name}.model()
	}
	if slices.Contains(rulefile.BuiltinNames(), name) {
		p, err := rulefile.Builtin(name)
		if err != nil {
			return nil, err
		}
		return &Model{p.Name, modelOrigin{Kind: rulesKind, Name: p.File, Text: p.Text}, protocol{p}}, nil
	}
	kind, isFile := modelFiles[strings.ToLower(filepath.Ext(name))]
	if !isFile {
		return nil, refuse("unknown model %q: it is no built-in name, no game's file (.csv, .tsv, .md, .txt) and no .toml file%s",
			name, input.Suggest(name, ModelNames()))
	}
	text, err := input.ReadFile(name)
	if err != nil {
		return nil, refused(err)
	}
	return modelOrigin{Kind: kind, Name: name, Text: text}.model()
}

var modelFiles = map[string]modelKind{".toml": rulesKind, ".csv": tableKind, ".tsv": tableKind, ".md": tableKind, ".txt": tableKind}

func (o modelOrigin) model() (*Model, error) {
	switch game, builtin := builtinGames[o.Name]; {
	case o.Kind == gameKind && builtin:
		game.built = new(sync.Map)
		return &Model{o.Name, o, game}, nil
	case o.Kind == tableKind:
		game, err := tableGame(o.Name, o.Text)
		return &Model{strings.TrimSuffix(filepath.Base(o.Name), filepath.Ext(o.Name)), o, game}, refused(err)
	case o.Kind == rulesKind:
		p, err := rulefile.Parse(o.Name, o.Text)
		if err != nil {
			return nil, refused(err)
		}
		return &Model{p.Name, o, protocol{p}}, nil
	case o.Kind == customKind:
		return Custom{Name: o.Name, Version: o.Text, Parameters: o.Parameters}.Model(), nil
	}
	return nil, refuse("unknown model %q of kind %q", o.Name, o.Kind)
}

func (m *Model) fingerprint() string { return cmp.Or(m.origin.digest, m.family.fingerprint()) }

// Name is the name that tables and figures show.
func (m *Model) Name() string { return m.name }

// Parameters lists the names that a sweep of the model can set.
func (m *Model) Parameters() []string { return slices.Concat(m.numbers(), m.choices()) }

// Choices lists the words that a parameter such as daemon takes, the default first. It is empty for a number.
func (m *Model) Choices(parameter string) []string {
	if p, isProtocol := m.family.(protocol); isProtocol {
		return p.words(parameter)
	}
	return nil
}

// Rules returns a protocol's rule file, or a game's score table at the given
// parameters as CSV. [Load] reads either back from a file.
func (m *Model) Rules(params string) (string, error) {
	g, isGame := m.family.(game)
	switch {
	case isGame:
		return g.scoreTable(m, params)
	case params != "":
		return "", refuse("the rules of %s are the same for all parameters; leave out %q", m.name, params)
	}
	return m.origin.Text, nil
}

// MarshalJSON writes what the model was made from.
func (m *Model) MarshalJSON() ([]byte, error) { return json.Marshal(m.origin) }

// UnmarshalJSON reads what MarshalJSON wrote. A model written in Go comes back without its functions.
func (m *Model) UnmarshalJSON(data []byte) error {
	var origin modelOrigin
	if err := json.Unmarshal(data, &origin); err != nil {
		return err
	}
	model, err := origin.model()
	if err == nil {
		*m = *model
	}
	return err
}

// ModelTable describes the built-in models.
func ModelTable() (results.Table, error) {
	table := results.Table{Columns: results.Columns("model", "parameters", "starts", "about")}
	for _, name := range ModelNames() {
		m, err := Load(name)
		if err != nil {
			return table, err
		}
		var parameters, starts, about string
		switch f := m.family.(type) {
		case game:
			parameters, about = f.usage(), f.about
		case protocol:
			parameters, starts, about = f.usage(), strings.Join(f.Starts, ","), f.Title
		}
		table.Rows = append(table.Rows, []results.Cell{
			results.TextCell(name), results.TextCell(parameters), results.TextCell(starts), results.TextCell(about),
		})
	}
	table.Notes = []string{"The first start is the default. A ring also takes daemon, measure and faults."}
	return table, nil
}
