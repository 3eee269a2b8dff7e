package protocol

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
)

// The starts that every protocol has, unless it lists its own.
const randomStart, zeroStart = "random", "zero"

// Resolve checks a request and fills in its defaults, without binding the rules.
// Values that the protocol rules out give a *RuledOutError.
func (p *Protocol) Resolve(r Request) (Request, error) {
	r.Daemon, r.Measure = cmp.Or(r.Daemon, p.Daemons[0]), cmp.Or(r.Measure, network.Steps)
	if r.From == "" {
		r.Start = cmp.Or(r.Start, p.Starts[0])
	}
	err := cmp.Or(p.allows("daemon", string(r.Daemon), names(p.Daemons), names(network.Daemons())),
		p.allows("measure", string(r.Measure), names(network.Measures()), nil))
	switch {
	case err != nil:
	case r.From == "":
		err = p.allows("start", r.Start, p.Starts, []string{randomStart, zeroStart})
	case r.Start != "":
		err = fmt.Errorf("start=%s and --from both give the first configuration; use one", r.Start)
	}
	if err != nil {
		return r, err
	}
	if r.Params, err = p.complete(r); err != nil {
		return r, err
	}
	switch n := r.Params["n"].Num().Int64(); {
	case r.Faults != 0 && p.invariant.tree != nil:
		return r, fmt.Errorf("%s does not allow faults=%d: random states would break its invariant, %s", p.Name, r.Faults, p.invariant.text)
	case r.Faults < 0 || int64(r.Faults) > n:
		return r, &RuledOutError{p.Name, fmt.Sprintf("n=%d faults=%d", n, r.Faults), []string{"n", "faults"}, "0 <= faults <= n"}
	}
	return r, nil
}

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

// parameterNames lists the protocol's own parameters, then those of a start.
func (p *Protocol) parameterNames(start string) []string {
	var list []string
	for _, parameter := range p.Parameters {
		if parameter.Start == "" || parameter.Start == start {
			list = append(list, parameter.Name)
		}
	}
	return list
}

// spell returns "n=5 k=2".
func (p *Protocol) spell(params Params) string {
	var parts []string
	for _, parameter := range p.Parameters {
		if x := params[parameter.Name]; x != nil {
			parts = append(parts, parameter.Name+"="+input.FormatNumber(x))
		}
	}
	return strings.Join(parts, " ")
}

func (p *Protocol) ruledOut(params Params, named []string, needs string) error {
	chosen := Params{}
	for _, name := range named {
		chosen[name] = params[name]
	}
	return &RuledOutError{p.Name, p.spell(chosen), named, needs}
}

func checkProcesses(n *big.Rat) bool {
	return n.IsInt() && n.Cmp(big.NewRat(2, 1)) >= 0 && n.Cmp(big.NewRat(maxProcesses, 1)) <= 0
}

// complete returns the request's parameters with their defaults, if the protocol allows them.
func (p *Protocol) complete(r Request) (Params, error) {
	taken := p.parameterNames(r.Start)
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		switch i := slices.IndexFunc(p.Parameters, func(other Parameter) bool { return other.Name == name }); {
		case i < 0:
			return nil, fmt.Errorf("%s has no parameter %q%s", p.Name, name, input.Suggest(name, taken))
		case !slices.Contains(taken, name):
			return nil, fmt.Errorf("%s takes %s only with start=%s", p.Name, name, p.Parameters[i].Start)
		}
	}
	params := Params{}
	for _, parameter := range p.Parameters {
		if !slices.Contains(taken, parameter.Name) {
			continue
		}
		x, err := p.valueOf(parameter, r.Params[parameter.Name], params)
		if err != nil {
			return nil, err
		}
		if params[parameter.Name] = x; !x.IsInt() && !parameter.Fraction {
			return nil, fmt.Errorf("%s does not allow %s=%s: it needs a whole number", p.Name, parameter.Name, input.FormatNumber(x))
		}
	}
	sized := checkProcesses(params["n"])
	if !r.Unchecked {
		if err := p.meets(slices.Concat(p.require, p.starts[r.Start].require), params, taken); err != nil {
			return nil, err
		}
	}
	switch {
	case !sized && params["n"].Cmp(big.NewRat(2, 1)) < 0:
		return nil, p.ruledOut(params, []string{"n"}, "n >= 2")
	case !sized:
		return nil, fmt.Errorf("%s does not allow n=%s: the limit is %d processes", p.Name, params["n"].RatString(), maxProcesses)
	}
	return params, nil
}

func (p *Protocol) valueOf(parameter Parameter, given *big.Rat, earlier Params) (*big.Rat, error) {
	e := p.defaults[parameter.Name]
	switch {
	case given != nil:
		return new(big.Rat).Set(given), nil
	case e.tree == nil:
		return nil, fmt.Errorf("%s needs a value for %s, as in %[2]s=5", p.Name, parameter.Name)
	}
	b := p.newBinder(earlier)
	leave := b.enter(e)
	number, fixed := b.numberOf(b.compile(e.tree, scope{}))
	if !fixed {
		b.failf("a default can read only earlier parameters")
	}
	if leave(); b.err != nil {
		return nil, b.failure
	}
	return new(big.Rat).Set(number.Rat()), nil
}

// meets returns a *RuledOutError for the first requirement that fails.
func (p *Protocol) meets(requirements []expression, params Params, taken []string) error {
	b := p.newBinder(params)
	for _, e := range requirements {
		if holds, err := b.decide(e); err != nil {
			return err
		} else if !holds {
			named := slices.DeleteFunc(slices.Clone(taken), func(name string) bool { return !p.mentions(e.tree, name) })
			return p.ruledOut(params, named, e.text)
		}
	}
	return nil
}

// mentions reports whether a tree may read a parameter. Any definition may.
func (p *Protocol) mentions(n *expr.Node, name string) bool {
	_, defined := p.definitions[n.Name]
	return n.Name == name || defined || slices.ContainsFunc(n.Args, func(arg *expr.Node) bool { return p.mentions(arg, name) })
}

// decide returns the truth of a condition on the parameters.
func (b *binder) decide(e expression) (bool, error) {
	if e.tree == nil {
		return true, nil
	}
	leave := b.enter(e)
	holds := b.fixed(b.condition(e.tree, scope{}), e.tree) == 1
	leave()
	return holds, b.failure
}

// Bind returns the system at the given parameters, with defaults for the others.
func (p *Protocol) Bind(params Params) (*network.System, error) {
	params, err := p.complete(Request{Params: params})
	if err != nil {
		return nil, err
	}
	b, err := p.bind(params)
	if err != nil {
		return nil, err
	}
	return b.system, nil
}

// Setup resolves a request, binds the rules and builds the start.
func (p *Protocol) Setup(r Request) (network.Setup, error) {
	r, err := p.Resolve(r)
	if err != nil {
		return network.Setup{}, err
	}
	b, err := p.bind(r.Params)
	if err != nil {
		return network.Setup{}, err
	}
	s := b.system
	setup := network.Setup{System: s, Daemon: r.Daemon, Measure: r.Measure, Faults: r.Faults}
	switch {
	case r.From != "":
		setup.Start, err = s.ParseConfig(r.From)
	case r.Start != randomStart:
		setup.Start, err = b.namedStart(r.Start)
	case s.Nodes[s.Invariant].Hi == 0:
		err = input.Errorf(p.File, p.invariant.line, "invariant: no configuration keeps it at %s", p.spell(r.Params))
	}
	if err == nil && r.Start == homeStart && !r.Unchecked && !s.NewEvaluator().Legitimate(setup.Start) {
		err = input.Errorf(p.File, p.starts[homeStart].line, "start home must be legitimate, and at %s it is not", p.spell(r.Params))
	}
	if err != nil {
		return network.Setup{}, err
	}
	return setup, nil
}

// Applies reports whether a claim speaks of a resolved request.
func (p *Protocol) Applies(c Claim, r Request) (bool, error) {
	if c.Start != r.Start || c.Daemon != r.Daemon || c.Measure != r.Measure || r.Faults != 0 {
		return false, nil
	}
	return p.newBinder(r.Params).decide(c.when)
}
