package plan

import (
	"context"
	"sync/atomic"
	"testing"

	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/study"
	"example.org/settle/sim"
)

// counted has trials of five steps, and counts those that are played.
type counted struct {
	model.Instance
	played atomic.Uint64
}

func (c *counted) Trials(uint64, bool) (sim.Source, error) { return c, nil }
func (c *counted) ChunkTrials() uint64                     { return 16 }
func (c *counted) NewSampler() sim.Sampler                 { return c }

func (c *counted) Sample(_ context.Context, _ sim.Key, trials uint64, into *sim.Tally) error {
	c.played.Add(trials)
	into.Add(5, trials)
	return nil
}

func TestPilotOfLoneTrialsIsSmallerThanItsRun(t *testing.T) {
	trials := new(counted)
	load := Load{Task: listing.Task{
		Point: &model.Point{Instance: trials}, Sweep: study.Sweep{Trials: 100},
		Traits: model.Traits{MayNotEnd: true, Work: model.Work{Start: 1000, Step: 10}},
	}}
	size, err := Planner{}.size(t.Context(), &load, false)
	if played := trials.played.Load(); err != nil || size.MaxSteps != leastCap || played == 0 || played >= 100 {
		t.Errorf("%d trials gave %+v; %v", played, size, err)
	}
}
