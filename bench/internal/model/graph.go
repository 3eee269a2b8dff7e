package model

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"example.org/settle/bench/internal/graphs"
	"example.org/settle/results"
	"example.org/settle/sim/input"
	"example.org/settle/sim/topology"
)

// Ring names the default graph.
const Ring = "ring"

// maxGraph6Shown is the most processes of a graph whose graph6 text names it in a table.
const maxGraph6Shown = 20

// GraphParameters lists the parameters that choose a graph.
func GraphParameters() []Parameter {
	return append([]Parameter{
		{Name: "graph", Words: graphs.FamilyNames(), Usual: Ring, NamesGraph: true},
		{Name: "graph6", Words: []string{}},
	}, Numeric("width", "degree", "instance")...)
}

// GraphChoice is the graph, or the random family, that some settings name.
type GraphChoice struct {
	// Graph is zero for the ring, which the rules build, and where each trial draws its own.
	graphs.Graph
	// Family is zero for a graph from a file.
	Family topology.Family
	Shape  topology.Shape
	// Params names the choice in tables, and Values holds the numbers among them.
	Params results.Params
	Values map[string]*big.Rat
}

// Varies reports whether each trial draws its own graph.
func (c GraphChoice) Varies() bool { return c.Family.Random && c.Graph.Graph == nil }

// ChooseGraph reads n and the [GraphParameters]. It leaves out those that the family does not take.
func ChooseGraph(s Settings) (c GraphChoice, err error) {
	name, text := s.Words["graph"], s.Words["graph6"]
	if name == "" && text == "" {
		name = Ring
	}
	if name != "" {
		c.Params = results.Params{{Name: "graph", Value: name}}
	}
	family, isFamily := topology.FamilyNamed(name)
	switch {
	case isFamily && text != "":
		return c, fmt.Errorf("graph=%s and graph6=%s both give the graph; use one", name, text)
	case name == Ring:
		c.Family = family
		return c, nil
	case isFamily:
		c.Family = family
		return c, c.chooseShape(s)
	case name != "":
		if c.Graph, err = s.Graphs.Find(name); err != nil {
			return c, err
		}
	}
	if text != "" {
		g, err := topology.ParseGraph6(text)
		if err != nil {
			return c, err
		} else if name != "" && g.Digest() != c.ID {
			return c, RuledOut{fmt.Errorf("%s is not the graph %s", name, text), []string{"graph"}}
		}
		c.Graph = graphs.SetOf(g)[0]
	}
	if _, line := graphs.Split(name); name == "" || line > 0 && c.N() <= maxGraph6Shown {
		var written strings.Builder
		err = c.Write(&written, topology.Graph6)
		c.Params = append(c.Params, results.Param{Name: "graph6", Value: strings.TrimSpace(written.String())})
	}
	return c, err
}

func (c *GraphChoice) chooseShape(s Settings) (err error) {
	f, n := c.Family, s.Numbers["n"]
	if n == nil {
		return fmt.Errorf("graph=%s needs a value for n, as in n=16", f.Name)
	}
	if c.Shape.N, err = WholeNumber("n", n, 2, math.MaxInt32); err != nil {
		return RuledOut{fmt.Errorf("n=%s is not allowed: a graph has from 2 to %d processes",
			input.FormatNumber(n), topology.MaxProcesses), []string{"n"}}
	}
	c.Values = map[string]*big.Rat{}
	for _, name := range f.Parameters {
		c.Values[name] = s.Numbers[name]
	}
	if width := c.Values["width"]; width != nil {
		if c.Shape.Width, err = WholeNumber("width", width, 1, topology.MaxProcesses); err != nil {
			return err
		}
	}
	if degree := c.Values["degree"]; degree != nil {
		if c.Shape.Degree, _ = degree.Float64(); c.Shape.Degree <= 0 {
			err := fmt.Errorf("degree=%s is not allowed: degree is above 0", input.FormatNumber(degree))
			return RuledOut{err, []string{"degree"}}
		}
	}
	if instance := s.Numbers["instance"]; f.Random && instance != nil {
		if !instance.IsInt() || !instance.Num().IsUint64() {
			return fmt.Errorf("instance=%s is not allowed: it is a whole number from 0 to 2^64-1", input.FormatNumber(instance))
		}
		c.Shape.Instance, c.Values["instance"] = instance.Num().Uint64(), instance
	}
	c.Shape, err = f.Resolve(c.Shape)
	if size, found := errors.AsType[*topology.SizeError](err); found {
		values := NumberParams(size.Names, s.Numbers)
		return RuledOut{fmt.Errorf("graph=%s does not allow %v: %w", f.Name, values, err), size.Names}
	} else if err != nil {
		return err
	}
	for name, byDefault := range map[string]float64{"width": float64(c.Shape.Width), "degree": c.Shape.Degree} {
		if slices.Contains(f.Parameters, name) && c.Values[name] == nil {
			c.Values[name] = new(big.Rat).SetFloat64(byDefault)
		}
	}
	c.Params = append(c.Params, NumberParams([]string{"width", "degree", "instance"}, c.Values)...)
	if !f.Random || c.Values["instance"] != nil {
		c.Graph, err = s.Graphs.Build(f, c.Shape)
	}
	return err
}

// OneGraph is [ChooseGraph] with no rules at hand. It builds the ring too, and its Params have n.
func OneGraph(s Settings) (GraphChoice, error) {
	c, err := ChooseGraph(s)
	if err == nil && c.Family.Name == Ring {
		err = c.chooseShape(s)
	}
	switch n := s.Numbers["n"]; {
	case err != nil:
		return c, err
	case c.Varies():
		return c, ErrVaries
	case n != nil && n.Cmp(big.NewRat(int64(c.N()), 1)) != 0:
		return c, RuledOut{fmt.Errorf("%v has n=%d, not %s", c.Params, c.N(), input.FormatNumber(n)), []string{"n", "graph"}}
	}
	c.Params = append(c.Params, results.Param{Name: "n", Value: strconv.Itoa(c.N())})
	return c, nil
}

// Unused gives the reason for each of the settings that the graph does not take.
func (c GraphChoice) Unused(s Settings) map[string]error {
	reasons := map[string]error{}
	for name, needs := range map[string]string{
		"width":    "graph=grid or graph=torus",
		"degree":   "graph=regular, graph=gnp or graph=geometric",
		"instance": "a random family; a graph of a graph6 file is named by its line, as in graph=all.g6:17",
	} {
		if s.Numbers[name] != nil && c.Values[name] == nil {
			reasons[name] = fmt.Errorf("%s needs %s", name, needs)
		}
	}
	return reasons
}

// ErrVaries says why a random family has no exact answer, trace or facts.
var ErrVaries = errors.New("a random family draws a new graph for each trial; " +
	"name one graph with instance=1, or several with instance=1..20")

// Facts gives what a formula can read of a graph.
var Facts = map[string]func(*topology.Graph) int{
	"max_degree": (*topology.Graph).MaxDegree,
	"diameter":   (*topology.Graph).Diameter,
	"edges":      (*topology.Graph).Edges,
}

// Fact returns one of the [Facts] of a point's graph.
func (p *Point) Fact(name string) (*big.Rat, error) {
	g, err := p.Protocol().Graph()
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s has no one value: %w", name, err)
	case name == "diameter" && !g.Connected():
		return nil, errors.New("the graph is not connected, so it has no diameter")
	}
	return big.NewRat(int64(Facts[name](g)), 1), nil
}
