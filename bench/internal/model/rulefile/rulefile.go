// Package rulefile makes models of protocols: a rule file, with a daemon, a start and a measure.
package rulefile

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.org/settle/bench/internal/model"
	"example.org/settle/results"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/sampler/protocols"
)

type rules struct {
	*protocol.Protocol
	about model.Description
}

// Parse reads a rule file.
func Parse(file, text string) (model.Model, error) {
	p, err := protocol.Parse(file, text)
	if err != nil {
		return nil, err
	}
	r := &rules{p, model.Description{Name: p.Name, About: p.Title, Fingerprint: p.Fingerprint()}}
	var usage []string
	for _, own := range p.Parameters {
		r.about.Parameters = append(r.about.Parameters, model.Parameter{Name: own.Name, OfStart: own.Start != ""})
		if own.Start == "" {
			usage = append(usage, strings.TrimSuffix(own.Name+"="+own.Default, "="))
		}
	}
	r.about.Usage = strings.Join(usage, " ")
	r.about.Parameters = append(r.about.Parameters,
		model.Parameter{Name: "faults", Usual: "0", OfStart: true},
		model.Parameter{Name: "daemon", Words: words(p.Daemons), Usual: string(p.Daemons[0])},
		model.Parameter{Name: "start", Words: p.Starts, Usual: p.Starts[0], OfStart: true},
		model.Parameter{Name: "measure", Words: words(network.Measures()), Usual: string(network.Steps), OfMeasure: true},
	)
	for _, claim := range p.Claims {
		r.about.ClosedForms = append(r.about.ClosedForms, r.closedForm(claim))
	}
	return r, nil
}

func words[W ~string](values []W) (list []string) {
	for _, value := range values {
		list = append(list, string(value))
	}
	return list
}

func (r *rules) closedForm(c protocol.Claim) model.ClosedForm {
	return model.ClosedForm{
		Name: c.Name, Formula: c.Formula, Relation: c.Relation, Of: results.Quantity(c.Of),
		Words: map[string]string{"daemon": string(c.Daemon), "measure": string(c.Measure), "start": c.Start},
		Scope: strings.TrimSuffix(
			fmt.Sprintf("start=%s daemon=%s measure=%s where %s", c.Start, c.Daemon, c.Measure, c.When), " where "),
		Applies: func(p *model.Point) (bool, error) {
			request, err := r.request(p.Settings)
			if err != nil {
				return false, err
			}
			return r.Applies(c, request)
		},
	}
}

func (r *rules) Describe() model.Description { return r.about }

// request turns settings into a request with its defaults filled in.
func (r *rules) request(s model.Settings) (request protocol.Request, err error) {
	request = protocol.Request{
		Params: maps.Clone(s.Numbers), Start: s.Words["start"], From: s.From, Unchecked: s.Unchecked,
		Daemon: network.Daemon(s.Words["daemon"]), Measure: network.Measure(s.Words["measure"]),
	}
	if faults := s.Numbers["faults"]; faults != nil {
		delete(request.Params, "faults")
		if request.Faults, err = model.WholeNumber("faults", faults, 0, math.MaxInt32); err != nil {
			return request, err
		}
	}
	request, err = r.Resolve(request)
	if out, found := errors.AsType[*protocol.RuledOutError](err); found {
		err = model.RuledOut{Err: err, Names: out.Names}
	}
	return request, err
}

func (r *rules) At(s model.Settings) (*model.Point, error) {
	request, err := r.request(s)
	if err != nil {
		return nil, err
	}
	at := instance{sync.OnceValues(func() (network.Setup, error) { return r.Setup(request) })}
	start := results.Param{Name: "start", Value: request.Start}
	if request.From != "" {
		// However a configuration is typed, it is the same point.
		setup, err := at.setup()
		if err != nil {
			return nil, err
		}
		start = results.Param{Name: "from", Value: setup.System.FormatConfig(setup.Start)}
	}
	params := slices.Concat(model.NumberParams(r.about.Numbers(), request.Params), results.Params{
		{Name: "daemon", Value: string(request.Daemon)},
		start,
		{Name: "measure", Value: string(request.Measure)},
		{Name: "faults", Value: strconv.Itoa(request.Faults)},
	})
	values := maps.Clone(request.Params)
	values["faults"] = big.NewRat(int64(request.Faults), 1)
	return &model.Point{
		Params: params, Values: values, Unit: string(request.Measure), ID: fmt.Sprint(r.about.Fingerprint, " ", params),
		Engine: protocols.Engine, Instance: at, Network: at,
	}, nil
}
