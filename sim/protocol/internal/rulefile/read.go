package rulefile

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/input"
)

// Parse reads the text of a rule file. The file's name is for messages, and names
// the protocol if the text does not. Mistakes are of type *input.Error.
func Parse(file, text string) (*Protocol, error) {
	top, err := input.ParseTOML(file, text)
	if err != nil {
		return nil, withKeyHint(err, text)
	}
	r := reader{Protocol: &Protocol{Header: Header{File: file, Text: text}, declared: map[string]string{}}}
	r.Defaults, r.Labels = map[string]Expression{}, map[string]int64{}
	r.Definitions, r.NamedStarts = map[string]Definition{}, map[string]Start{}
	if r.read(top); r.err != nil {
		return nil, r.err
	}
	return r.Protocol, nil
}

var dottedKey = regexp.MustCompile(`[{,]\s*((\w+)\.\w+)\s*=\s`)

// withKeyHint explains why TOML refuses a table that both sets a pointer and writes through it.
func withKeyHint(err error, text string) error {
	lines := strings.Split(text, "\n")
	at, ok := errors.AsType[*input.Error](err)
	if !ok || at.Line < 1 || at.Line > len(lines) {
		return err
	}
	for _, key := range dottedKey.FindAllStringSubmatch(lines[at.Line-1], -1) {
		if strings.Contains(lines[at.Line-1], " "+key[2]+" = ") {
			return fmt.Errorf("%w; beside %s, put %q in quotes", err, key[2], key[1])
		}
	}
	return err
}

// read reads the sections in a fixed order, whatever their order in the file, and then checks the names.
func (r *reader) read(top *input.Value) {
	r.check(top.Only(slices.Concat(settings, []string{"parameters", "state", "define", "rule", "cost", "start", "claim", "property"})...))
	r.Name = cmp.Or(r.text(top.Get("name")), strings.TrimSuffix(filepath.Base(r.File), filepath.Ext(r.File)))
	r.Title = r.text(top.Get("title"))
	r.Parameters = []Parameter{{Name: "n", About: "processes"}}
	r.readParameters(top.Get("parameters"), "")
	r.Require = r.expressions(top.Get("require"), "require")
	for _, v := range r.entries(top.Get("state")) {
		r.readVariable(v)
	}
	for _, v := range r.entries(top.Get("define")) {
		r.readDefinition(v)
	}
	for i := range r.State {
		r.markKind(&r.State[i])
	}
	for _, v := range top.Get("rule").Each() {
		r.readRule(v)
	}
	r.Legitimate = r.expression(top.Get("legitimate"), "legitimate")
	r.Invariant = r.expression(top.Get("invariant"), "invariant")
	r.readStarts(top.Get("start"), top.Get("starts"))
	switch {
	case r.State == nil:
		r.failf(0, `the file declares no state; add a table such as [state] x = "0..n-1"`)
	case r.Commands == nil:
		r.failf(0, "the file has no [[rule]]")
	case r.Legitimate.Tree == nil:
		r.failf(0, `the file does not say where a trial ends; `+
			`add a line such as legitimate = "count(privileged) == 1" at its top`)
	}
	if r.err != nil {
		return
	}
	r.readCosts(top.Get("cost"), top.Get("rule"))
	r.readDaemons(top.Get("daemons"))
	for _, v := range top.Get("claim").Each() {
		r.readClaim(v)
	}
	for _, v := range top.Get("property").Each() {
		r.readProperty(v)
	}
	r.checkNames()
}

// readParameters reads the parameters of the protocol, or of a start if one is named.
func (r *reader) readParameters(table *input.Value, start string) {
	for _, v := range r.entries(table) {
		p, place, value := Parameter{Name: v.Key, Start: start}, "parameter "+v.Key, v
		if v.Kind == input.Table {
			r.only(v, place, "default", "about", "type")
			value, p.About = v.Get("default"), r.text(v.Get("about"))
		}
		r.Defaults[p.Name], p.Default = r.expression(value, place), r.text(value)
		number, err := input.ParseNumber(p.Default)
		p.Fraction = err == nil && (!number.Value.IsInt() || strings.Contains(p.Default, "."))
		if kind := r.oneOf(v.Get("type"), "type", []string{"whole", "fraction"}); kind != "" {
			p.Fraction = kind == "fraction"
		}
		switch {
		case p.Name == "n" && start == "":
			r.Parameters[0].Default = p.Default
			continue
		case slices.Contains([]string{"model", "daemon", "measure", "start", "faults", "from"}, p.Name):
			r.failf(v.Line, "%q has a meaning of its own on the command line, so it cannot name a parameter", p.Name)
		}
		r.declare(p.Name, "a parameter", v.Line)
		r.Parameters = append(r.Parameters, p)
	}
}

// readVariable reads an entry of [state]: a set of numbers, "bool" or a list of named values, perhaps on tracks.
func (r *reader) readVariable(v *input.Value) {
	d := Declaration{Name: v.Key}
	if name, _, onTracks := strings.Cut(v.Key, "["); onTracks {
		d.Name, d.Tracks = strings.TrimSpace(name), r.parse(v.Key, v.Line, "state "+v.Key)
		if r.err != nil || d.Tracks.Tree.Kind != expr.Index {
			r.failf(v.Line, `state %s: a variable on tracks is declared as "l[1..k]"`, v.Key)
			return
		}
		d.Tracks.Tree = d.Tracks.Tree.Args[0]
		if track, set, ok := d.Tracks.Tree.Binding(); ok {
			if d.Track, d.Tracks.Tree = track, set; r.IsNeighbours(set.Name) {
				r.failf(v.Line, `state %s: for one variable for each neighbour, declare "%s[1..max_degree]", and `+
					"read it as %[2]s[port(q)]", v.Key, d.Name)
			}
		} else if d.Tracks.Tree.Kind != expr.Range && d.Tracks.Tree.Kind != expr.Set {
			r.failf(v.Line, `state %s: give the tracks as a range, as in "%s[1..%v]"`, v.Key, d.Name, d.Tracks.Tree)
		}
	}
	r.declare(d.Name, "a variable", v.Line)
	switch place := "state " + d.Name; {
	case v.Text == "bool":
		d.Domain = r.parse("{0..1}", v.Line, place)
	case v.Kind == input.Number || v.Kind == input.Bool:
		r.failf(v.Line, `%s: give the values that it can take, such as "0..3" or "bool"`, place)
	case v.Kind == input.List && !slices.ContainsFunc(v.Items,
		func(item *input.Value) bool { return item.Kind != input.String || !expr.IsName(item.Text) }):
		for i, item := range v.Items {
			if value, shared := r.Labels[item.Text]; !shared || value != int64(i) {
				r.declare(item.Text, valueOf+d.Name, item.Line)
			}
			r.Labels[item.Text], d.Labels = int64(i), append(d.Labels, item.Text)
		}
		d.Domain = r.parse(fmt.Sprintf("{0..%d}", len(d.Labels)-1), v.Line, place)
	default:
		d.Domain = r.set(v, place)
	}
	r.State = append(r.State, d)
}

// markKind finds the variables that are pointers or identifiers. A file may use those words as names of its own.
func (r *reader) markKind(d *Declaration) {
	words := strings.Split(strings.Trim(d.Domain.Text, "{} "), ", ")
	switch word := words[0]; {
	case len(words) == 2 && slices.ContainsFunc(words, r.IsNeighbours) && slices.Contains(words, "none"):
		d.Pointer = true
	case len(words) > 1:
	case r.IsNeighbours(word):
		d.Pointer, d.NeverNone = true, true
	case r.declared[word] == "" || r.declared[word] == "a variable":
		d.Pointer, d.Identifier = word == "pointer", word == "identifier"
	}
}

// readDefinition reads an entry of [define], whose key may list arguments, as in "gap(i)".
func (r *reader) readDefinition(v *input.Value) {
	name, _, hasArguments := strings.Cut(v.Key, "(")
	name = strings.TrimSpace(name)
	if strings.Contains(name, "[") {
		r.failf(v.Line, `definition %s: arguments go in round brackets, as in "gap(i)"`, v.Key)
	}
	r.declare(name, "a definition", v.Line)
	d := Definition{Body: r.expression(v, "definition "+name)}
	if hasArguments {
		head := r.parse(v.Key, v.Line, "definition "+name).Tree
		if head == nil || head.Kind != expr.Call {
			r.failf(v.Line, `definition %s: a definition with arguments is headed as "gap(i)"`, v.Key)
			return
		}
		for _, arg := range head.Args {
			if arg.Kind != expr.Name || arg.Path != nil || slices.Contains(d.Arguments, arg.Name) {
				r.failf(v.Line, "definition %s: each argument must be a name of its own; "+
					"for a base case write i == 1 ? a : b", v.Key)
			}
			d.Arguments = append(d.Arguments, arg.Name)
		}
	}
	r.Definitions[name] = d
}
