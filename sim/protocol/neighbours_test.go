package protocol_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/protocol/protocoltest"
	"example.org/settle/sim/stepper"
)

// onGraph is a rule file that makes one assignment.
func onGraph(set string) string {
	return `legitimate = "true"
[state]
x = "0..3"
c = "0..degree"
id = "identifier"
p = "pointer"
to = "neighbours"
out = "-9000..9000"
"m[1..max_degree]" = "bool"
[define]
N = "neighbours"
"child(q)" = "q.p == j"
children = "count(q in N, child(q))"
low = "argmin(q in neighbours, q.x, q.id)"
[[rule]]
set = { ` + set + " }\n"
}

// world is a configuration as a paper speaks of it. A pointer holds a process, or -1.
type world struct {
	*network.System
	config network.Config
}

func (w world) get(name string, j int) int {
	v := slices.IndexFunc(w.Vars, func(v network.Variable) bool { return v.Name == name })
	switch value := w.config[j*len(w.Vars)+v]; {
	case !w.Vars[v].Pointer:
		return int(value)
	case value == 0:
		return -1
	default:
		return w.around(j)[value-1]
	}
}

func (w world) around(j int) (neighbours []int) {
	for _, q := range w.Graph.Neighbours(j) {
		neighbours = append(neighbours, int(q))
	}
	return neighbours
}

func (w world) where(j int, holds func(q int) bool) []int {
	return slices.DeleteFunc(w.around(j), func(q int) bool { return !holds(q) })
}

// held returns the neighbours' values of a variable, in rising order.
func (w world) held(name string, j int) (values []int) {
	for _, q := range w.around(j) {
		values = append(values, w.get(name, q))
	}
	return slices.Sorted(slices.Values(values))
}

func (w world) children(j int) int {
	return len(w.where(j, func(q int) bool { return w.get("p", q) == j }))
}

func (w world) low(j int) int {
	return slices.MinFunc(w.around(j), func(a, b int) int {
		return cmp.Or(w.get("x", a)-w.get("x", b), w.get("id", a)-w.get("id", b))
	})
}

// distances returns each process's distance from the nearest of the sources.
func (w world) distances(isSource func(j int) bool) []int {
	d := slices.Repeat([]int{w.N}, w.N)
	for range w.N {
		for j := range d {
			for _, q := range w.around(j) {
				if d[j] = min(d[j], d[q]+1); isSource(j) {
					d[j] = 0
				}
			}
		}
	}
	return d
}

func truth(holds bool) int { return int(network.Truth(holds)) }

func TestValuesOnAGraph(t *testing.T) {
	for text, want := range map[string]func(w world, j int) int{
		"degree + 10*max_degree":        func(w world, j int) int { return len(w.around(j)) + 10*w.Graph.MaxDegree() },
		"edges + 20*diameter":           func(w world, _ int) int { return w.Graph.Edges() + 20*w.Graph.Diameter() },
		"children":                      world.children,
		"to.children":                   func(w world, j int) int { return w.children(w.get("to", j)) },
		"low":                           world.low,
		"low.low.x":                     func(w world, j int) int { return w.get("x", w.low(w.low(j))) },
		"argmax(q in N, -q.x, -q.id).j": world.low,
		"count(q in N, q.low == j)": func(w world, j int) int {
			return len(w.where(j, func(q int) bool { return w.low(q) == j }))
		},
		"count(q in N, q.p == p)": func(w world, j int) int {
			return len(w.where(j, func(q int) bool { return w.get("p", q) == w.get("p", j) }))
		},
		"count(q in N, q.p in N)": func(w world, j int) int {
			return len(w.where(j, func(q int) bool { return slices.Contains(w.around(j), w.get("p", q)) }))
		},
		"to.p in {none, j}": func(w world, j int) int {
			return truth(w.get("p", w.get("to", j)) == j || w.get("p", w.get("to", j)) < 0)
		},
		"p.x": func(w world, j int) int { // none leads back to the process itself
			if p := w.get("p", j); p >= 0 {
				j = p
			}
			return w.get("x", j)
		},
		"port(to) + 10*to.port(j) + 100*sum(q in N, port(q))": func(w world, j int) int {
			to, degree := w.get("to", j), len(w.around(j))
			return 11 + slices.Index(w.around(j), to) + 10*slices.Index(w.around(to), j) + 50*degree*(degree+1)
		},
		"count(q in N, q.m[q.port(j)])": func(w world, j int) int {
			return len(w.where(j, func(q int) bool {
				return w.get(fmt.Sprintf("m[%d]", 1+slices.Index(w.around(q), j)), q) == 1
			}))
		},
		"first(q in N, q > to)": func(w world, j int) int {
			return append(w.where(j, func(q int) bool { return q > w.get("to", j) }), -1)[0]
		},
		"first(v in 0..degree, all(q in N, q.c != v))": func(w world, j int) (free int) {
			for slices.Contains(w.held("c", j), free) {
				free++
			}
			return free
		},
		"max(q in N, q == argmax(r in N, r.x) ? -1 : q.x)": func(w world, j int) int { // the second largest
			return append([]int{-1}, w.held("x", j)...)[len(w.around(j))-1]
		},
		"sum(q in N, count(r in q.neighbours, r != j and r.x == x))": func(w world, j int) (sum int) {
			for _, q := range w.around(j) {
				sum += len(w.where(q, func(r int) bool { return r != j && w.get("x", r) == w.get("x", j) }))
			}
			return sum
		},
		"sum(q in N, count(r in N, q < r and r in q.N))": func(w world, j int) (triangles int) {
			for _, q := range w.around(j) {
				triangles += len(w.where(j, func(r int) bool { return q < r && slices.Contains(w.around(q), r) }))
			}
			return triangles
		},
	} {
		for _, graph := range []string{"n=2", "n=6", "n=7 graph=star", "n=4 graph=complete", "n=9 graph=gnp degree=3"} {
			setup, err := setUp(t, onGraph(fmt.Sprintf("out = %q", text)), graph)
			if err != nil {
				t.Fatalf("%s: %v", text, err)
			}
			s, starts, random := setup.System, stepper.New(setup), rand.New(rand.NewPCG(1, 2))
			e := s.NewEvaluator()
			for try := range 200 {
				w, j := world{s, must(starts.FirstConfig(t.Context(), random))}, try%s.N
				if got := e.Value(s.Rules[0].Writes[0].Value, w.config, j, nil); int(got) != want(w, j) {
					t.Fatalf("%s on %s = %d at process %d of %s", text, graph, got, j, s.FormatConfig(w.config))
				}
			}
		}
	}
}

func TestWritesOnAGraph(t *testing.T) {
	const from = "x=0,1,2,3 c=0,0,0,0 id=3,2,1,0 p=none,0,none,0 to=2,0,0,0 out=0,0,0,0 " +
		"m[1]=0,0,0,0 m[2]=0,0,0,0 m[3]=0,0,0,0"
	for set, want := range map[string]string{ // at the centre of a star
		`to.x = "x"`: "x=0,1,0,3", `p.x = 3`: "x=0,1,2,3", `to.p = "j"`: "p=none,0,0,0", `p = "to"`: "p=2,0,none,0",
		`p = 3`: "p=3,0,none,0", `to = "x == 0 ? low : to"`: "to=1,0,0,0",
		`for = "q in neighbours", if = "child(q)", q.x = 0, q.p = "none"`: "x=0,0,2,0 c=0,0,0,0 " +
			"id=3,2,1,0 p=none,none,none,none",
		`to = "first(q in N, q.x == 0)"`: "points to to", `p = "x + 7"`: "points p to", `to.c = "degree"`: "range 0..1",
		`for = "q in N", "m[port(q)]" = "child(q)"`: "m[1]=1,0,0,0 m[2]=0,0,0,0 m[3]=1,0,0,0",
	} {
		setup, err := setUp(t, onGraph(set), "n=4 graph=star --from "+from)
		got := fmt.Sprint(err)
		if err == nil {
			next := slices.Clone(setup.Start)
			_, err = setup.System.NewEvaluator().Fire(0, setup.Start, next, 0, nil)
			got = fmt.Sprint(setup.System.FormatConfig(next), err)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %s; want %s", set, got, want)
		}
	}
}

func TestMistakesOnAGraph(t *testing.T) {
	for set, want := range map[string]string{
		`out = "left.x"`: "left needs a ring", `out = "shift(2, x)"`: "shift needs a ring",
		`out = "x.x"`:                                "x is no pointer",
		`out = "q.x"`:                                "or the q of a loop",
		`out = "p ? 1 : 0"`:                          "write p != none",
		`out = "count(neighbours)"`:                  "its size is degree",
		`out = "any(q in {j, neighbours}, true)"`:    "stands alone after in",
		`out = "any(q in neighbors, x[q] > 0)"`:      "and q.x in a loop",
		`out = "any(q in neighbors, x(q) > 0)"`:      "its neighbour's q.x",
		`out = "any(q in N, degree(q) > 1)"`:         "its neighbour's q.degree",
		`out = "any(q in nieghbours, true)"`:         `did you mean "neighbours"?`,
		`out = "min(q in neighbours, q.x > 0, q.c)"`: "to leave neighbours out",
		`out = "count({q in neighbours : q.x > 0})"`: "in the loop's condition",
		`out = "min(q in neighbours, (q.x, q.id))"`:  "argmin",
		`out = "count(q in N, coin(1/2))"`:           "use pick",
		`out = "argmin(v in 0..3, v)"`:               "over neighbours only",
		`out = "argmin(x)"`:                          "argmin is written",
		`out = "x == none"`:                          "only a pointer can be none",
		`out = "any(q in N, q.p == id)"`:             "not its identifier",
		`out = "p == j"`:                             "write none for that",
		`p = "j"`:                                    "write none for that",
		`p = "min(q in N, q.id)"`:                    "not its identifier",
		`x = "none"`:                                 "cannot be none",
		`to.x = 0, to = "low"`:                       `put "to.x" in quotes`,
		`id = 0`:                                     "which is an identifier",
		`out = "any(a in N, any(b in a.N, any(e in b.N, any(f in e.N, any(g in f.N, true)))))"`: "limit of 4",
	} {
		if _, err := setUp(t, onGraph(set), "n=5 graph=star"); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("with %s: %v; want %s", set, err, want)
		}
	}
	for state, want := range map[string]string{
		`s = ["none", "some"]`:          "a pointer needs the word none",
		`"w[q in neighbours]" = "bool"`: "one variable for each neighbour",
	} {
		_, err := setUp(t, strings.Replace(onGraph("x = 0"), "[define]", state+"\n[define]", 1), "n=5 graph=star")
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("with %s: %v; want %s", state, err, want)
		}
	}
}

func TestMistakesInDrawnStarts(t *testing.T) {
	for start, want := range map[string]string{
		`id = 0, x = "uniform(0..3)"`: "gives the processes 0 and 1 the same id",
		`id = "j % 2"`:                "gives the processes 0 and 2 the same id",
		`id = "uniform(0..4)"`:        "it is drawn with distinct values",
		`id = "4 - j", out = "id"`:    "both sets and reads id",
		`out = "x"`:                   "x cannot be read here",
		`where = "x == 0"`:            "it reads one process",
		`where = "any(coin(1/2))"`:    "only a rule's set can hold a draw",
		`for = "q in N", q.x = 1`:     "cannot write to a neighbour",
	} {
		_, err := setUp(t, "start.s = { "+start+" }\n"+onGraph("x = 0"), "n=5 graph=star start=s")
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("with %s: %v; want %s", start, err, want)
		}
	}
}

func TestGuardsThatReadManyNeighboursAreSeenToBeExclusive(t *testing.T) {
	for second, overlap := range map[string]bool{
		"x == 2": false, "not (children > 1 or c == 0)": false, "x == 1": true, "c == 2": true, "x != 2": true,
		"not (children > 1 and c == 0)": true,
	} {
		text := onGraph("x = 0") + fmt.Sprintf("when = 'x == 1 and children > 1'\n[[rule]]\nwhen = %q", second)
		if must(setUp(t, text, "n=20 graph=complete")).System.GuardsMayOverlap() != overlap {
			t.Errorf("%s: want %v", second, overlap)
		}
	}
}

func TestLargeGraphsBindToFewNodes(t *testing.T) {
	for _, name := range []string{"mis", "matching", "bfs-tree", "unison", "coalescence"} {
		for _, graph := range []string{"star", "random-tree"} {
			if s := protocoltest.Builtin(t, name+" n=100000 graph="+graph).System; len(s.Nodes) > 100 {
				t.Errorf("%s on a %s has %d nodes", name, graph, len(s.Nodes))
			}
		}
	}
	for _, name := range []string{"greedy-colouring", "random-colouring"} {
		if s := protocoltest.Builtin(t, name+" n=1000 graph=complete").System; len(s.Nodes) > 20*s.N {
			t.Errorf("%s has %d nodes", name, len(s.Nodes))
		}
	}
	for _, name := range []string{"spanning-tree", "election"} {
		if s := must(example(name).Setup(protocoltest.Request(t, "n=100000 graph=star"))).System; len(s.Nodes) > 100 {
			t.Errorf("%s has %d nodes", name, len(s.Nodes))
		}
	}
}

// Each protocol must end where its paper says, which the test works out from the graph.
func TestProtocolsFromPapersEndAsTheyShould(t *testing.T) {
	const trees, sparse = "n=12 graph=random-tree", "n=12 graph=gnp degree=3"
	for name, c := range map[string]struct {
		graph string
		right func(w world, j int) bool
	}{
		"../../../examples/spanning-tree": {sparse, func(w world, j int) bool {
			d, parent := w.distances(func(j int) bool { return j == 0 }), w.get("parent", j)
			return w.get("d", j) == d[j] && (j == 0) == (parent < 0) && (j == 0 || d[parent] == d[j]-1)
		}},
		"../../../examples/election": {sparse, func(w world, j int) bool {
			return w.get("leader", j) == 0 && w.get("d", j) == w.distances(func(j int) bool { return w.get("id", j) == 0 })[j]
		}},
		"matching": {sparse, func(w world, j int) bool {
			if p := w.get("p", j); p >= 0 {
				return w.get("p", p) == j
			}
			return w.held("p", j)[0] >= 0
		}},
		"independent-set": {sparse, func(w world, j int) bool {
			return w.get("s", j) == 2*truth(!slices.Contains(w.held("s", j), 2))
		}},
		"dominating-set": {sparse, func(w world, j int) bool {
			dominators := func(j int) int {
				return w.get("x", j) + len(w.where(j, func(q int) bool { return w.get("x", q) == 1 }))
			}
			needed := dominators(j) == 1 || len(w.where(j, func(q int) bool { return dominators(q) == 1 })) > 0
			return dominators(j) > 0 && (w.get("x", j) == 0 || needed)
		}},
		"unison": {sparse, func(w world, j int) bool {
			return w.get("r", j) >= 0 && len(w.where(j, func(q int) bool {
				return (w.get("r", q)-w.get("r", j)+w.N+2)%(w.N+1) > 2
			})) == 0
		}},
		"centres": {trees, func(w world, j int) bool {
			eccentricity := func(j int) int { return slices.Max(w.distances(func(q int) bool { return q == j })) }
			central := len(w.where(j, func(q int) bool { return eccentricity(q) < eccentricity(j) })) == 0
			return central == (w.get("h", j) >= slices.Max(w.held("h", j)))
		}},
		"distance-2-colouring": {sparse, func(w world, j int) bool {
			return len(slices.Compact(slices.Sorted(slices.Values(append(w.held("c", j), w.get("c", j)))))) == len(w.around(j))+1
		}},
		"rotor": {trees, func(w world, j int) bool { return w.get("seen", j) == 1 }},
	} {
		file := "testdata/" + name + ".toml"
		p := must(protocol.Parse(file, string(must(os.ReadFile(file)))))
		for seed := range uint64(20) {
			setup := must(p.Setup(protocoltest.Request(t, fmt.Sprint(c.graph, " instance=", seed))))
			random := rand.New(rand.NewPCG(seed, 2))
			trial := must(stepper.New(setup).Begin(t.Context(), random))
			for !trial.Legitimate() && !trial.Deadlocked() && trial.Steps < 10_000 {
				if err := trial.Step(trial.Choose(random)); err != nil {
					t.Fatal(err)
				}
			}
			for j := range setup.System.N {
				if !trial.Legitimate() || !c.right(world{setup.System, trial.Config}, j) {
					t.Fatalf("%s ends wrongly at process %d of %s", name, j, setup.System.FormatConfig(trial.Config))
				}
			}
		}
	}
}
