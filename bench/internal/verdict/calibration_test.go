package verdict_test

import (
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"example.org/settle/bench/internal/verdict"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/sampler/election"
	"example.org/settle/sim/sampler/protocols"
)

var seeds = flag.Uint64("seeds", 0, "calibrate over this many seeds, and print the table")

// subject is a law, and a way to get tallies that follow it.
type subject struct {
	name   string
	law    *results.Law
	draw   func(seed, trials uint64) *sim.Tally
	trials []uint64
}

func drawn(name string, law *results.Law) subject {
	return subject{name, law, drawer(law), []uint64{10, 30, 100, 1000, 10_000, 1_000_000}}
}

func played(name string, law *results.Law, source sim.Source) subject {
	draw := func(seed, trials uint64) *sim.Tally { return play(source, seed, trials) }
	return subject{name + ", played", law, draw, []uint64{10, 1000, 10_000}}
}

// subjects lists laws from light tails to heavy ones. "Two scales" is no model's: one
// trial in a hundred is twenty times as long as the others.
func subjects() []subject {
	herman := setup("herman", 9, protocol.Request{})
	recovery := setup("burns-pachl", 5, protocol.Request{Start: "home", Faults: 1})
	return []subject{
		drawn("`coin n=100`", electionLaw(coin(500), 100)),
		drawn("`janken hands=5 n=2`", electionLaw(hands(5), 2)),
		drawn("`janken n=14`", electionLaw(hands(3), 14)),
		drawn("`coin p=0.01 n=50`", electionLaw(coin(10), 50)),
		drawn("`burns-pachl n=5 start=home faults=1`", ringLaw(recovery)),
		drawn("two scales", mixture(electionLaw(hands(3), 5), electionLaw(hands(3), 14), 0.01)),
		played("`janken n=10`", electionLaw(hands(3), 10), must(election.New(hands(3), 10, 0))),
		played("`herman n=9`", ringLaw(herman), must(protocols.New(herman, 0))),
	}
}

// score counts what went wrong over the seeds, where nothing was wrong.
type score struct {
	lawAlarms, meanAlarms, varianceAlarms uint64
	withLaw, alone                        coverage
}

func (s *score) add(tally *sim.Tally, law *results.Law) {
	c := compare(tally, law)
	if c.Verdict == results.Differs {
		s.lawAlarms++
	}
	s.withLaw.add(c.Interval, law.Mean)
	s.alone.add(compare(tally, nil).Interval, law.Mean)
	for of, alarms := range map[results.Quantity]*uint64{results.Mean: &s.meanAlarms, results.Variance: &s.varianceAlarms} {
		claim := verdict.Claim{Point: results.Point{Tally: tally}, Of: of, Value: of.Of(law)}
		if check(claim).Verdict == results.Differs {
			*alarms++
		}
	}
}

type coverage struct{ intervals, misses uint64 }

func (c *coverage) add(interval results.Interval, truth results.Number) {
	if !interval.High.Exists() {
		return
	}
	c.intervals++
	if truth.Cmp(interval.Low) < 0 || truth.Cmp(interval.High) > 0 {
		c.misses++
	}
}

func (c coverage) tooLow() bool { return tooMany(c.misses, c.intervals, 1-verdict.Confidence) }

// text gives the coverage, and how many seeds had an interval if not all did.
func (c coverage) text(seeds uint64) string {
	if c.intervals == 0 {
		return "none"
	}
	text := fmt.Sprintf("%.1f%%", 100-100*float64(c.misses)/float64(c.intervals))
	if c.intervals < seeds {
		text += fmt.Sprintf(" of %d", c.intervals)
	}
	return text
}

func compare(tally *sim.Tally, law *results.Law) *results.Comparison {
	point := []results.Point{{Tally: tally, Law: law}}
	verdict.Compare(point, verdict.DefaultLevel)
	return point[0].Comparison
}

func check(claim verdict.Claim) results.Check {
	return must(verdict.Check([]verdict.Claim{claim}, verdict.DefaultLevel))[0]
}

// tooMany reports whether a count lies above the binomial margin of a rate: whether
// that rate would give as many or more in under one case in 10,000.
func tooMany(count, of uint64, rate float64) bool {
	return count > 0 && (distuv.Binomial{N: float64(of), P: rate}).Survival(float64(count-1)) < 1e-4
}

// TestCalibration makes the table of docs/calibration.md when it is given -seeds.
func TestCalibration(t *testing.T) {
	count, table := *seeds, io.Writer(os.Stdout)
	if count == 0 {
		count, table = 60, io.Discard
	}
	fmt.Fprintf(table, "| times | trials | alarms: law | mean | variance | covered: with law | without |\n| --- | --: | --: | --: | --: | --: | --: |\n")
	for _, subject := range subjects() {
		for _, trials := range subject.trials {
			var s score
			for seed := range count {
				s.add(subject.draw(seed, trials), subject.law)
			}
			fmt.Fprintf(table, "| %s | %d | %d | %d | %d | %s | %s |\n", subject.name, trials,
				s.lawAlarms, s.meanAlarms, s.varianceAlarms, s.withLaw.text(count), s.alone.text(count))
			if tooMany(max(s.lawAlarms, s.meanAlarms, s.varianceAlarms), count, verdict.DefaultLevel) || s.withLaw.tooLow() || s.alone.tooLow() {
				t.Errorf("%s at %d trials, over %d seeds: %+v", subject.name, trials, count, s)
			}
		}
	}
}

// The 57 points of the janken paper's Table 6, at 10,000 trials under 100 seeds. Given
// -seeds it plays them, and else draws them from their laws, which is quicker.
func TestASweepSeldomRaisesAFalseAlarm(t *testing.T) {
	var sweep []subject
	for count := 3; count <= 5; count++ {
		for n := 2; n <= 20; n++ {
			law := electionLaw(hands(count), n)
			sweep = append(sweep, drawn("", law))
			if *seeds > 0 {
				sweep[len(sweep)-1] = played("", law, must(election.New(hands(count), n, 0)))
			}
		}
	}
	alarms := 0
	for seed := range uint64(100) {
		var points []results.Point
		for i, s := range sweep {
			points = append(points, results.Point{Tally: s.draw(seed<<8+uint64(i), 10_000), Law: s.law})
		}
		verdict.Compare(points, verdict.DefaultLevel)
		if slices.ContainsFunc(points, func(p results.Point) bool { return p.Comparison.Verdict != results.Agrees }) {
			alarms++
		}
	}
	if t.Logf("%d of 100 sweeps do not agree throughout", alarms); alarms > 2 {
		t.Fail()
	}
}
