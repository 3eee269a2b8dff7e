package bench

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/network"
	rulefile "example.org/settle/sim/protocol"
	"example.org/settle/sim/sampler/protocols"
)

// protocol is the family of rings that a rule file defines.
type protocol struct{ *rulefile.Protocol }

func (p protocol) numbers() []string {
	var names []string
	for _, parameter := range p.Parameters {
		if !slices.Contains(names, parameter.Name) {
			names = append(names, parameter.Name)
		}
	}
	return append(names, "faults")
}

func (protocol) choices() []string     { return []string{"daemon", "start", "measure"} }
func (p protocol) fingerprint() string { return p.Fingerprint() }

func (p protocol) words(choice string) (words []string) {
	switch choice {
	case "daemon":
		for _, daemon := range p.Daemons {
			words = append(words, string(daemon))
		}
	case "start":
		words = slices.Clone(p.Starts)
	case "measure":
		words = []string{string(network.Steps), string(network.Moves), string(network.Rounds)}
	}
	return words
}

func (p protocol) usage() string {
	var words []string
	for _, parameter := range p.Parameters {
		if parameter.Start == "" {
			words = append(words, strings.TrimSuffix(parameter.Name+"="+parameter.Default, "="))
		}
	}
	return strings.Join(words, " ")
}

func (p protocol) at(s settings) (*point, error) {
	request := rulefile.Request{
		Params: maps.Clone(s.numbers), Start: s.choices["start"], From: s.from, Unchecked: s.unchecked,
		Daemon: network.Daemon(s.choices["daemon"]), Measure: network.Measure(s.choices["measure"]),
	}
	var err error
	if faults := s.numbers["faults"]; faults != nil {
		delete(request.Params, "faults")
		if request.Faults, err = wholeNumber("faults", faults, 0, math.MaxInt32); err != nil {
			return nil, err
		}
	}
	request, err = p.Resolve(request)
	if out, found := errors.AsType[*rulefile.RuledOutError](err); found {
		return nil, ruledOut{err, out.Names}
	} else if err != nil {
		return nil, err
	}

	r := &ringPoint{request: request, setup: sync.OnceValues(func() (network.Setup, error) { return p.Setup(request) })}
	params := numberParams(p.numbers(), request.Params)
	start := results.Param{Name: "start", Value: request.Start}
	if request.From != "" {
		// However a configuration is typed, it is the same point.
		setup, err := r.setup()
		if err != nil {
			return nil, err
		}
		start = results.Param{Name: "from", Value: setup.System.FormatConfig(setup.Start)}
	}
	params = append(params,
		results.Param{Name: "daemon", Value: string(request.Daemon)},
		start,
		results.Param{Name: "measure", Value: string(request.Measure)},
		results.Param{Name: "faults", Value: strconv.Itoa(request.Faults)},
	)
	values := maps.Clone(request.Params)
	values["faults"] = big.NewRat(int64(request.Faults), 1)
	return &point{
		params: params, values: values, unit: string(request.Measure),
		id: fmt.Sprint(p.Fingerprint(), " ", params), subject: r, engine: protocols.Engine,
	}, nil
}

// ringPoint is one ring with its daemon, measure and start.
type ringPoint struct {
	request rulefile.Request
	setup   func() (network.Setup, error)
}

func (r *ringPoint) check() error {
	_, err := r.setup()
	return refused(err)
}

func (r *ringPoint) source(maxSteps uint64) (sim.Source, error) {
	setup, err := r.setup()
	if err != nil {
		return nil, err
	}
	return protocols.New(setup, maxSteps)
}

func (r *ringPoint) solve(ctx context.Context, opts exact.Options) (results.Law, error) {
	setup, err := r.setup()
	if err != nil {
		return results.Law{}, err
	}
	return exact.Protocol(ctx, setup, opts)
}

// size is the number of processes or players, or 1 where the model has no n.
func (p *point) size() float64 {
	if n := p.values["n"]; n != nil {
		size, _ := n.Float64()
		return max(size, 1)
	}
	return 1
}

// inSteps returns the point with its time counted in the daemon's steps, as caps count it.
func (p *point) inSteps() *point {
	r, isRing := p.subject.(*ringPoint)
	if !isRing || r.request.Measure == network.Steps {
		return p
	}
	counted := *p
	counted.subject = &ringPoint{request: r.request, setup: func() (network.Setup, error) {
		setup, err := r.setup()
		setup.Measure = network.Steps
		return setup, err
	}}
	return &counted
}
