package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/internal/bind"
	"example.org/settle/sim/protocol/internal/rulefile"
	"example.org/settle/sim/topology"
)

// Resolve checks a request and fills in its defaults, without binding the rules.
// Values that the protocol rules out give a *RuledOutError.
func (p *Protocol) Resolve(r Request) (Request, error) {
	r.Daemon, r.Measure = cmp.Or(r.Daemon, p.Daemons[0]), cmp.Or(r.Measure, network.Steps)
	if r.From == "" {
		r.Start = cmp.Or(r.Start, p.Starts[0])
	}
	err := cmp.Or(p.allows("daemon", string(r.Daemon), rulefile.Names(p.Daemons), rulefile.Names(network.Daemons())),
		p.allows("measure", string(r.Measure), rulefile.Names(p.Measures), nil))
	switch {
	case err != nil:
	case r.From == "":
		err = p.allows("start", r.Start, p.Starts, []string{rulefile.RandomStart, rulefile.ZeroStart})
	case r.Start != "":
		err = fmt.Errorf("start=%s and Sweep.From both give the first configuration; use one", r.Start)
	}
	if err != nil {
		return r, err
	}
	if c := r.Chance; c != nil && (r.Daemon != network.Distributed || c.Sign() <= 0 || c.Cmp(big.NewRat(1, 1)) >= 0) {
		return r, &RuledOutError{p.Name, fmt.Sprintf("daemon=%s chance=%s", r.Daemon, input.FormatNumber(c)), []string{"chance"},
			"daemon=distributed and 0 < chance < 1"}
	}
	if r.Params, err = p.complete(r); err != nil {
		return r, err
	}
	switch n := r.Params["n"].Num().Int64(); {
	case r.Faults != 0 && p.rules.Invariant.Tree != nil:
		return r, fmt.Errorf("%s does not allow faults=%d: random states would break its invariant, %s", p.Name,
			r.Faults, p.rules.Invariant.Text)
	case r.Faults < 0 || int64(r.Faults) > n:
		return r, &RuledOutError{p.Name, fmt.Sprintf("n=%d faults=%d", n, r.Faults), []string{"n", "faults"},
			"0 <= faults <= n"}
	}
	return r, nil
}

// allows returns an error unless the name is allowed. A name that is known but not allowed gets no spelling hint.
func (p *Protocol) allows(what, name string, allowed, known []string) error {
	switch {
	case slices.Contains(allowed, name):
		return nil
	case slices.Contains(known, name):
		return fmt.Errorf("%s does not allow %s=%s; it allows %s", p.Name, what, name, strings.Join(allowed, ", "))
	}
	hint := input.Suggest(name, allowed)
	if strings.HasSuffix(hint, "?") {
		hint += " " + p.Name + " allows " + strings.Join(allowed, ", ")
	}
	return fmt.Errorf("unknown %s %q%s", what, name, hint)
}

func (p *Protocol) ruledOut(params Params, named []string, needs string) error {
	chosen := Params{}
	for _, name := range named {
		chosen[name] = params[name]
	}
	return &RuledOutError{p.Name, p.FormatParams(chosen), named, needs}
}

// complete returns the request's parameters with their defaults, if the protocol allows them.
func (p *Protocol) complete(r Request) (Params, error) {
	taken := p.ParameterNames(r.Start)
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		switch i := slices.IndexFunc(p.Parameters, func(other Parameter) bool { return other.Name == name }); {
		case i < 0:
			return nil, fmt.Errorf("%s has no parameter %q%s", p.Name, name, input.Suggest(name, taken))
		case !slices.Contains(taken, name):
			return nil, fmt.Errorf("%s takes %s only with start=%s", p.Name, name, p.Parameters[i].Start)
		}
	}
	params, g := Params{}, r.Graph
	if n := r.Params["n"]; g != nil && n != nil && n.Cmp(big.NewRat(int64(g.N()), 1)) != 0 {
		return nil, p.ruledOut(r.Params, []string{"n"}, fmt.Sprintf("n=%d, as the graph has so many processes", g.N()))
	}
	// Most files say nothing of the graph in their parameters, so the ring is built only for those that do.
	withGraph := func(read func() error) error {
		err := read()
		if errors.Is(err, bind.ErrNoGraph) && !r.AnyGraph && params["n"] != nil && bind.AllowsProcesses(params["n"]) {
			g = topology.Ring(int(params["n"].Num().Int64()))
			return read()
		}
		return err
	}
	for _, parameter := range p.Parameters {
		if !slices.Contains(taken, parameter.Name) {
			continue
		}
		x := r.Params[parameter.Name]
		if parameter.Name == "n" && g != nil {
			x = big.NewRat(int64(g.N()), 1)
		}
		err := withGraph(func() (err error) {
			value, err := p.valueOf(parameter, x, params, g)
			x = cmp.Or(value, x)
			return err
		})
		if errors.Is(err, bind.ErrNoGraph) && r.AnyGraph {
			return params, p.checkSize(params) // what follows may read this parameter
		} else if err != nil {
			return nil, err
		}
		if params[parameter.Name] = x; !x.IsInt() && !parameter.Fraction {
			return nil, fmt.Errorf("%s does not allow %s=%s: it needs a whole number", p.Name, parameter.Name,
				input.FormatNumber(x))
		}
	}
	if !r.Unchecked {
		requirements := slices.Concat(p.rules.Require, p.rules.NamedStarts[r.Start].Require)
		err := withGraph(func() error { return p.meets(requirements, params, g, taken) })
		if err != nil && !errors.Is(err, bind.ErrNoGraph) {
			return nil, err
		}
	}
	return params, p.checkSize(params)
}

func (p *Protocol) checkSize(params Params) error {
	switch n := params["n"]; {
	case n == nil:
		return fmt.Errorf("%s needs a value for n, as in n=5", p.Name)
	case bind.AllowsProcesses(n):
		return nil
	case n.Cmp(big.NewRat(2, 1)) < 0:
		return p.ruledOut(params, []string{"n"}, "n >= 2")
	default:
		return fmt.Errorf("%s does not allow n=%s: the limit is %d processes", p.Name, n.RatString(), bind.MaxProcesses)
	}
}

// valueOf returns the value given for a parameter, or else its default.
func (p *Protocol) valueOf(parameter Parameter, given *big.Rat, earlier Params, g *topology.Graph) (*big.Rat, error) {
	e := p.rules.Defaults[parameter.Name]
	switch {
	case given != nil:
		return new(big.Rat).Set(given), nil
	case e.Tree == nil:
		return nil, fmt.Errorf("%s needs a value for %s, as in %[2]s=5", p.Name, parameter.Name)
	}
	return bind.Default(p.rules, earlier, g, e)
}

// meets returns a *RuledOutError for the first requirement that fails.
func (p *Protocol) meets(requirements []rulefile.Expression, params Params, g *topology.Graph, taken []string) error {
	i, err := bind.FirstFalse(p.rules, params, g, requirements...)
	if i < 0 || err != nil {
		return err
	}
	e := requirements[i]
	named := slices.DeleteFunc(slices.Clone(taken), func(name string) bool { return !p.mentions(e.Tree, name) })
	if len(named) == 0 && g != nil {
		return &RuledOutError{p.Name, "this graph", nil, e.Text}
	}
	return p.ruledOut(params, named, e.Text)
}

// mentions reports whether a tree may read a parameter. Any definition may.
func (p *Protocol) mentions(n *expr.Node, name string) bool {
	_, defined := p.rules.Definitions[n.Name]
	return n.Name == name || defined ||
		slices.ContainsFunc(n.Args, func(arg *expr.Node) bool { return p.mentions(arg, name) })
}

// graph returns the graph of a resolved request.
func (r Request) graph() *topology.Graph {
	if r.Graph != nil || r.AnyGraph {
		return r.Graph
	}
	return topology.Ring(int(r.Params["n"].Num().Int64()))
}

// Bind returns the system at the given parameters, with defaults for the others.
func (p *Protocol) Bind(params Params) (*network.System, error) {
	params, err := p.complete(Request{Params: params})
	if err != nil {
		return nil, err
	}
	s, _, err := bind.System(p.rules, params, Request{Params: params}.graph(), bind.Quantities{})
	return s, err
}

// Setup resolves a request, binds the rules and builds the start.
func (p *Protocol) Setup(r Request) (network.Setup, error) {
	r, err := p.Resolve(r)
	if err != nil {
		return network.Setup{}, err
	}
	quantities := bind.Quantities{Costs: p.rules.CostsOf(r.Measure)}
	if r.Observe != "" {
		if quantities.Observed, err = p.rules.ParseObservable(r.Observe); err != nil {
			return network.Setup{}, fmt.Errorf("cannot observe `%s`: %w", r.Observe, err)
		}
	}
	s, namedStart, err := bind.System(p.rules, r.Params, r.graph(), quantities)
	if err != nil {
		return network.Setup{}, err
	}
	setup := network.Setup{System: s, Daemon: r.Daemon, Measure: r.Measure, Faults: r.Faults, Chance: r.Chance}
	switch {
	case r.From != "":
		setup.Start, err = s.ParseConfig(r.From)
	case r.Start != rulefile.RandomStart:
		setup.Start, setup.Drawn, err = namedStart(r.Start)
	case s.Nodes[s.Invariant].Hi == 0:
		err = input.Errorf(p.File, p.rules.Invariant.Line, "invariant: no configuration keeps it at %s",
			p.FormatParams(r.Params))
	}
	if err == nil && r.Start == bind.HomeStart && setup.Start != nil && !r.Unchecked && !s.NewEvaluator().Legitimate(setup.Start) {
		err = input.Errorf(p.File, p.rules.NamedStarts[bind.HomeStart].Line,
			"start home must be legitimate, and at %s it is not", p.FormatParams(r.Params))
	}
	if err != nil {
		return network.Setup{}, err
	}
	return setup, nil
}

// Applies reports whether a claim speaks of a resolved request.
func (p *Protocol) Applies(c Claim, r Request) (bool, error) {
	if r.Graph == nil && !r.AnyGraph {
		r.Family = "ring"
	}
	if c.Start != r.Start || c.Daemon != r.Daemon || c.Measure != r.Measure || r.Faults != 0 || r.Chance != nil ||
		c.Graph != r.Family && c.Graph != rulefile.AnyGraph {
		return false, nil
	}
	i, err := bind.FirstFalse(p.rules, r.Params, r.graph(), c.Condition)
	return i < 0, err
}
