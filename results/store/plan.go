package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.org/settle/sim"
)

// Origin is what all the requests in one folder must agree on.
type Origin struct {
	Seed uint64 `json:"seed,string"`
	// Models maps each model's name to its rules, or to a digest of them.
	Models map[string]string `json:"models"`
}

// Plan is one request: the trials that it needs, and what the caller needs to report on them later.
type Plan struct {
	Origin
	// Engines maps each engine that the plan uses to the version of its random streams.
	Engines map[string]int `json:"engines,omitempty"`
	// Sampler is the version of any engine that Engines leaves out.
	Sampler int `json:"sampler"`
	// Request is the caller's own description of the request, which the store does not read.
	Request json.RawMessage `json:"request"`
	Points  []Point         `json:"points"`

	jobs   []sim.Job // nil in a plan that was read from a folder
	shards int
}

// Point is the trials that one job of a plan needs.
type Point struct {
	// Stream is a digest of all that decides the trials of each chunk.
	Stream      string `json:"stream"`
	ChunkTrials uint64 `json:"chunk_trials"`
	Trials      uint64 `json:"trials"`
}

// NewPlan describes a request for the trials of some jobs. Trials that were stored under
// another version of a job's engine, or another chunk size, are not mixed with the new ones.
func NewPlan(origin Origin, request json.RawMessage, jobs []sim.Job) *Plan {
	plan := &Plan{Origin: origin, Engines: map[string]int{}, Sampler: 1, Request: request,
		Points: make([]Point, len(jobs)), jobs: jobs}
	for i, job := range jobs {
		size := job.Source.ChunkTrials()
		stream := digest(fmt.Appendf(nil, "%d %d %d %s", job.Engine.Version, size, job.Seed, job.ID))
		plan.Points[i], plan.Engines[job.Engine.Name] = Point{stream[:nameLength], size, job.Trials}, job.Engine.Version
	}
	return plan
}

// EngineOf returns the version of an engine that drew the plan's trials.
func (p Plan) EngineOf(name string) sim.Engine {
	return sim.Engine{Name: name, Version: cmp.Or(p.Engines[name], p.Sampler)}
}

// OtherEngine returns a message if the folder holds trials of the model from another version of the engine, and ""
// otherwise. Such trials cannot be reused.
func (s *Store) OtherEngine(model string, engine sim.Engine) string {
	for _, plan := range s.Plans() {
		if _, has := plan.Models[model]; has && len(plan.Points) > 0 &&
			(plan.Engines == nil || plan.Engines[engine.Name] > 0) {
			if stored := plan.EngineOf(engine.Name); stored != engine {
				return fmt.Sprintf("%s holds trials from version %d of the engine for %s, which cannot be mixed "+
					"with those of version %d", s.folder(), stored.Version, engine.Name, engine.Version)
			}
		}
	}
	return ""
}

// Plans returns every stored plan.
func (s *Store) Plans() []Plan {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.plans)
}

// nameLength is how many hexadecimal digits of a digest make a name.
const nameLength = 32

func (p Plan) validate() error {
	if slices.ContainsFunc(p.Points, func(point Point) bool { return point.ChunkTrials == 0 }) {
		return errors.New("a point has no chunk size")
	}
	return nil
}

func (p Point) chunking() sim.Chunking { return sim.Chunking{Trials: p.Trials, Size: p.ChunkTrials} }

// latest points to the plan that was begun last.
type latest struct {
	Plan   string `json:"plan"`
	Shards int    `json:"shards"`
}

func (l latest) validate() error {
	if l.Plan != filepath.Base(l.Plan) || l.Shards < 0 || l.Shards > MaxShards {
		return errors.New("it names no plan, or no possible number of shards")
	}
	return nil
}

// Check returns a [*ConflictError] if the folder holds results of another seed, or of
// other rules under the name of one of the origin's models.
func (s *Store) Check(origin Origin) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	// Two requests that began at once may have left plans that conflict. Streams
	// keep their trials apart, so one stored plan that agrees is enough.
	if len(s.plans) > 0 && !slices.ContainsFunc(s.plans, func(p Plan) bool { return p.Seed == origin.Seed }) {
		return &ConflictError{s.folder(), fmt.Sprintf("of seed %d, not seed %d", s.plans[0].Seed, origin.Seed)}
	}
	for _, name := range slices.Sorted(maps.Keys(origin.Models)) {
		known, same := false, false
		for _, stored := range s.plans {
			rules, ok := stored.Models[name]
			known, same = known || ok, same || ok && rules == origin.Models[name]
		}
		if known && !same {
			return &ConflictError{s.folder(), fmt.Sprintf("of %q from before its rules changed", name)}
		}
	}
	return nil
}

func (s *Store) folder() string { return filepath.Dir(s.dir) }

// Begin checks a plan as [Store.Check] does, stores it, and makes it the folder's latest.
// Shards is the number of shards that it is split into, or 0.
func (s *Store) Begin(plan *Plan, shards int) error {
	if err := s.Check(plan.Origin); err != nil {
		return err
	}
	text, err := encode(*plan)
	if err != nil {
		return err
	}
	name := planPrefix + digest(text)[:nameLength] + ".json"
	path := filepath.Join(s.dir, name)
	if _, err := os.Stat(path); err != nil {
		if err := writeFile(path, *plan); err != nil {
			return err
		}
	}
	s.mu.Lock()
	s.plans, s.begun = append(s.plans, *plan), true
	s.mu.Unlock()
	plan.shards = shards
	return writeFile(filepath.Join(s.dir, latestFile), latest{name, shards})
}

// ErrEmpty reports a folder in which no plan was ever begun.
var ErrEmpty = errors.New("no stored results")

// Latest returns the plan that was begun last. It can be tallied, but not run.
func (s *Store) Latest() (*Plan, error) {
	last, err := readFile[latest](filepath.Join(s.dir, latestFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s holds %w; a command with Runner.Out stores them", s.folder(), ErrEmpty)
	} else if err != nil {
		return nil, err
	}
	plan, err := readFile[Plan](filepath.Join(s.dir, last.Plan))
	if err != nil {
		return nil, err
	}
	plan.shards = last.Shards
	return &plan, nil
}
