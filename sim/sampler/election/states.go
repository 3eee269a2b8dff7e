package election

import (
	"context"
	"math/bits"

	"example.org/settle/sim"
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/janken"
	"example.org/settle/sim/sampler/internal/sampling"
)

// stateSampler plays rounds in the lanes as electionSampler does, but its queues hold whole states.
// So it serves every measure and any number of seats.
type stateSampler struct {
	*election
	machine *lanes.Machine
	waiting [][]janken.State // by the number of players
	stayers []uint64
	times   []uint64 // of the trials that have ended
	queue   []janken.State
}

func (s *stateSampler) Sample(ctx context.Context, key sim.Key, trials uint64, into *sim.Tally) error {
	s.machine.Seed(key)
	var settled sampling.SettledTimes
	for trials > 0 {
		cohort := min(trials, cohortTrials)
		trials -= cohort
		s.times = s.times[:0]
		for players := range s.waiting {
			s.waiting[players] = s.waiting[players][:0]
		}
		for range cohort {
			s.file(s.round.game.Start(s.players))
		}
		for players := s.players; players > 1; players-- {
			if err := s.playQueue(ctx, players, into); err != nil {
				return err
			}
			if players > reusedQueues {
				s.waiting[players] = nil
			}
		}
		settled.Add(s.times, into)
	}
	settled.Flush(into)
	return nil
}

// file puts a trial in the queue for its number of players, unless it has ended.
func (s *stateSampler) file(state janken.State) {
	if state.Ended() {
		s.times = append(s.times, s.ended(state))
	} else {
		s.waiting[state.Players] = append(s.waiting[state.Players], state)
	}
}

// playQueue plays the trials with so many players until each is capped or has had a decisive round.
func (s *stateSampler) playQueue(ctx context.Context, players int, into *sim.Tally) error {
	s.queue = s.waiting[players]
	if singles := s.round.singleRoundsPerPlay(players); len(s.queue) <= singles {
		for ; len(s.queue) > 0 && singles > 0; singles-- {
			if stay := s.round.playSingle(s.machine, players); stay < players {
				s.assign(0, stay, into)
			} else {
				s.assign(1, 0, into)
			}
		}
	}
	for len(s.queue) > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.stayers = s.round.play(s.machine, players, s.stayers[:0])
		played, stayers, draws := s.machine.At(s.round.played), s.stayers, 0
		for w, decisive := range s.machine.At(s.round.decisive) {
			rounds := played[w]
			for ; decisive != 0; decisive &= decisive - 1 {
				upToDecisive := decisive ^ (decisive - 1)
				s.assign(uint64(draws+bits.OnesCount64(rounds&upToDecisive)-1), int(stayers[0]), into)
				rounds, stayers, draws = rounds&^upToDecisive, stayers[1:], 0
			}
			draws += bits.OnesCount64(rounds)
		}
		s.assign(uint64(draws), 0, into)
	}
	return nil
}

// assign gives some draws to the first trial of the queue and then, unless stay is 0, a round in which so many stay.
// The rounds past that trial's cap go to the next.
func (s *stateSampler) assign(draws uint64, stay int, into *sim.Tally) {
	measure := s.round.game.Measure
	for ; len(s.queue) > 0; s.queue = s.queue[1:] {
		first := &s.queue[0]
		if room := s.limit - first.Rounds; draws >= room {
			s.addStopped(first.AfterDraws(room, measure), false, into)
			draws -= room
			continue
		}
		if state := first.AfterDraws(draws, measure); stay == 0 {
			*first = state
		} else {
			s.file(state.After(stay, measure))
			s.queue = s.queue[1:]
		}
		return
	}
}
