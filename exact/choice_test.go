package exact

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"example.org/settle/results"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/protocol/protocoltest"
	"example.org/settle/sim/stepper"
)

// plainGame is a setup as a decision process, built by the stepper with no packing and no symmetry.
type plainGame struct {
	actions [][][]plainEdge // by state
	settled []bool
	weights []float64 // of the starts, which come first
	numbers map[string]int
}

type plainEdge struct {
	to, cost int
	chance   float64
}

func newPlainGame(t *testing.T, setup network.Setup) *plainGame {
	g, plain := &plainGame{numbers: map[string]int{}}, stepper.New(setup)
	var trials []*stepper.Trial
	number := func(trial *stepper.Trial) int {
		key := trial.Key()
		if _, found := g.numbers[key]; !found {
			g.numbers[key], trials = len(trials), append(trials, trial)
		}
		return g.numbers[key]
	}
	for _, c := range everyConfig(setup.System) {
		if weight := startWeight(setup, c); weight > 0 {
			number(plain.At(c))
			g.weights = append(g.weights, weight)
		}
	}
	for state := 0; state < len(trials); state++ {
		trial := trials[state]
		g.actions, g.settled = append(g.actions, nil), append(g.settled, trial.Legitimate())
		for _, movers := range choices(setup, trial) {
			var counts []int
			for _, j := range movers {
				counts = append(counts, len(trial.Enabled(j)))
			}
			for _, rules := range combin.Cartesian(counts) {
				if trial.Legitimate() {
					break
				}
				var firings []stepper.Firing
				for i, j := range movers {
					firings = append(firings, stepper.Firing{Process: j, Rule: trial.Enabled(j)[rules[i]]})
				}
				var action []plainEdge
				eachDraw(setup.System, firings, 0, 1, func(chance float64) {
					next := after(t, trial, firings)
					action = append(action, plainEdge{number(next), int(next.Time - trial.Time), chance})
				})
				g.actions[state] = append(g.actions[state], action)
			}
		}
	}
	return g
}

// eachDraw fills in every possible combination of draws, from the given firing on.
func eachDraw(system *network.System, firings []stepper.Firing, at int, chance float64, visit func(float64)) {
	if at == len(firings) {
		visit(chance)
		return
	}
	f, used := &firings[at], system.DrawsOf(firings[at].Rule)
	if len(f.Draws) == len(used) {
		eachDraw(system, firings, at+1, chance, visit)
		return
	}
	draw := system.Draws[used[len(f.Draws)]]
	for value := range draw.Size {
		if p, _ := draw.Chance(value).Float64(); p > 0 {
			f.Draws = append(f.Draws, value)
			eachDraw(system, firings, at, chance*p, visit)
			f.Draws = f.Draws[:len(f.Draws)-1]
		}
	}
}

// converge runs value iteration on the states that have actions and a finite value.
func (g *plainGame) converge(a Adversary, x []float64, term func(plainEdge) float64) {
	for moving := true; moving; {
		moving = false
		for state, actions := range g.actions {
			if len(actions) == 0 || math.IsInf(x[state], 1) {
				continue
			}
			sums := make([]float64, len(actions))
			for i, action := range actions {
				for _, e := range action {
					sums[i] += e.chance * term(e)
				}
			}
			next := slices.Min(sums)
			if a == Worst {
				next = slices.Max(sums)
			}
			moving, x[state] = moving || math.Abs(next-x[state]) > 1e-13*next+1e-30, next
		}
	}
}

// fill returns a value for each state, which is 0 where it is settled.
func (g *plainGame) fill(value float64) []float64 {
	x := make([]float64, len(g.actions))
	for state, settled := range g.settled {
		if !settled {
			x[state] = value
		}
	}
	return x
}

// means takes the chance of never settling first. It then iterates from above, so that a free loop gains nothing.
func (g *plainGame) means(a Adversary) []float64 {
	never, x := g.fill(1), g.fill(1e9)
	g.converge(a, never, func(e plainEdge) float64 { return never[e.to] })
	for state := range x {
		if never[state] > 1e-20 {
			x[state] = math.Inf(1)
		}
	}
	g.converge(a, x, func(e plainEdge) float64 { return float64(e.cost) + x[e.to] })
	return x
}

// survival returns P(time > t) for each t up to last.
func (g *plainGame) survival(a Adversary, last int) (chances []float64) {
	var layers [][]float64
	for t := range last + 1 {
		layers = append(layers, g.fill(1))
		g.converge(a, layers[t], func(e plainEdge) float64 {
			if e.cost > t {
				return 1
			}
			return layers[t-e.cost][e.to]
		})
		chances = append(chances, g.average(layers[t]))
	}
	return chances
}

func (g *plainGame) average(x []float64) float64 {
	sum, total := 0.0, 0.0
	for state, weight := range g.weights {
		sum, total = sum+weight*x[state], total+weight
	}
	return sum / total
}

func checkAdversaries(t *testing.T, setup network.Setup) {
	g := newPlainGame(t, setup)
	same := func(what string, got, want float64) {
		t.Helper()
		if got != want && !(math.Abs(got-want) <= 1e-9*got+1e-15 && got < math.Inf(1)) {
			t.Errorf("%s is %v, want %v", what, got, want)
		}
	}
	for _, a := range []Adversary{Worst, Best} {
		law, want := must(a.Law(t.Context(), setup, Options{WorstCase: true, Workers: 1}))(t), g.means(a)
		same(fmt.Sprint(a, " mean"), law.Mean.Float64(), g.average(want))
		same(fmt.Sprint(a, " max_mean"), law.MaxMean.Float64(), slices.Max(want[:len(g.weights)]))
		replay(t, setup, *law.Witness, true)

		tail := must(a.Survival(t.Context(), setup, []uint64{0, 1, 2, 3}, Options{Workers: 1}))(t)
		for time, want := range g.survival(a, 3) {
			same(fmt.Sprint(a, " P(time > ", time, ")"), tail[time].Chance, want)
		}

		trace, mean, err := a.Play(t.Context(), setup, rand.New(rand.NewPCG(1, 2)), 100_000, Options{Workers: 1})
		if err != nil {
			t.Fatal(err)
		}
		start := replay(t, setup, trace, true)[0]
		same(fmt.Sprint(a, " mean of the start played"), mean.Float64(), want[g.numbers[start.Key()]])
		if (trace.End == results.Settled) != mean.IsFinite() {
			t.Errorf("the %s daemon's mean is %v, and its run is %s", a, mean, trace.End)
		}
	}
}

// underEachDaemon checks a setup under every daemon and measure.
func underEachDaemon(t *testing.T, setup network.Setup) {
	for _, setup.Daemon = range protocoltest.Daemons(setup.System) {
		for _, setup.Measure = range network.Measures() {
			t.Run(fmt.Sprint(setup.Daemon, " ", setup.Measure), func(t *testing.T) { checkAdversaries(t, setup) })
		}
	}
}

func TestAdversariesOnRandomRuleFiles(t *testing.T) {
	for seed := range uint64(80) {
		r := rand.New(rand.NewPCG(seed, 1))
		setup := network.Setup{System: smallSystem(r)}
		configs := everyConfig(setup.System)
		if len(configs) > 40 || setup.System.N > 3 || !plainCanSolve(setup) {
			continue
		}
		if seed%3 > 0 {
			setup.Start = configs[r.IntN(len(configs))]
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) { underEachDaemon(t, setup) })
	}
}

func setupOfRules(t *testing.T, rules, point string) network.Setup {
	return must(must(protocol.Parse("test.toml", rules))(t).Setup(protocoltest.Request(t, point)))(t)
}

// beauquier is Beauquier, Gradinariu and Johnen's randomized token ring.
const beauquier = `legitimate = "count(p == left.p) == 1"
state = { d = "bool", p = "bool" }
[[rule]]
when = "d == left.d"
set = [{ d = "not d" }, { if = "p == left.p and coin(1/2)", p = "not p" }]`

// idler has an idle rule, and a rule that is symmetric only if its outcomes are pooled with another's.
const idler = `legitimate = "count(x == 1) == n"
state = { x = "0..2" }
[[rule]]
when = "x != 1"
set = [{ if = "coin(1/3)", x = "1" }]
[[rule]]
when = "x != 1"
set = [{ if = "x == 0 and coin(1/2)", x = "1" }]
[[rule]]
when = "x == 1 and left.x == 0"
set = [{ if = "coin(1/2)", x = "2" }]`

func TestAdversariesOnProtocols(t *testing.T) {
	for _, point := range []string{
		"dijkstra n=3", "herman n=5 p=1/3", "israeli-jalfon n=5", "dijkstra3 n=4 start=home faults=2",
		"mis graph=star n=4",
	} {
		t.Run(point, func(t *testing.T) { underEachDaemon(t, protocoltest.Builtin(t, point)) })
	}
	t.Run("beauquier", func(t *testing.T) { underEachDaemon(t, setupOfRules(t, beauquier, "n=3")) })
	t.Run("idler", func(t *testing.T) { underEachDaemon(t, setupOfRules(t, idler, "n=3")) })
}

func TestAdversariesOnBeauquiersRing(t *testing.T) {
	for _, c := range []struct {
		Adversary
		n       string
		maxMean float64
	}{{Worst, "5", 143.0 / 12}, {Best, "5", 6}, {Worst, "9", 84.4459573580786}, {Best, "9", 23.0194216512673}} {
		law := must(c.Law(t.Context(), setupOfRules(t, beauquier, "n="+c.n), Options{}))(t)
		nearFloat(t, "max_mean", law.MaxMean.Float64(), c.maxMean, 1e-12)
	}
	tail := must(Worst.Survival(t.Context(), setupOfRules(t, beauquier, "n=5"), []uint64{20, 0}, Options{}))(t)
	nearFloat(t, "P(time > 20)", tail[0].Chance, 0.034239012748, 1e-10)
}

// The daemon's choice is worth a share of only 1e-10 of the value at each step, and a factor of 2 in all.
func TestAdversariesWhereSettlingIsRare(t *testing.T) {
	const rules = `legitimate = "count(x == 2) > 0"
state = { x = "0..2" }
[[rule]]
when = "j == 0 and x < 2"
set = [{ x = "if coin(1/10000000000) then 2 else 1 - x" }]
[[rule]]
when = "j == 0 and x < 2"
set = [{ x = "if coin(2/10000000000) then 2 else 1 - x" }]`
	for a, want := range map[Adversary]float64{Worst: 1e10, Best: 5e9} {
		law := must(a.Law(t.Context(), setupOfRules(t, rules, "n=2 start=zero"), Options{}))(t)
		nearFloat(t, "the mean", law.Mean.Float64(), want, law.RelativeError)
	}
}

// The mean of the runs played is the optimal one, which is far from the random daemon's.
func TestPlayedDaemonIsOptimal(t *testing.T) {
	const runs = 4000
	for a, setup := range map[Adversary]network.Setup{
		Worst: setupOfRules(t, beauquier, "n=5"), Best: setupOfRules(t, idler, "n=3 measure=rounds"),
	} {
		d := must(a.explore(t.Context(), setup, Options{}))(t)
		means, random := must(d.means(t.Context()))(t), rand.New(rand.NewPCG(3, 4))
		var sum, squares float64
		for range runs {
			steps := must(d.play(t.Context(), means, random, 10_000))(t).Steps
			off := float64(steps[len(steps)-1].Time) - means.Max
			sum, squares = sum+off, squares+off*off
		}
		if math.Abs(sum) > 4*math.Sqrt(squares)+1e-9 {
			t.Errorf("the %s daemon's runs take %v, want %v", a, means.Max+sum/runs, means.Max)
		}
	}
}
