// Package election samples the time that an election by a game takes.
package election

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"example.org/settle/sim"
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/janken"
	"example.org/settle/sim/sampler/internal/sampling"
)

// Engine names this sampler in stored results. Raise its version with any change to the seeded trials.
var Engine = sim.Engine{Name: "elections", Version: 1}

const (
	// Rounds are played in the lanes for up to maxInLanes players under the default rules, whose
	// seeded trials are frozen. Under other rules they are for up to fewPlayers, where that is the faster way.
	maxInLanes, fewPlayers = 100_000, 1000
	// cohortTrials elections go through the rounds together; their times fit the second-level cache.
	cohortTrials = 1 << 15
	// reusedQueues are used again by the next cohort. To keep all would take memory in proportion to the players.
	reusedQueues = 32
)

// New returns the trials of an election among the given players, each
// stopped after maxSteps rounds unless that is 0.
//
// Rounds with the same number of players are independent and alike, so the lanes
// hold rounds and not trials: no lane waits for a long trial. Each round is
// played from its own throws and goes to one trial.
func New(game *janken.Game, players int, maxSteps uint64) (sim.Source, error) {
	if players < 1 || players > math.MaxInt32 {
		return nil, fmt.Errorf("n=%d cannot be simulated: an election takes 1 to %d players", players, math.MaxInt32)
	}
	if ByCounts(game, players) {
		return byCounts{game, players, sampling.StepLimit(maxSteps), reading{}}, nil
	}
	e := &election{round: compileRound(game, players), players: players, limit: sampling.StepLimit(maxSteps)}
	if err := sampling.CheckSize(e.round.layout, 0); err != nil {
		return nil, err
	}
	e.chunkTrials = e.sizeChunks(min(estimateRounds(game, players), float64(e.limit)))
	return e, nil
}

// ByCounts reports whether an election's rounds are played by drawing counts, and not in the lanes.
func ByCounts(game *janken.Game, players int) bool {
	most := fewPlayers
	if game.Stay == janken.Top && countsRounds(game) {
		most = maxInLanes
	}
	return players > most || game.Varies() || game.FewestToDecide() != 2
}

// countsRounds reports whether a waiting trial is known by its number of rounds alone.
func countsRounds(game *janken.Game) bool { return game.Measure == janken.Rounds && game.Seats() == 1 }

// sizeChunks returns the trials in a chunk, a power of two. They take some hundredths of a second, unless more are
// needed to fill the lanes at each number of players that an election passes through.
func (e *election) sizeChunks(rounds float64) uint64 {
	const chunkCycles, cyclesToAssign, maxTrials = 2e8, 40, 1 << 18
	roundCycles := float64(e.players*e.round.throw.Cost()+e.round.score.Cost()) / lanes.Width
	timely := chunkCycles / (float64(rounds*roundCycles) + cyclesToAssign)
	filling := 4 * lanes.Width * min(1, float64(e.players)/rounds)
	return 1 << (bits.Len64(uint64(min(max(1, timely, filling), maxTrials))) - 1)
}

// estimateRounds estimates the length of an election, only to size its chunks. It adds the wait for somebody not to
// throw the likeliest hand and, if a round in which all hands show is a draw, the wait for a missing hand.
func estimateRounds(game *janken.Game, players int) float64 {
	likeliest, _ := slices.MaxFunc(game.Chances, (*big.Rat).Cmp).Float64()
	rounds := 1 / (1 - likeliest)
	if game.DrawsIfAllShow() {
		rounds += 1 / game.SomeHandMissing(players)
	}
	return rounds
}

type election struct {
	round       *roundPlayer
	players     int
	limit       uint64
	chunkTrials uint64
	reading
}

func (e *election) ChunkTrials() uint64 { return e.chunkTrials }

func (e *election) NewSampler() sim.Sampler {
	machine := lanes.NewMachine(e.round.layout, sampling.InstructionSet)
	if !countsRounds(e.round.game) || e.value != nil {
		return &stateSampler{election: e, machine: machine, waiting: make([][]janken.State, e.players+1)}
	}
	return &electionSampler{election: e, machine: machine, waiting: make([][]uint64, e.players+1)}
}

type electionSampler struct {
	*election
	machine *lanes.Machine
	waiting [][]uint64 // for each number of players, the times so far of the trials that have come to it
	stayers []uint64
}

// Sample plays the trials in cohorts. All trials with the most players left are played until somebody leaves, and
// each then joins the queue for its new number of players.
func (s *electionSampler) Sample(ctx context.Context, key sim.Key, trials uint64, into *sim.Tally) error {
	s.machine.Seed(key)
	var settled sampling.SettledTimes
	for trials > 0 {
		cohort := min(trials, cohortTrials)
		trials -= cohort
		for players := range s.waiting {
			s.waiting[players] = s.waiting[players][:0]
		}
		s.waiting[s.players] = append(s.waiting[s.players], make([]uint64, cohort)...)
		for players := s.players; players > 1; players-- {
			queue := s.playSingly(players, s.waiting[players], into)
			for ; len(queue) > 0; queue = s.assignRounds(queue, into) {
				if err := ctx.Err(); err != nil {
					return err
				}
				s.stayers = s.round.play(s.machine, players, s.stayers[:0])
			}
			if players > reusedQueues {
				s.waiting[players] = nil
			}
		}
		settled.Add(s.waiting[1], into)
	}
	settled.Flush(into)
	return nil
}

// playSingly plays the first trials of a short queue a round at a time, for as long as
// that has cost less than a round in every lane. It returns the trials that still wait.
func (s *electionSampler) playSingly(players int, queue []uint64, into *sim.Tally) []uint64 {
	rounds := s.round.singleRoundsPerPlay(players)
	if len(queue) > rounds {
		return queue
	}
	for ; len(queue) > 0 && rounds > 0; rounds-- {
		if queue[0] == s.limit {
			into.AddCapped(s.limit, 1)
			queue = queue[1:]
			continue
		}
		queue[0]++
		if stay := s.round.playSingle(s.machine, players); stay < players {
			s.waiting[stay], queue = append(s.waiting[stay], queue[0]), queue[1:]
		}
	}
	return queue
}

// assignRounds gives the rounds just played, in the order of the lanes, to the first
// trial of the queue until it is decided or capped, then to the next. It returns
// the trials that still wait.
func (s *electionSampler) assignRounds(queue []uint64, into *sim.Tally) []uint64 {
	played, waiting, limit := s.machine.At(s.round.played), s.waiting, s.limit
	next, decided := 0, 0
	for w, decisive := range s.machine.At(s.round.decisive) {
		for rounds := played[w]; ; decisive &= decisive - 1 {
			upToDecisive := decisive ^ (decisive - 1) // all the word, where none is left
			time := queue[next] + uint64(bits.OnesCount64(rounds&upToDecisive))
			rounds &^= upToDecisive
			for time > limit {
				into.AddCapped(limit, 1)
				if next++; next == len(queue) {
					return nil
				}
				time += queue[next] - limit // the rounds past the cap go to the next trial
			}
			if decisive == 0 {
				queue[next] = time
				break
			}
			left := &waiting[s.stayers[decided]]
			*left = append(*left, time)
			decided++
			if next++; next == len(queue) {
				return nil
			}
		}
	}
	return queue[next:]
}
