package plan

import (
	"context"
	"fmt"
	"time"

	"example.org/settle/bench/internal/prose"
	"example.org/settle/results"
)

// Estimate lists loads with their trials, caps and estimated times.
func (p Planner) Estimate(ctx context.Context, loads []Load) (results.Table, error) {
	seconds, err := p.timeAll(ctx, loads)
	if err != nil {
		return results.Table{}, err
	}
	points := make([]results.Point, len(loads))
	for i, l := range loads {
		points[i] = l.Record()
	}
	// The columns that name a point are those that come before the results in any table of points.
	table := results.ExactTable(points)
	named := len(table.Columns) - len(results.ExactTable(nil).Columns) + 1
	table.Columns = append(table.Columns[:named], results.Columns("trials", "max_steps", "steps", "exact", "seconds")...)
	total := 0.0
	for i, l := range loads {
		total += seconds[i]
		table.Rows[i] = append(table.Rows[i][:named], results.CountCell(uint64(l.Count)), roughCell(float64(l.Sizing.MaxSteps)),
			roughCell(l.Sizing.Steps), results.BoolCell(l.Law != nil), roughCell(seconds[i]))
	}
	table.Notes = []string{fmt.Sprintf("%s to simulate, estimated at %s on %s.",
		prose.Count(len(loads), "point"), prose.Seconds(total), prose.Count(int(p.Team.Cores()), "core"))}
	return table, nil
}

// timeAll estimates the seconds of each load on all cores. Of many loads it probes only some,
// and scales the others of the same model from the last that it probed.
func (p Planner) timeAll(ctx context.Context, loads []Load) ([]float64, error) {
	const mostProbed = 500
	seconds, probed, cores := make([]float64, len(loads)), 0, p.Team.Cores()
	for i, l := range loads {
		if last := loads[probed]; i%(1+len(loads)/mostProbed) != 0 && l.Model == last.Model && last.Count > 0 {
			seconds[i] = seconds[probed] * (l.mostSeconds() / last.mostSeconds())
			continue
		}
		alone, err := l.seconds(ctx, cores/float64(len(loads)), max(quickProbes, thoroughProbes/time.Duration(len(loads))))
		if err != nil {
			return nil, err
		}
		seconds[i], probed = alone/cores, i
	}
	return seconds, nil
}

// roughCell shows three digits, and nothing for 0.
func roughCell(x float64) results.Cell {
	if x == 0 {
		return results.Cell{}
	}
	rough, _ := results.ParseNumber(results.Float(x).Text(3))
	return results.NumberCell(rough)
}
