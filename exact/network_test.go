package exact

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/protocol/protocoltest"
	"example.org/settle/sim/stepper"
	"example.org/settle/sim/topology"
)

var edgeLists = map[string]string{
	"house":    "0 1,1 2,2 3,3 0,0 4,1 4",
	"petersen": "0 1,1 2,2 3,3 4,4 0,0 5,1 6,2 7,3 8,4 9,5 7,6 8,7 9,8 5,9 6",
	"bowtie":   "0 1,0 2,1 2,0 3,0 4,3 4",
	"prongs":   "0 1,1 2,2 0,0 3,0 4,1 5,1 6",
	"biclique": "0 2,0 3,0 4,1 2,1 3,1 4",
}

// bindOn returns a protocol's setup. The graph may be one of edgeLists.
func bindOn(t *testing.T, p *protocol.Protocol, args string) network.Setup {
	var graph *topology.Graph
	for name, edges := range edgeLists {
		if before, after, found := strings.Cut(args, "graph="+name); found {
			args, graph = before+after, must(topology.Parse("g.txt", strings.ReplaceAll(edges, ",", "\n")))(t)[0]
		}
	}
	request := protocoltest.Request(t, args)
	if graph != nil {
		request.Graph = graph
	}
	return must(p.Setup(request))(t)
}

func onGraph(t *testing.T, point string) network.Setup {
	name, args, _ := strings.Cut(point, " ")
	return bindOn(t, must(protocol.Builtin(name))(t), args)
}

func TestNetworkReference(t *testing.T) {
	for _, row := range reference(t, "networks.csv") {
		t.Run(row["args"], func(t *testing.T) {
			setup := onGraph(t, row["args"])
			law := must(Protocol(t.Context(), setup, Options{WorstCase: true}))(t)
			matchesRow(t, law, row, 1e-10)
			checkWitness(t, setup, law)
		})
	}
}

func TestNetworksInEveryWay(t *testing.T) {
	for _, point := range []string{
		"mis graph=house", "mis graph=tree n=7", "mis graph=prongs", "mis graph=hypercube n=8",
		"greedy-colouring graph=star n=3", "random-colouring graph=path n=4", "matching graph=complete n=4",
		"matching graph=bowtie", "matching graph=biclique", "matching graph=tree n=7", "matching n=5",
		"bfs-tree graph=complete n=4", "unison graph=star n=4 start=home faults=2", "coalescence graph=prongs",
		"coalescence graph=biclique start=random", "dijkstra n=3", "herman n=5",
	} {
		t.Run(point, func(t *testing.T) {
			setup := onGraph(t, point)
			eachWay(t, setup, crossCheck)
			setup.Faults = 0
			eachWay(t, setup, crossVerify)
		})
	}
}

// If all processes of a star are members, two of the 2^70 - 1 choices settle it at once: the hub, and all the leaves.
func TestTwinsUnderTheDistributedDaemon(t *testing.T) {
	setup := onGraph(t, "mis graph=star n=70 daemon=distributed")
	setup.Start = slices.Repeat(network.Config{1}, 70)
	law := must(Protocol(t.Context(), setup, Options{Horizon: 1}))(t)
	nearFloat(t, "P(time = 1)", law.PMF[1], 2/math.Ldexp(1, 70), 1e-12)
}

func TestChanceOfMoving(t *testing.T) {
	for _, point := range []string{"mis graph=house chance=1/5", "mis graph=biclique chance=2/3",
		"dijkstra n=3 chance=0.9 measure=rounds"} {
		crossCheck(t, onGraph(t, point+" daemon=distributed"))
	}
}

func TestClosedFormsOnLargeSymmetricGraphs(t *testing.T) {
	for point, want := range map[string]float64{
		"mis graph=star n=40": 2*40 - 3, "matching graph=complete n=8": 8*8/2 + 8 - 2,
		"matching graph=complete n=7": 7*7/2 + 7 - 2, "unison graph=path n=4": 3*3 - 2,
	} {
		setup := onGraph(t, point)
		law := must(Protocol(t.Context(), setup, Options{WorstCase: true}))(t)
		nearFloat(t, point, law.WorstCase.Float64(), want, 0)
		checkWitness(t, setup, law)
	}
	harmonic := 0.0
	for i := 1.0; i < 30; i++ {
		harmonic += 1 / i
	}
	for point, want := range map[string]float64{"graph=complete n=30": 29 * harmonic, "n=12": 12 * 11 / 2} {
		law := must(Protocol(t.Context(), onGraph(t, "coalescence "+point), Options{}))(t)
		nearFloat(t, point, law.Mean.Float64(), want, 1e-9)
	}
}

// With every configuration as a start, the states are the orbits. Burnside's lemma gives their number.
func TestStatesAreOrbits(t *testing.T) {
	for point, want := range map[string]struct {
		symmetries     string
		states         uint64
		configurations int64
	}{
		"mis graph=hypercube n=16":    {"384", 402, 1 << 16},
		"mis graph=torus n=16":        {"384", 402, 1 << 16},
		"mis graph=petersen":          {"120", 34, 1 << 10}, // as many as the graphs on 5 vertices
		"mis graph=tree n=15":         {"128", 1806, 1 << 15},
		"mis graph=star n=21":         {"2432902008176640000", 42, 1 << 21},
		"matching graph=complete n=7": {"5040", 0, 823543},
		"bfs-tree graph=complete n=5": {"24", 5 * 70, 3125},
	} {
		setup := onGraph(t, point)
		law := must(Protocol(t.Context(), setup, Options{}))(t)
		if !strings.HasSuffix(law.Method, " "+want.symmetries+" symmetries") || want.states > 0 && law.States != want.states {
			t.Errorf("%s: %d states, by a %s", point, law.States, law.Method)
		}
		v := must(Verify(t.Context(), setup.System, setup.Daemon, nil, Options{}))(t)
		if v.Configurations.Int64() != want.configurations {
			t.Errorf("%s has %v configurations", point, v.Configurations)
		}
	}
}

func TestRulesThatTellProcessesApart(t *testing.T) {
	const rules = `legitimate = "not any(privileged)"
state = { p = "pointer", x = "bool" }
[[rule]]
when = "p == none and any(q in neighbours, q.x != x)"
set = { p = %q, x = %q }
`
	for _, c := range []struct{ pointer, x, symmetries string }{
		{"uniform(neighbours)", "not x", "6"},
		{"pick(q in neighbours, q.x != x)", "j == 1", "2"},
		{"pick(q in neighbours, q.x != x)", "any(q in neighbours, q.j % 2 == 1 and q.x)", "2"},
		{"pick(q in neighbours, q.x != x)", "any(q in neighbours, q.j < j and q.x)", ""},
		{"first(q in neighbours, q.x != x)", "x", ""},
		{"x ? none : uniform(neighbours)", "pick(q in neighbours, q.x != x).x", "6"},
	} {
		p := must(protocol.Parse("test.toml", fmt.Sprintf(rules, c.pointer, c.x)))(t)
		setup := bindOn(t, p, "graph=star n=4")
		_, found, _ := strings.Cut(must(Protocol(t.Context(), setup, Options{}))(t).Method, " by ")
		if strings.TrimSuffix(found, " symmetries") != c.symmetries {
			t.Errorf("%v: found %q", c, found)
		}
		crossCheck(t, setup)
		crossVerify(t, setup)
	}
}

const largestID = `legitimate = "all(best == n-1)"
state = { id = "identifier", best = "0..n-1" }
define = { wanted = "max(id, max(q in neighbours, q.best))" }
rule = [{ when = "best != wanted", set = { best = "wanted" } }]
start.own = { best = "id" }
start.coins = { best = "coin(1/3) ? id : 0", where = "any(best == 1)" }
start.few = { where = "count(best == 0) == 2" }
start.fixed = { id = "j", best = "uniform(0..1)" }
`

const tokens = `legitimate = "count(x) <= 1"
state = { x = "bool" }
rule = [{ when = "x", set = { x = "any(q in neighbours, q.x) and coin(1/2)" } }]
start.coins = { x = "coin(1/3)", where = "count(x) >= 2" }
start.few = { where = "count(x) == 3" }
start.some = { x = "j > 0 and coin(1/4)" }
`

// The stepper draws the starts, so this holds the law of each against its definition.
func TestDrawnStartsAndIdentifiers(t *testing.T) {
	for text, starts := range map[string][]string{
		largestID: {"random", "own", "own faults=1", "coins", "few", "fixed faults=2"},
		tokens:    {"coins", "few", "some faults=1"},
	} {
		for _, start := range starts {
			setup := bindOn(t, must(protocol.Parse("test.toml", text))(t), "graph=star n=4 start="+start)
			crossCheck(t, setup)
			law := must(Protocol(t.Context(), setup, Options{Fraction: true}))(t)
			const trials = 20_000
			plain, random, sum := stepper.New(setup), rand.New(rand.NewPCG(1, 1)), 0.0
			for range trials {
				trial := must(plain.Begin(t.Context(), random))(t)
				for !trial.Legitimate() {
					trial = after(t, trial, trial.Choose(random))
				}
				sum += float64(trial.Time)
			}
			if math.Abs(sum/trials-law.Mean.Float64()) > 4*math.Sqrt(law.Variance.Float64()/trials) {
				t.Errorf("start %s: the mean is %v, but the stepper's is %v", start, law.Mean, sum/trials)
			}
		}
	}
	setup := bindOn(t, must(protocol.Parse("test.toml", largestID))(t), "graph=path n=3")
	eachWay(t, setup, crossVerify)
}

func TestLargeGraphsAreRefused(t *testing.T) {
	for _, point := range []string{
		"mis graph=star n=100000", "coalescence graph=grid n=10000", "coalescence graph=complete n=600",
		"unison graph=star n=10000 start=home faults=1 daemon=distributed", "matching graph=tree n=255",
		"unison graph=complete n=100 period=10",
	} {
		_, err := Protocol(t.Context(), onGraph(t, point), Options{MaxStates: 100_000})
		refusal(t, err)
	}
}

// The sizes of the orbits add up to all configurations only if each has one canonical form and the right size.
func TestOrbitsOfTwoPointers(t *testing.T) {
	p := must(protocol.Parse("test.toml", `legitimate = "all(a == b)"
state = { a = "pointer", b = "pointer" }
rule = [{ when = "a != b and a.a != j", set = { a = "b" } }]
`))(t)
	for _, graph := range []string{"complete n=4", "star n=6", "tree n=7", "bowtie", "ring n=4"} {
		setup := bindOn(t, p, "graph="+graph)
		want := int64(1)
		for j := range setup.System.N {
			want *= int64(setup.System.Graph.Degree(j)+1) * int64(setup.System.Graph.Degree(j)+1)
		}
		v := must(Verify(t.Context(), setup.System, setup.Daemon, nil, Options{}))(t)
		if v.Configurations.Int64() != want || v.Legitimate.Int64()*v.Legitimate.Int64() != want {
			t.Errorf("%s: got %s, want %d configurations", graph, summary(v), want)
		}
	}
}

func TestRandomGraphs(t *testing.T) {
	for instance := range 12 {
		for _, point := range []string{"mis graph=gnp n=7 degree=4", "mis graph=random-tree n=9", "mis graph=regular n=8 degree=3",
			"matching graph=gnp n=5 degree=3", "matching graph=random-tree n=7"} {
			setup := onGraph(t, fmt.Sprint(point, " instance=", instance))
			crossCheck(t, setup)
			crossVerify(t, setup)
		}
	}
}
