package rulefile

import (
	"math"
	"slices"

	"example.org/settle/results"
	"example.org/settle/sim/network"
	"example.org/settle/sim/topology"
)

// publish turns a run of a system into the trace that users see. Pointers change from ports to neighbours' numbers,
// and the trace gains what is needed to draw it. A nil trace stays so.
func publish(system *network.System, trace *results.Trace) {
	if trace == nil {
		return
	}
	trace.Graph = traceGraph(system.Graph)
	for v, variable := range system.Vars {
		if !variable.Pointer {
			continue
		}
		trace.Pointers = append(trace.Pointers, variable.Name)
		trace.Steps = slices.Clone(trace.Steps) // two counterexamples may share their steps
		for i := range trace.Steps {
			step := &trace.Steps[i]
			step.State = slices.Clone(step.State)
			for j := range system.N {
				if cell := &step.State[j*len(system.Vars)+v]; *cell == 0 {
					*cell = results.None
				} else {
					*cell = int64(system.Through(j, *cell))
				}
			}
		}
	}
}

// configOf returns the configuration of a step of a trace, with ports in its pointers.
func configOf(system *network.System, trace results.Trace, step int) network.Config {
	c := slices.Clone(trace.Steps[step].State)
	for v := range system.Vars {
		for j := 0; trace.IsPointer(v) && j < system.N; j++ {
			cell := &c[j*len(system.Vars)+v]
			*cell = int64(system.Graph.Port(j, int(*cell)))
		}
	}
	return c
}

func traceGraph(g *topology.Graph) *results.TraceGraph {
	if g == nil || g.IsRing() && g.Names() == nil {
		return nil
	}
	record := &results.TraceGraph{Names: g.Names()}
	if g.N() > results.MaxDrawnProcesses || g.Edges() > results.MaxDrawnEdges {
		return record
	}
	for j, place := range g.Layout() {
		record.Places = append(record.Places, [2]float64{math.Round(1e4*place[0]) / 1e4, math.Round(1e4*place[1]) / 1e4})
		for _, k := range g.Neighbours(j) {
			if j < int(k) {
				record.Edges = append(record.Edges, [2]int{j, int(k)})
			}
		}
	}
	return record
}
