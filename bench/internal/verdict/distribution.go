package verdict

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.org/settle/results"
	"example.org/settle/sim"
)

const (
	fewestExpected = 30   // trials in a cell
	largestCell    = 0.02 // the share of the law at which a cell is closed
)

// cell is the times from the end of the cell before up to end. The last cell has no
// end, and takes the unfinished trials too.
type cell struct {
	end  uint64
	mass float64
}

// cells cuts the times into cells by the law and the number of trials alone. The cells halve
// in mass towards both ends, so that a fault in a tail is not drowned by its neighbours.
// All the times from horizon on fall in the last.
func cells(law *results.Law, trials float64, horizon uint64) []cell {
	survival := make([]float64, len(law.PMF)+1) // P(time >= t)
	survival[len(law.PMF)] = law.Tail
	for t := len(law.PMF) - 1; t >= 0; t-- {
		survival[t] = survival[t+1] + law.PMF[t]
	}
	least := fewestExpected / trials
	var list []cell
	var start uint64
	var before, mass float64
	for t, p := range law.PMF[:min(horizon, uint64(len(law.PMF)))] {
		mass += p
		end := uint64(t) + 1
		if low, _ := sim.BinOf(end); low != end {
			continue
		}
		if mass >= max(least, min(largestCell, before, survival[start]/2)) && survival[end] >= least {
			list = append(list, cell{end, mass})
			start, before, mass = end, before+mass, 0
		}
	}
	return append(list, cell{math.MaxUint64, survival[start]})
}

// distributionP tests the tally against the whole law, by the likelihood-ratio form
// of the chi-square test, whose far tail is more accurate than Pearson's. It is absent
// where there are too few trials for two cells.
func distributionP(tally *sim.Tally, law *results.Law) results.Number {
	horizon := uint64(math.MaxUint64)
	if tally.Capped.Count() > 0 {
		horizon = tally.Capped.Min() // a capped trial may belong anywhere from there on
	}
	trials := float64(tally.Trials())
	list := cells(law, trials, horizon)
	if len(list) < 2 {
		return results.Number{}
	}
	observed := make([]float64, len(list))
	observed[len(list)-1] = float64(tally.Unfinished())
	i := 0
	for bin := range tally.Finished.Bins() {
		for bin.Low >= list[i].end {
			i++
		}
		observed[i] += float64(bin.Count)
	}
	var g, reciprocals float64
	for i, c := range list {
		expected := trials * c.mass
		g += 2 * (expected - observed[i])
		if observed[i] > 0 {
			g += 2 * observed[i] * math.Log1p((observed[i]-expected)/expected)
		}
		reciprocals += 1 / c.mass
	}
	freedom := float64(len(list) - 1)
	williams := 1 + (reciprocals-1)/(6*trials*freedom) // the statistic's mean over its degrees of freedom
	return results.Float(distuv.ChiSquared{K: freedom}.Survival(max(0, g) / williams))
}

// impossibility describes a trial that the law rules out, or returns "" if there is none.
func impossibility(tally *sim.Tally, law *results.Law) string {
	if tally.Deadlocked.Count() > 0 && law.Mean.IsFinite() {
		return "a trial ended in a deadlock, which the exact law rules out"
	}
	longest := tally.Elapsed().Max()
	pastHorizon := len(law.PMF) > 0 && law.Tail == 0 && longest >= uint64(len(law.PMF))
	if pastHorizon || law.WorstCase.IsFinite() && float64(longest) > law.WorstCase.Float64() {
		return fmt.Sprintf("a trial took %d, longer than the exact law allows", longest)
	}
	for bin := range tally.Finished.Bins() {
		if bin.High >= uint64(len(law.PMF)) {
			break
		}
		if floats.Max(law.PMF[bin.Low:bin.High+1]) <= 0 {
			return fmt.Sprintf("a trial took %d, a time that the exact law rules out", bin.Low)
		}
	}
	return ""
}
