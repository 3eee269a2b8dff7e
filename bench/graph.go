package bench

import (
	"context"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/graph"

	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/sweep"
	"example.org/settle/results"
	"example.org/settle/sim/topology"
)

// Graph is an undirected graph on processes 0..N-1. A [Model]'s WithGraph lets its sweeps name one.
type Graph = topology.Graph

// NewGraph returns the graph of n processes with the given edges. An edge listed twice or both ways is one edge.
func NewGraph(n int, edges [][2]int32) (*Graph, error) {
	g, err := topology.New(n, edges)
	return g, refusal.Mark(err)
}

// GraphOf copies one of gonum's graphs. The processes are its nodes, in the order of their IDs.
func GraphOf(g graph.Undirected) (*Graph, error) {
	var ids []int64
	for nodes := g.Nodes(); nodes.Next(); {
		ids = append(ids, nodes.Node().ID())
	}
	slices.Sort(ids)
	var edges [][2]int32
	for j, id := range ids {
		for neighbours := g.From(id); neighbours.Next(); {
			k, _ := slices.BinarySearch(ids, neighbours.Node().ID())
			edges = append(edges, [2]int32{int32(j), int32(k)})
		}
	}
	return NewGraph(len(ids), edges)
}

// NamedGraph is a graph with the parameters that name it.
type NamedGraph struct {
	*Graph
	Params results.Params
}

// Graphs returns the graphs that parameters such as "graph=gnp n=20 instance=1..5" or "graph=all6.g6" name.
func (r Runner) Graphs(ctx context.Context, params string) (all []NamedGraph, err error) {
	chosen, note, err := sweep.Graphs(ctx, params)
	if err != nil {
		return nil, err
	} else if note != "" {
		r.warn([]string{note})
	}
	for _, c := range chosen {
		all = append(all, NamedGraph{c.Graph.Graph, c.Params})
	}
	return all, nil
}

// GraphTable lists the facts of some graphs. One that is not connected has no diameter.
func GraphTable(all []NamedGraph) (table results.Table) {
	names := slices.DeleteFunc([]string{"graph", "graph6", "n", "width", "degree", "instance"}, func(name string) bool {
		return !slices.ContainsFunc(all, func(g NamedGraph) bool { return g.Params.Get(name) != "" })
	})
	table.Columns = results.Columns(append(names, "edges", "max_degree", "diameter", "connected", "digest")...)
	for _, g := range all {
		var row []results.Cell
		for _, name := range names {
			row = append(row, results.ValueCell(g.Params.Get(name)))
		}
		var diameter results.Cell
		if g.Connected() {
			diameter = results.ValueCell(strconv.Itoa(g.Diameter()))
		}
		table.Rows = append(table.Rows, append(row, results.CountCell(uint64(g.Edges())), results.CountCell(uint64(g.MaxDegree())),
			diameter, results.BoolCell(g.Connected()), results.TextCell(g.Digest())))
	}
	return table
}
