// Package protocoltest supplies systems and configurations for other packages' tests.
package protocoltest

import (
	"cmp"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/topology"
)

// Builtin returns the setup of a point such as "kmutex-bi n=5 k=2 start=zero".
// It takes graph, daemon, chance, measure, start and faults, a bare "--unchecked", and last a "--from ...".
func Builtin(tb testing.TB, point string) network.Setup {
	tb.Helper()
	name, rest, _ := strings.Cut(point, " ")
	p, err := protocol.Builtin(name)
	if err != nil {
		tb.Fatal(err)
	}
	setup, err := p.Setup(Request(tb, rest))
	if err != nil {
		tb.Fatal(err)
	}
	return setup
}

// Request reads what follows the name in a point for Builtin.
func Request(tb testing.TB, text string) protocol.Request {
	tb.Helper()
	text, from, _ := strings.Cut(text, "--from ")
	r := protocol.Request{Params: protocol.Params{}, From: strings.Trim(from, "'")}
	for word := range strings.FieldsSeq(text) {
		var err error
		switch name, value, _ := strings.Cut(word, "="); name {
		case "--unchecked":
			r.Unchecked = true
		case "daemon":
			r.Daemon = network.Daemon(value)
		case "measure":
			r.Measure = network.Measure(value)
		case "graph":
			r.Family = value
		case "chance":
			r.Chance, _ = new(big.Rat).SetString(value)
		case "start":
			r.Start = value
		case "faults":
			r.Faults, err = strconv.Atoi(value)
		default:
			var number input.Decimal
			number, err = input.ParseNumber(value)
			r.Params[name] = number.Value
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
	if r.Family != "" {
		r.Graph = graph(tb, r.Family, r.Params)
	}
	return r
}

// graph builds a member of a family, and takes its width, degree and instance out of the parameters.
func graph(tb testing.TB, name string, params protocol.Params) *topology.Graph {
	tb.Helper()
	take := func(name string) float64 {
		value, _ := cmp.Or(params[name], new(big.Rat)).Float64()
		delete(params, name)
		return value
	}
	shape := topology.Shape{N: int(params["n"].Num().Int64()), Width: int(take("width")), Degree: take("degree"),
		Instance: uint64(take("instance"))}
	family, _ := topology.FamilyNamed(name)
	g, err := family.Build(shape)
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

// System returns the system of a RuleFile, which has 2 to 6 processes.
func System(r *rand.Rand) *network.System {
	text := RuleFile(r)
	p, err := protocol.Parse("random.toml", text)
	if err != nil {
		panic(err.Error() + "\n" + text)
	}
	s, err := p.Bind(nil)
	if err != nil {
		panic(err.Error() + "\n" + text)
	}
	return s
}

// Daemons returns the daemons that a system can run under.
func Daemons(s *network.System) []network.Daemon {
	for _, rule := range s.Rules {
		if slices.ContainsFunc(rule.Writes, func(w network.Write) bool { return w.Offset != 0 || w.Linked }) {
			return []network.Daemon{network.Central, network.RoundRobin}
		}
	}
	return network.Daemons()
}

// Config returns a uniformly random configuration, which need not keep the invariant.
func Config(r *rand.Rand, s *network.System) network.Config {
	var c network.Config
	for j := range s.N {
		for _, v := range s.Vars {
			c = append(c, v.Domain(j).At(r.Int64N(v.Domain(j).Size())))
		}
	}
	return c
}

// Draws returns a uniformly random value for each of a system's draws.
func Draws(r *rand.Rand, s *network.System) []int64 {
	draws := make([]int64, len(s.Draws))
	for i, d := range s.Draws {
		draws[i] = r.Int64N(d.Size)
	}
	return draws
}
