package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"example.org/settle/plots"
	"example.org/settle/results"
	"example.org/settle/results/store"
	"example.org/settle/sim"
)

// open reads the folder, if there is one, and refuses a request that conflicts with it.
func (x *execution) open() (err error) {
	switch {
	case x.Out == "" && x.Shard != store.Shard{}:
		return refuse("a shard needs a folder to share with the others: give --out")
	case x.Out == "":
		return nil
	case x.store == nil:
		if x.store, err = openFolder(x.Out); err != nil {
			return err
		}
	}
	x.study = x.study.asStored(x.store.Plans())
	return x.store.Check(x.study.origin())
}

// asStored returns the study with each model under the digest that the stored plans know it by.
// So a change in how rules are fingerprinted orphans no folder.
func (s *Study) asStored(plans []store.Plan) *Study {
	named := *s
	named.Sweeps, named.Claims, named.Figures = slices.Clone(s.Sweeps), slices.Clone(s.Claims), slices.Clone(s.Figures)
	for i, f := range named.Figures {
		if f.Trial != nil {
			named.Figures[i].Trial = new(*f.Trial)
		}
	}
	for _, plan := range plans {
		var stored Study
		if !slices.ContainsFunc(named.allSweeps(), func(sweep *Sweep) bool {
			digest, has := plan.Models[sweep.Model.name]
			return has && digest != sweep.Model.fingerprint()
		}) || json.Unmarshal(plan.Request, &stored) != nil {
			continue
		}
		for _, sweep := range named.allSweeps() {
			for _, old := range stored.allSweeps() {
				if m := *sweep.Model; old.Model.name == m.name && old.Model.fingerprint() == m.fingerprint() {
					m.origin.digest, sweep.Model = plan.Models[m.name], &m
				}
			}
		}
	}
	return &named
}

// engine returns the engine of a task's trials: today's, or in a report the one that drew them.
func (x *execution) engine(t *task) sim.Engine {
	if x.plan != nil {
		return x.plan.EngineOf(t.engine.Name)
	}
	return t.engine
}

// warnOfKept names the user's files that stand where a report's would.
func (x *execution) warnOfKept(report results.Report) error {
	if x.Out == "" {
		return nil
	}
	notes, err := plots.Kept(x.Out, report)
	for _, note := range notes {
		x.warn(note)
	}
	return refused(err)
}

// outline returns the report that a study will make, with names alone.
func (x *execution) outline(a *agenda) results.Report {
	var played sim.Tally
	played.Add(1, 1)
	report := results.Report{Inputs: x.study.inputs()}
	for _, sweep := range x.study.Sweeps {
		for _, t := range a.sweeps[sweep.Name] {
			t.result.Tally = &played
			defer func() { t.result.Tally = nil }()
			report.Points = append(report.Points, t.result)
		}
	}
	for _, f := range x.study.Figures {
		report.Figures = append(report.Figures, f.Figure)
	}
	if len(report.Figures) == 0 {
		report.Figures = x.usualFigures(a)
	}
	for _, t := range x.study.Tables {
		report.Tables = append(report.Tables, results.Table{Name: t.Name})
	}
	for _, c := range x.study.Claims {
		report.Claims = append(report.Claims, results.Claim{Name: c.Name})
	}
	return report
}

// inputs returns the text of each table that the study read.
func (s *Study) inputs() (texts []string) {
	for _, c := range s.Claims {
		if c.Table != "" {
			texts = append(texts, c.Table)
		}
	}
	return texts
}

func openFolder(path string) (*store.Store, error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return nil, refuse("%s is a file, and not a folder for results", path)
	}
	return store.Open(path)
}

// close ends the work on the folder, given how the work went, and returns the error to report.
func (x *execution) close(err error) error {
	switch {
	case IsRefusal(err):
		return cmp.Or(x.store.Withdraw(), err)
	case errors.Is(err, context.Canceled):
		return cmp.Or(x.store.Flush(), err)
	}
	return cmp.Or(err, x.store.Flush())
}

// lookUp returns the value under a key, from earlier in this execution or from the store.
// Where nothing may be computed, a value that is not there is an error.
func lookUp[T any](x *execution, p *point, key string) (value T, found bool, err error) {
	x.mu.Lock()
	value, found = x.known[key].(T)
	x.mu.Unlock()
	if !found && x.store != nil {
		value, found, err = store.Get[T](x.store, key)
	}
	if err == nil && !found && x.recall {
		err = notStored{x.Out, p}
	}
	return value, found, err
}

type notStored struct {
	folder string
	point  *point
}

func (e notStored) Error() string {
	return fmt.Sprintf("%s does not hold all that is asked of %v; the study or run with --out %[1]s computes what is missing", e.folder, e.point)
}

// keep records a value under a key, which must name all that decides it.
func keep[T any](x *execution, key string, value T) error {
	x.mu.Lock()
	x.known[key] = value
	x.mu.Unlock()
	if x.store == nil || x.dry {
		return nil
	}
	return store.Put(x.store, key, value)
}

// remember returns the value under a key, and computes it only if it is not known.
func remember[T any](x *execution, p *point, key string, compute func() (T, error)) (T, error) {
	value, found, err := lookUp[T](x, p, key)
	if err != nil || found {
		return value, err
	}
	if value, err = compute(); err != nil {
		return value, err
	}
	return value, keep(x, key, value)
}
