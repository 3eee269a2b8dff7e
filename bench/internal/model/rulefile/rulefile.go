// Package rulefile makes models of protocols: a rule file, with a daemon, a start and a measure.
package rulefile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"example.org/settle/bench/internal/model"
	"example.org/settle/results"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/sampler/protocols"
	"example.org/settle/sim/topology"
)

type rules struct {
	*protocol.Protocol
	about model.Description
	own   []string // the file's parameters, which hide those of the same name that choose a graph or a daemon
}

// Parse reads a rule file.
func Parse(file, text string) (model.Model, error) {
	p, err := protocol.Parse(file, text)
	if err != nil {
		return nil, err
	}
	r := &rules{Protocol: p, about: model.Description{Name: p.Name, About: p.Title, Fingerprint: p.Fingerprint()}}
	r.about.Properties = statedProperties(p)
	var usage []string
	for _, own := range p.Parameters {
		r.about.Parameters = append(r.about.Parameters, model.Parameter{Name: own.Name, OfStart: own.Start != ""})
		if own.Start == "" {
			usage = append(usage, strings.TrimSuffix(own.Name+"="+own.Default, "="))
		}
	}
	r.about.Usage = strings.Join(usage, " ")
	r.own = r.about.Names()
	for _, added := range append(model.GraphParameters(), model.Parameter{Name: "chance", Usual: "0.5"}, choiceParameter) {
		if !slices.Contains(r.own, added.Name) {
			r.about.Parameters = append(r.about.Parameters, added)
		}
	}
	r.about.Parameters = append(r.about.Parameters,
		model.Parameter{Name: "faults", Usual: "0", OfStart: true},
		model.Parameter{Name: "daemon", Words: words(p.Daemons), Usual: string(p.Daemons[0])},
		model.Parameter{Name: "start", Words: p.Starts, Usual: p.Starts[0], OfStart: true},
		model.Parameter{Name: "measure", Words: words(p.Measures), Usual: string(network.Steps), OfMeasure: true},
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
	form := model.ClosedForm{
		Name: c.Name, Formula: c.Formula, Relation: c.Relation, Of: results.Quantity(c.Of),
		Words: map[string]string{"daemon": string(c.Daemon), "measure": string(c.Measure), "start": c.Start},
		Scope: strings.TrimSuffix(
			fmt.Sprintf("start=%s daemon=%s measure=%s where %s", c.Start, c.Daemon, c.Measure, c.When), " where "),
		Applies: func(p *model.Point) (bool, error) {
			request, _, err := r.request(p.Settings)
			if err != nil || p.Adversary != "" && c.Of != string(results.WorstCase) { // the others are for a random daemon
				return false, err
			}
			return r.Applies(c, request)
		},
	}
	if _, isFamily := topology.FamilyNamed(c.Graph); isFamily && c.Graph != model.Ring {
		form.Words["graph"], form.Scope = c.Graph, "graph="+c.Graph+" "+form.Scope
	}
	return form
}

func (r *rules) Describe() model.Description { return r.about }

// half is the chance of moving that goes without saying.
var half = big.NewRat(1, 2)

// request turns settings into a request with its defaults filled in, and the graph that they name.
func (r *rules) request(s model.Settings) (request protocol.Request, graph model.GraphChoice, err error) {
	request = protocol.Request{
		Params: protocol.Params{}, Start: s.Words["start"], From: s.From, Unchecked: s.Unchecked,
		Daemon: network.Daemon(s.Words["daemon"]), Measure: network.Measure(s.Words["measure"]),
	}
	numbers := s.Numbers
	s.Numbers = map[string]*big.Rat{"n": numbers["n"]}
	for name, value := range numbers {
		if slices.Contains(r.own, name) {
			request.Params[name] = value
		} else {
			s.Numbers[name] = value
		}
	}
	if faults := numbers["faults"]; faults != nil {
		if request.Faults, err = model.WholeNumber("faults", faults, 0, math.MaxInt32); err != nil {
			return request, graph, err
		}
	}
	chance := s.Numbers["chance"]
	adversary, err := adversaryOf(s)
	if err != nil {
		return request, graph, err
	}
	distributed := cmp.Or(request.Daemon, r.Daemons[0]) == network.Distributed
	if chance != nil && chance.Cmp(half) != 0 && distributed && adversary == "" {
		request.Chance = chance
	}
	if graph, err = model.ChooseGraph(s); err != nil {
		return request, graph, err
	}
	request.Graph, request.Family, request.AnyGraph = graph.Graph.Graph, graph.Family.Name, graph.Varies()
	given := request.Params
	request, err = r.Resolve(request)
	if err != nil {
		return request, graph, onGraph(err, graph)
	}
	maps.Copy(request.Params, given) // over a random family, Resolve stops at the first default that reads the graph
	return request, graph, nil
}

// onGraph names the graph in a request's error, and marks what a range may pass over.
func onGraph(err error, graph model.GraphChoice) error {
	out, ruledOut := errors.AsType[*protocol.RuledOutError](err)
	g, fromFile := graph.Graph.Graph, graph.Family.Name == ""
	if g != nil && (fromFile || ruledOut && len(out.Names) == 0) {
		err = fmt.Errorf("%v: %w", graph.Params, err)
	}
	switch {
	case !ruledOut:
		return err
	case g != nil && fromFile:
		return model.RuledOut{Err: err, Names: append(slices.Clip(out.Names), "graph")}
	case g != nil && len(out.Names) == 0:
		return model.RuledOut{Err: err, Names: []string{"n", "width", "degree", "instance"}}
	}
	return model.RuledOut{Err: err, Names: out.Names}
}

// bind returns the setup of a request. Over a random family, that is on the graph of the given instance.
func (r *rules) bind(request protocol.Request, graph model.GraphChoice, instance uint64) (setup network.Setup, err error) {
	if request.AnyGraph {
		request.AnyGraph, graph.Shape.Instance = false, instance
		if request.Graph, err = graph.Family.Build(graph.Shape); err != nil {
			return setup, err
		}
	}
	switch setup, err = r.Setup(request); {
	case err == nil || request.Graph == nil:
		return setup, err
	case graph.Varies():
		return setup, fmt.Errorf("%v instance=%d: %w", graph.Params, instance, err)
	}
	return setup, fmt.Errorf("%v: %w", graph.Params, err)
}

func (r *rules) At(s model.Settings) (*model.Point, error) {
	request, graph, err := r.request(s)
	if err != nil {
		return nil, err
	} else if request.AnyGraph && request.From != "" {
		return nil, fmt.Errorf("a first configuration belongs to one graph: %w", model.ErrVaries)
	}
	setupOn := func(instance uint64) (network.Setup, error) { return r.bind(request, graph, instance) }
	at := newInstance(func() (network.Setup, error) { return setupOn(1) })
	at.oneSize = graph.Family.Name == ""
	at.adversary, _ = adversaryOf(s) // request has checked it
	p := &model.Point{Unit: string(request.Measure), Engine: protocols.Engine, Adversary: at.adversary, Instance: at, Network: at}
	p.Tails = model.Tails{OtherMeasure: request.Measure != network.Steps, Crowds: at.crowds}
	if at.adversary != "" && !request.AnyGraph {
		p.Tails.Solve = at.extremeTails
	}
	if request.AnyGraph {
		p.Instance, p.Network, p.Tails.Crowds = varying{at, setupOn}, varying{at, setupOn}, varying{at, setupOn}.crowds
	}
	p.Observe = func(text string) (model.Observation, error) { return r.observe(p, request, graph, text) }
	start := results.Param{Name: "start", Value: request.Start}
	if request.From != "" {
		// However a configuration is typed, it is the same point.
		setup, err := at.setup()
		if err != nil {
			return nil, err
		}
		start = results.Param{Name: "from", Value: setup.System.FormatConfig(setup.Start)}
	}
	r.name(p, request, graph, start)
	if p.Unused = graph.Unused(s); s.Numbers["chance"] != nil && p.Values["chance"] == nil {
		p.Unused["chance"] = errors.New("chance needs daemon=distributed")
		if p.Adversary != "" {
			p.Unused["chance"] = errors.New("chance needs daemon=distributed and choice=random")
		}
	}
	maps.DeleteFunc(p.Unused, func(name string, _ error) bool { return slices.Contains(r.own, name) })
	return p, nil
}

// name fills in a point's parameters, values and ID. The ring, a random choice and a chance of 1/2 go without saying.
func (r *rules) name(p *model.Point, request protocol.Request, graph model.GraphChoice, start results.Param) {
	p.Values = map[string]*big.Rat{"faults": big.NewRat(int64(request.Faults), 1)}
	maps.Copy(p.Values, graph.Values)
	if request.Daemon == network.Distributed && p.Adversary == "" && !slices.Contains(r.own, "chance") {
		p.Values["chance"] = cmp.Or(request.Chance, half)
	}
	chance := model.NumberParams([]string{"chance"}, p.Values)
	maps.Copy(p.Values, request.Params)
	choice := r.choiceParams(p.Adversary)
	params := func(graph, chance results.Params) results.Params {
		return slices.Concat(model.NumberParams(r.own, request.Params), graph,
			results.Params{{Name: "daemon", Value: string(request.Daemon)}}, choice, chance, results.Params{
				start,
				{Name: "measure", Value: string(request.Measure)},
				{Name: "faults", Value: strconv.Itoa(request.Faults)},
			})
	}
	shown := slices.DeleteFunc(slices.Clone(graph.Params), func(v results.Param) bool { return slices.Contains(r.own, v.Name) })
	p.Implied = params(shown, chance)
	if request.Chance == nil {
		chance = nil
	}
	if p.Adversary == "" {
		choice = nil
	}
	if graph.Family.Name == model.Ring {
		shown = nil
	}
	p.Params, p.Identity = params(shown, chance), params(r.identity(request, graph), chance)
	p.ID = fmt.Sprint(r.about.Fingerprint, " ", p.Identity)
	if p.Quantity = r.Counted(request.Measure); p.Quantity != "" {
		p.ID += " cost=" + r.CostFingerprint(request.Measure)
	}
}

// identity names a graph in a point's ID: by its edges, wherever they came from.
func (r *rules) identity(request protocol.Request, graph model.GraphChoice) results.Params {
	if !request.AnyGraph {
		if request.Graph == nil || request.Graph.IsRing() {
			return nil
		}
		return results.Params{{Name: "graph", Value: graph.ID}}
	}
	// The fingerprint leaves out the defaults, and those that read the graph have no one value.
	params := slices.Clone(graph.Params)
	for _, own := range r.Parameters {
		if request.Params[own.Name] == nil && (own.Start == "" || own.Start == request.Start) {
			params = append(params, results.Param{Name: own.Name, Value: strings.Join(strings.Fields(own.Default), "")})
		}
	}
	return params
}
