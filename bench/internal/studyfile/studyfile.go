// Package studyfile reads a study from TOML, and keeps the line of each part for messages.
package studyfile

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/study"
	"example.org/settle/results"
	"example.org/settle/sim/input"
)

// Load reads a study file, with the models and tables that it names.
func Load(path string) (*study.Study, error) {
	text, err := input.ReadFile(path)
	if err != nil {
		return nil, refusal.Mark(err)
	}
	return Parse(path, text)
}

// Parse reads the text of a study file. The files that it names are found beside the given path.
// Mistakes that only show once its points are listed are left to that stage, which also names their lines.
func Parse(path, text string) (*study.Study, error) {
	root, err := input.ParseTOML(path, text)
	if err != nil {
		return nil, err
	}
	var file struct {
		Title   string       `toml:"title"`
		Summary string       `toml:"summary"`
		Seed    *input.Value `toml:"seed"`
		Style   *input.Value `toml:"style"`
		Sweeps  *input.Value `toml:"sweep"`
		Claims  *input.Value `toml:"claim"`
		Figures *input.Value `toml:"figure"`
		Tables  *input.Value `toml:"table"`
	}
	var shared effort
	if err := decode(root, &file, &shared); err != nil {
		return nil, err
	}
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	s := &study.Study{Title: cmp.Or(file.Title, stem), Summary: paragraph(file.Summary), Seed: study.DefaultSeed}
	r := studyReader{study: s, folder: filepath.Dir(path), models: map[string]*study.Model{}}
	err = cmp.Or(shared.applyTo(&r.defaults), readCount(file.Seed, &s.Seed, 0, math.MaxUint64), decode(file.Style, &s.Style))
	if err = cmp.Or(err, study.Place{Table: file.Style}.WrapField(s.Style.Validate())); err != nil {
		return nil, err
	}
	if font := &s.Style.FallbackFont; *font != "" {
		*font = r.beside(*font)
	}
	for _, part := range []struct {
		list *input.Value
		read func(*input.Value) error
	}{{file.Sweeps, r.sweep}, {file.Claims, r.claim}, {file.Figures, r.figure}, {file.Tables, r.table}} {
		for _, entry := range part.list.Each() {
			if err := part.read(entry); err != nil {
				return nil, err
			}
		}
	}
	if len(s.Sweeps)+len(s.Claims)+len(s.Figures) == 0 {
		return nil, root.Errorf("the study has no [[sweep]] and no [[claim]]; bench.BuiltinStudy shows an example")
	}
	return s, study.Validate(s)
}

// paragraph joins the lines of a paragraph.
func paragraph(text string) string { return strings.Join(strings.Fields(text), " ") }

// effort is the keys that say how much work a point gets. At the top of a file they are the defaults.
type effort struct {
	Trials    *input.Value `toml:"trials"`
	Precision *input.Value `toml:"precision"`
	MaxSteps  *input.Value `toml:"max_steps"`
	MaxStates *input.Value `toml:"max_states"`
	Effort    *input.Value `toml:"effort"`
	Search    *bool        `toml:"search"`
	Exact     *bool        `toml:"exact"`
	Simulate  *bool        `toml:"simulate"`
}

func (e effort) applyTo(s *study.Sweep) (err error) {
	switch {
	case e.Trials != nil && e.Precision != nil:
		return e.Precision.Errorf("give either trials or precision, which decides them")
	case e.Trials != nil:
		s.Precision = 0
	case e.Precision != nil:
		s.Trials = 0
		if s.Precision, err = ParsePrecision(e.Precision.Text); err != nil {
			return e.Precision.Errorf("precision: %w", err)
		}
	}
	if e.Exact != nil {
		s.NoExact = !*e.Exact
	}
	if e.Search != nil {
		s.Search = *e.Search
	}
	if e.Simulate != nil {
		s.NoSimulation = !*e.Simulate
	}
	return cmp.Or(readCount(e.Trials, &s.Trials, 1, study.MaxTrials), readCount(e.Effort, &s.Effort, 1, study.MaxEffort),
		readCount(e.MaxSteps, &s.MaxSteps, 1, study.MaxSteps), readCount(e.MaxStates, &s.MaxStates, 1, study.MaxStates))
}

func readCount(v *input.Value, count *uint64, low, high uint64) (err error) {
	if v == nil {
		return nil
	}
	if *count, err = ParseCount(v.Text, low, high); err != nil {
		return v.Errorf("%s: %w", v.Key, err)
	}
	return nil
}

// pointKeys is the keys that name points.
type pointKeys struct {
	Model     string       `toml:"model"`
	Params    string       `toml:"params"`
	From      string       `toml:"from"`
	Unchecked bool         `toml:"unchecked"`
	Tail      *input.Value `toml:"tail"`
	Observe   string       `toml:"observe"`
	At        *input.Value `toml:"at"`
}

type studyReader struct {
	study    *study.Study
	folder   string
	defaults study.Sweep
	models   map[string]*study.Model
}

func (r *studyReader) beside(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.folder, filepath.FromSlash(path))
}

func (r *studyReader) points(entry *input.Value, keys pointKeys, e effort) (s study.Sweep, err error) {
	s = r.defaults
	s.Params, s.From, s.Unchecked, s.Place = keys.Params, keys.From, keys.Unchecked, study.Place{Table: entry}
	if keys.Tail != nil {
		if s.Tail, err = joinValues(keys.Tail); err != nil {
			return s, err
		}
	}
	if s.Observe = keys.Observe; keys.At != nil {
		if s.At, err = joinValues(keys.At); err != nil {
			return s, err
		}
	}
	if keys.Model == "" {
		return s, entry.Errorf(`the %s names no model; add one, as in model = "janken"`, entry.Key)
	}
	if s.Model, err = r.model(keys.Model); err != nil {
		return s, s.Place.Wrap("model", err)
	}
	return s, e.applyTo(&s)
}

// model loads a model once.
func (r *studyReader) model(name string) (*study.Model, error) {
	if filepath.Ext(name) != "" {
		name = r.beside(name)
	}
	if r.models[name] == nil {
		m, err := study.Load(name)
		if err != nil {
			return nil, err
		}
		r.models[name] = study.Beside(m, r.folder)
	}
	return r.models[name], nil
}

// joinValues spells a value, or a list of them, as the command line would.
func joinValues(v *input.Value) (string, error) {
	var texts []string
	for _, item := range v.Each() {
		text, err := item.Scalar()
		if err != nil {
			return "", err
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ","), nil
}

func (r *studyReader) sweep(entry *input.Value) error {
	var own struct {
		Name string `toml:"name"`
	}
	var keys pointKeys
	var e effort
	var trends study.Trends
	if err := decode(entry, &own, &keys, &e, &trends); err != nil {
		return err
	}
	sweep, err := r.points(entry, keys, e)
	if err == nil {
		sweep.Name, sweep.Trends = cmp.Or(own.Name, sweep.Model.Name()), trends
		r.study.Sweeps = append(r.study.Sweeps, sweep)
	}
	return err
}

func (r *studyReader) claim(entry *input.Value) (err error) {
	c := study.Claim{Place: study.Place{Table: entry}}
	var own struct {
		Sweep     string `toml:"sweep"`
		Expect    string `toml:"expect"`
		TableFile string `toml:"table"`
	}
	var keys pointKeys
	var e effort
	if err := decode(entry, &c, &own, &keys, &e); err != nil {
		return err
	}
	if err := refusal.OneOf("expect", own.Expect, "confirmed", "consistent", "refuted"); err != nil {
		return c.Place.Wrap("expect", err)
	}
	c.Statement, c.ExpectRefuted = paragraph(c.Statement), own.Expect == "refuted"
	if c.Sweep, err = r.claimedPoints(entry, own.Sweep, keys, e); err != nil {
		return err
	}
	if c, err = study.Against(c, r.model); err != nil {
		return err
	}
	switch {
	case own.TableFile != "" && c.Table != "":
		return c.Place.Wrap("table", refusal.Errorf("give either table, the name of a file, or rows"))
	case own.TableFile != "":
		c.TableFile = own.TableFile
		if c.Table, err = input.ReadFile(r.beside(own.TableFile)); err != nil {
			return c.Place.Wrap("table", refusal.Mark(err))
		} else if c.Table == "" {
			return c.Place.Wrap("table", refusal.Errorf("the table %s is empty", own.TableFile))
		}
	case c.Table != "":
		c.TableFile = study.InlineTable
	}
	r.study.Claims = append(r.study.Claims, c)
	return nil
}

// claimedPoints returns a claim's own points, or those of the sweep that it names.
func (r *studyReader) claimedPoints(entry *input.Value, name string, keys pointKeys, e effort) (study.Sweep, error) {
	if name == "" {
		return r.points(entry, keys, e)
	}
	var names []string
	for _, s := range r.study.Sweeps {
		names = append(names, s.Name)
	}
	if err := refusal.OneOf("the sweep", name, names...); err != nil {
		return study.Sweep{}, study.Place{Table: entry}.Wrap("sweep", err)
	}
	if keys != (pointKeys{}) {
		return study.Sweep{}, entry.Errorf("a claim names either a sweep, or a model and params of its own")
	}
	sweep := r.study.Sweeps[slices.Index(names, name)]
	return sweep, e.applyTo(&sweep)
}

func (r *studyReader) figure(entry *input.Value) error {
	f := study.Figure{Place: study.Place{Table: entry}}
	var own struct {
		Curves   *input.Value `toml:"curve"`
		MaxSteps *input.Value `toml:"max_steps"`
		Series   *input.Value `toml:"series"`
		Panels   *input.Value `toml:"panel"`
		Ys       []string     `toml:"y"`
		Ofs      []string     `toml:"of"`
	}
	var keys pointKeys
	if err := decode(entry, &f.Figure, &f.Selection, &own, &keys); err != nil {
		return err
	}
	if err := cmp.Or(readShown(&f, own.Ys, own.Ofs), readParts(&f, own.Series, own.Panels)); err != nil {
		return err
	}
	f.Caption = paragraph(f.Caption)
	if keys != (pointKeys{}) {
		trial, err := r.points(entry, keys, effort{})
		trial.MaxSteps = 0 // the study's cap is for simulation, and may be far more than a trace can hold
		if err = cmp.Or(err, readCount(own.MaxSteps, &trial.MaxSteps, 1, study.MaxSteps)); err != nil {
			return err
		}
		f.Trial = &trial
	}
	for _, curve := range own.Curves.Each() {
		c := study.Curve{Place: study.Place{Table: curve}}
		if err := decode(curve, &c); err != nil {
			return err
		}
		f.Formulas = append(f.Formulas, c)
	}
	r.study.Figures = append(r.study.Figures, f)
	return nil
}

// readShown gives a figure the values of y and of, either of which may be a list.
func readShown(f *study.Figure, ys, ofs []string) error {
	if len(ys) > 0 && len(ofs) > 1 {
		return f.Place.Wrap("of", refusal.Errorf("give either y or a list for of"))
	}
	if len(ofs) == 1 {
		f.Of, ofs = results.Quantity(ofs[0]), nil
	}
	if len(ys) == 1 {
		f.Y, ys = ys[0], nil
	}
	f.Shown = slices.Concat(ys, ofs)
	return nil
}

// readParts reads a figure's series and panels.
func readParts(f *study.Figure, series, panels *input.Value) error {
	for _, entry := range series.Each() {
		s := study.Series{Place: study.Place{Table: entry}}
		if err := decode(entry, &s.SeriesStyle, &s.Selection); err != nil {
			return err
		}
		f.Styles = append(f.Styles, s)
	}
	for _, entry := range panels.Each() {
		p := study.Panel{Place: study.Place{Table: entry}}
		if err := decode(entry, &p, &p.Selection); err != nil {
			return err
		}
		f.Parts = append(f.Parts, p)
	}
	return nil
}

func (r *studyReader) table(entry *input.Value) error {
	t := study.Table{Place: study.Place{Table: entry}}
	err := decode(entry, &t.TableLayout, &t.Selection)
	t.Caption = paragraph(t.Caption)
	r.study.Tables = append(r.study.Tables, t)
	return err
}
