package exact

import (
	"math/bits"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"example.org/settle/sim/network"
	"example.org/settle/sim/stepper"
)

// everyConfig lists the configurations that keep the invariant.
func everyConfig(system *network.System) (configs []network.Config) {
	var domains []network.Domain
	var sizes []int
	for j := range system.N {
		for _, v := range system.Vars {
			domains, sizes = append(domains, v.Domain(j)), append(sizes, int(v.Domain(j).Size()))
		}
	}
	eval := system.NewEvaluator()
	for _, indexes := range combin.Cartesian(sizes) {
		c := make(network.Config, len(indexes))
		for at, i := range indexes {
			c[at] = domains[at].At(int64(i))
		}
		if eval.Invariant(c) && system.CheckIdentifiers(c, "") == nil {
			configs = append(configs, c)
		}
	}
	return configs
}

// startWeight is proportional to the chance of starting in c.
func startWeight(setup network.Setup, c network.Config) (weight float64) {
	if setup.Start == nil {
		return 1
	}
	vars := len(setup.System.Vars)
	for hit := range uint(1) << setup.System.N {
		chance := 1.0
		for at := range c {
			if j := at / vars; hit>>j&1 != 0 {
				chance /= float64(setup.System.Vars[at%vars].Domain(j).Size())
			} else if c[at] != setup.Start[at] {
				chance = 0
			}
		}
		if bits.OnesCount(hit) == setup.Faults {
			weight += chance
		}
	}
	return weight
}

// eachStep shows visit every step with its chance.
func eachStep(t *testing.T, setup network.Setup, trial *stepper.Trial, visit func(*stepper.Trial, float64)) {
	var fire func(movers []int, firings []stepper.Firing, chance float64)
	fire = func(movers []int, firings []stepper.Firing, chance float64) {
		if len(movers) == 0 {
			visit(after(t, trial, firings), chance)
			return
		}
		rule := trial.Enabled(movers[0])[0]
		used, sizes := setup.System.DrawsOf(rule), []int{1}
		for _, d := range used {
			sizes = append(sizes, int(setup.System.Draws[d].Size))
		}
		for _, values := range combin.Cartesian(sizes) {
			draws, chance := make([]int64, len(used)), chance
			for i, d := range used {
				draws[i] = int64(values[i+1])
				p, _ := setup.System.Draws[d].Chance(draws[i]).Float64()
				chance *= p
			}
			if chance > 0 {
				fire(movers[1:], append(slices.Clip(firings),
					stepper.Firing{Process: movers[0], Rule: rule, Draws: draws}), chance)
			}
		}
	}
	sets, total := choices(setup, trial), 0.0
	weights := make([]float64, len(sets))
	for i, movers := range sets {
		weights[i] = choiceWeight(setup, trial.Privileged(), movers)
		total += weights[i]
	}
	for i, movers := range sets {
		fire(movers, nil, weights[i]/total)
	}
}

// choiceWeight is proportional to the chance that the daemon chooses the movers. It tries every set of volunteers.
func choiceWeight(setup network.Setup, privileged, movers []int) (weight float64) {
	local := setup.Daemon == network.LocallyCentral
	if !local && setup.Chance == nil {
		return 1
	}
	for set := range 1 << len(privileged) {
		chance, volunteers := 1.0, []int{}
		for i, j := range privileged {
			rivals := slices.DeleteFunc(slices.Clone(privileged), func(q int) bool { return !adjoins(setup, []int{q}, j) })
			p := 1 / float64(int(1)<<network.VolunteerBits(len(rivals)))
			if !local {
				p, _ = setup.Chance.Float64()
			}
			if set>>i&1 == 0 {
				chance *= 1 - p
			} else {
				chance, volunteers = chance*p, append(volunteers, j)
			}
		}
		crowded := func(j int) bool { return local && adjoins(setup, volunteers, j) }
		if slices.Equal(slices.DeleteFunc(slices.Clone(volunteers), crowded), movers) {
			weight += chance
		}
	}
	return weight
}

// plainCanSolve reports whether the start is listed by startWeight, and the draws by eachStep.
func plainCanSolve(setup network.Setup) bool {
	return setup.Drawn == nil && !slices.ContainsFunc(setup.System.Draws, func(d network.Draw) bool { return d.Bounded })
}

// plainMoments solves a small setup that surely settles as one dense system, with no packing and no symmetry.
func plainMoments(t *testing.T, setup network.Setup) (mean, variance float64) {
	var runs []*stepper.Trial
	numbers := map[string]int{}
	number := func(r *stepper.Trial) int {
		name := r.Key()
		if _, found := numbers[name]; !found {
			numbers[name], runs = len(runs), append(runs, r)
		}
		return numbers[name]
	}
	plain := stepper.New(setup)
	var weights []float64
	for _, c := range everyConfig(setup.System) {
		if weight := startWeight(setup, c); weight > 0 {
			number(plain.At(c))
			weights = append(weights, weight)
		}
	}
	type edge struct {
		from, to     int
		cost, chance float64
	}
	var edges []edge
	for from := 0; from < len(runs); from++ {
		if r := runs[from]; !r.Legitimate() {
			eachStep(t, setup, r, func(next *stepper.Trial, chance float64) {
				edges = append(edges, edge{from, number(next), float64(next.Time - r.Time), chance})
			})
		}
	}
	system := mat.NewDense(len(runs), len(runs), nil)
	for i := range runs {
		system.Set(i, i, 1)
	}
	for _, e := range edges {
		system.Set(e.from, e.to, system.At(e.from, e.to)-e.chance)
	}
	var lu mat.LU
	lu.Factorize(system)
	solve := func(reward func(edge) float64) (x *mat.VecDense, average float64) {
		b, total := make([]float64, len(runs)), 0.0
		for _, e := range edges {
			b[e.from] += e.chance * reward(e)
		}
		x = mat.NewVecDense(len(b), nil)
		if err := lu.SolveVecTo(x, false, mat.NewVecDense(len(b), b)); err != nil {
			t.Fatal(err)
		}
		for i, weight := range weights {
			average, total = average+weight*x.AtVec(i), total+weight
		}
		return x, average / total
	}
	means, mean := solve(func(e edge) float64 { return e.cost })
	_, square := solve(func(e edge) float64 { return e.cost * (e.cost + 2*means.AtVec(e.to)) })
	return mean, square - mean*mean
}
