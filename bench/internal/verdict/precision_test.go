package verdict_test

import (
	"testing"

	"example.org/settle/bench/internal/verdict"
	"example.org/settle/results"
)

func TestPrecisionIsMetAndKeepsCoverage(t *testing.T) {
	runs := max(200, *seeds)
	for name, law := range map[string]*results.Law{"light": electionLaw(coin(500), 100), "heavy": electionLaw(coin(10), 10)} {
		draw := drawer(law)
		for _, precision := range []float64{0.05, 0.001} {
			var covered coverage
			var tooWide uint64
			var spent float64
			for seed := range runs {
				trials := must(verdict.Trials(draw(runs+seed, verdict.PilotTrials), precision))
				c := compare(draw(seed, trials), nil)
				covered.add(c.Interval, law.Mean)
				if mean := c.Mean.Float64(); max(c.Interval.High.Float64()-mean, mean-c.Interval.Low.Float64()) > precision*mean {
					tooWide++
				}
				spent += float64(trials) / float64(runs)
			}
			width := precision * law.Mean.Float64()
			least := 1.96 * 1.96 * law.Variance.Float64() / (width * width)
			t.Logf("%s tail, precision %g: covered %s, too wide in %d of %d, %.2f times the fewest trials", name, precision, covered.text(runs), tooWide, runs, spent/least)
			if covered.intervals < runs || covered.tooLow() || tooMany(tooWide, runs, 0.05) || least > 1e5 && spent > 1.5*least {
				t.Fail()
			}
		}
	}
}

func TestPrecisionAtTheEdges(t *testing.T) {
	for _, constant := range [][]uint64{{1000}, {0, 0, 1000}} {
		if trials, err := verdict.Trials(tallyOf(constant...), 1e-6); trials != 1000 || err != nil {
			t.Errorf("a pilot with no spread asks for %d trials, %v", trials, err)
		}
	}
	for _, precision := range []float64{0, -0.1, 1, 1e-12} {
		if trials, err := verdict.Trials(tallyOf(500, 500), precision); err == nil {
			t.Errorf("a precision of %g asks for %d trials", precision, trials)
		}
	}
}
