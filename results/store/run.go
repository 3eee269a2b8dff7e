package store

import (
	"context"
	"errors"
	"fmt"

	"example.org/settle/sim"
)

// missing returns the chunks of a shard that are not stored.
func (s *Store) missing(plan *Plan, shard Shard) []sim.Part {
	s.mu.Lock()
	defer s.mu.Unlock()
	var parts []sim.Part
	for i, point := range plan.Points {
		own := shard.span(i, point.chunking().Chunks())
		_, gaps := cover(point, s.blocks[point.Stream])
		for _, gap := range gaps {
			if span := (sim.Span{First: max(gap.First, own.First), End: min(gap.End, own.End)}); span.First < span.End {
				parts = append(parts, sim.Part{Job: i, Span: span})
			}
		}
	}
	return parts
}

// Remaining returns, for each of the plan's jobs, how many trials [Store.Run] would play.
func (s *Store) Remaining(plan *Plan, shard Shard) []uint64 {
	trials := make([]uint64, len(plan.Points))
	for _, part := range s.missing(plan, shard) {
		trials[part.Job] += plan.Points[part.Job].chunking().TrialsIn(part.Span)
	}
	return trials
}

// Run plays the shard's chunks that are not stored yet, and stores each within a
// second of its end. The chunks that ended are stored even if Run fails or ctx ends.
// The plan must come from [NewPlan].
func (s *Store) Run(ctx context.Context, pool sim.Pool, plan *Plan, shard Shard) error {
	if len(plan.jobs) != len(plan.Points) {
		return errors.New("a plan that was read from a folder cannot be run")
	}
	if shard != (Shard{}) && !shard.valid() {
		return fmt.Errorf("there is no shard %v", shard)
	}
	left := s.Remaining(plan, shard)
	accumulators := map[int]*accumulator{}
	err := pool.Play(ctx, plan.jobs, s.missing(plan, shard), func(job int, chunk uint64, tally *sim.Tally) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		if accumulators[job] == nil {
			accumulators[job] = &accumulator{plan.Points[job], map[sim.Span]*sim.Tally{}}
			s.journal.accumulators[accumulators[job]] = struct{}{}
		}
		accumulators[job].add(chunk, tally)
		if left[job] -= tally.Trials(); left[job] == 0 {
			s.commit(accumulators[job])
			delete(accumulators, job)
		}
		s.flushSoon()
		return s.journal.err
	})
	s.mu.Lock()
	for _, p := range accumulators {
		s.commit(p)
	}
	s.mu.Unlock()
	if flushErr := s.Flush(); flushErr != nil {
		return flushErr
	}
	return err
}

// commit turns an accumulator that will get no more chunks into stored blocks. The caller holds s.mu.
func (s *Store) commit(p *accumulator) {
	blocks, stream := p.blocks(), p.point.Stream
	s.blocks[stream] = append(s.blocks[stream], blocks...)
	s.journal.addBlocks(stream, blocks)
	delete(s.journal.accumulators, p)
}

// Tallies returns the tally of each of the plan's jobs, or an [*IncompleteError].
func (s *Store) Tallies(plan *Plan) ([]sim.Tally, error) {
	if parts := s.missing(plan, Shard{}); len(parts) > 0 {
		return nil, s.incomplete(plan, parts)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	tallies := make([]sim.Tally, len(plan.Points))
	for i, point := range plan.Points {
		used, _ := cover(point, s.blocks[point.Stream])
		for _, b := range used {
			if err := b.addTo(&tallies[i]); err != nil {
				return nil, err
			}
		}
	}
	return tallies, nil
}

// incomplete returns the error that counts the points with missing trials, and names the shards that should run
// them.
func (s *Store) incomplete(plan *Plan, parts []sim.Part) *IncompleteError {
	points := map[int]bool{}
	unfinished := make([]bool, plan.shards)
	for _, part := range parts {
		points[part.Job] = true
		if plan.shards > 0 {
			markOwners(unfinished, part.Job, plan.Points[part.Job].chunking().Chunks(), part.Span)
		}
	}
	err := &IncompleteError{Folder: s.folder(), Points: len(points), Shards: plan.shards}
	for i, missing := range unfinished {
		if missing {
			err.Missing = append(err.Missing, i+1)
		}
	}
	return err
}
