package bench

import (
	"context"
	"fmt"
	"time"

	"example.org/settle/results"
)

// Validate finds the mistakes in a study, and any conflict with the folder Out. It changes nothing.
func (r Runner) Validate(ctx context.Context, study *Study) error {
	_, err := r.execution(study).list(ctx)
	return err
}

// Estimate lists the points that a study has yet to simulate, with their trials, caps and
// estimated times. It solves and runs pilots, as the study would, but changes nothing.
func (r Runner) Estimate(ctx context.Context, study *Study) (results.Table, error) {
	x := r.execution(study)
	x.dry = true
	a, err := x.list(ctx)
	if err != nil {
		return results.Table{}, err
	}
	schedule, err := x.prepare(ctx)
	for i := 0; i < len(a.figures) && err == nil; i++ {
		err = a.figures[i].checkData(ctx, x)
	}
	if err != nil {
		return results.Table{}, err
	}
	loads := x.loads(schedule)
	seconds, err := x.timeAll(ctx, loads)
	if err != nil {
		return results.Table{}, err
	}
	points := make([]results.Point, len(loads))
	for i, l := range loads {
		points[i] = l.record()
	}
	// The columns that name a point are those that come before the results in any table of points.
	table := results.ExactTable(points)
	named := len(table.Columns) - len(results.ExactTable(nil).Columns) + 1
	table.Columns = append(table.Columns[:named], results.Columns("trials", "max_steps", "steps", "exact", "seconds")...)
	total := 0.0
	for i, l := range loads {
		total += seconds[i]
		table.Rows[i] = append(table.Rows[i][:named], results.CountCell(uint64(l.trials)), roughCell(float64(l.sizing.MaxSteps)),
			roughCell(l.sizing.Steps), results.BoolCell(l.result.Law != nil), roughCell(seconds[i]))
	}
	table.Notes = []string{fmt.Sprintf("%s to simulate, estimated at %s on %s.",
		counted(len(loads), "point"), formatSeconds(total), counted(int(x.cores()), "core"))}
	return table, nil
}

// timeAll estimates the seconds of each load on all cores. Of many loads it probes only some,
// and scales the others of the same model from the last that it probed.
func (x *execution) timeAll(ctx context.Context, loads []load) ([]float64, error) {
	const mostProbed = 500
	seconds, probed := make([]float64, len(loads)), 0
	for i, l := range loads {
		last := loads[probed]
		if i%(1+len(loads)/mostProbed) != 0 && l.model == last.model && last.trials > 0 {
			seconds[i] = seconds[probed] * (l.ceiling() / last.ceiling())
			continue
		}
		alone, err := x.seconds(ctx, l, max(quickProbes, thoroughProbes/time.Duration(len(loads))))
		if err != nil {
			return nil, err
		}
		seconds[i], probed = alone/x.cores(), i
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
