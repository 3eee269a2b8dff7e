package protocol_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/protocol/protocoltest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func setUp(tb testing.TB, text, request string) (network.Setup, error) {
	p, err := protocol.Parse("f.toml", text)
	if err != nil {
		return network.Setup{}, err
	}
	return p.Setup(protocoltest.Request(tb, request))
}

// probe is a rule file that writes one expression to out, and has another as its legitimate set.
func probe(value, legitimate string) string {
	return fmt.Sprintf(`legitimate = %q
[parameters]
q = 0.25
[state]
x = "0..4"
"t[i in 1..3]" = "-1..i"
mood = ["calm", "cross", "left"]
out = "-1000..1000"
[define]
"twice(v)" = "2*v"
"upTo(i)" = "i == 0 ? 0 : upTo(i-1) + t[i]"
small = "0..1"
heads = "coin(q)"
[[rule]]
when = "x != 4"
set = { out = %q }
`, legitimate, value)
}

const probed = "n=5 --from x=3,1,4,1,0 t[1]=1,0,0,0,-1 t[2]=0,2,0,0,0 t[3]=3,0,0,0,0 mood=cross,calm,calm,calm,calm " +
	"out=0,0,0,0,0"

func TestValuesAtAProcess(t *testing.T) {
	for text, want := range map[string]int64{ // at process 0
		"left.x + 10*right.x + 100*right.right.x": 410, "left.right.x": 3, "shift(-2, x) + shift(7, j)": 3, "left.j": 4,
		"-x % 5": 2, "floor(-x / 2)": -2, "ceil(x / 2)": 2, "floor(7 / (x + 1))": 1, "x % max(1, right.x + 1)": 1,
		"x^2 + 2^x": 17, "abs(left.x - x)": 3, "min(x, 2, right.x) + max(x, 2)": 4,
		"prime(x) + gcd(x + 3, 4) + odd(x)": 4,
		"x > n/2":                           1, "x <= n/2": 0, "x == n/2": 0, "7/2 > x >= 5/2": 1, "(n-1)/2 + ceil(log2(n)) + 4*q": 6,
		"floor(log(8)/log(2))": 3,
		"right.twice(x)":       6, "upTo(3)": 4, "right.upTo(3)": 2, "t[max(1, min(x, 3))]": 3, "left.t[1]": -1,
		"[5, 6, 7, 8, 9][x]": 8,
		"x in small":         0, "right.x in small": 1, "x not in {left.x, right.x..2}": 1,
		"mood == cross and left.mood != left": 1,
		"count(i in 1..3, t[i] > 0)":          2, "sum(i in 1..x, i)": 6, "sum(i in {1, 1..2}, i)": 3,
		"all(i in 1..x, i < 4)": 1, "any(i in 1..0, true)": 0,
		"min(i in 1..3, t[i]) + max(i in 0..x, 10*i)": 30, "first(c in 0..2, c not in {left.x, right.x})": 2,
		"first(c in 0..2, c == x)":              3,
		"any(i in 1..3, i > 1 and t[i-1] == 1)": 1, "right.privileged + 2*right.right.privileged": 1,
	} {
		setup, err := setUp(t, probe(text, "true"), probed)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := setup.System.NewEvaluator().Value(setup.System.Rules[0].Writes[0].Value, setup.Start, 0,
			nil); got != want {
			t.Errorf("%s = %d, want %d", text, got, want)
		}
	}
}

func TestValuesOverTheRing(t *testing.T) {
	for _, text := range []string{
		"count(x == 1) == 2", "sum(x) == 9", "sum(2) == 10", "min(x) == 0 and max(x) == 4", "min(t[1]) == -1",
		"max(x * right.x) == 4",
		"all(x < 5) and any(x == 4) and not any(x == 2)", "not (all(x < 5) and all(x > 0))", "count(privileged) == 4",
		"count(x == max(x)) == 1", "count(x * n > sum(x)) == 2", "count(x > min(x) and x < max(x)) == 3",
		"sum(j == 2 ? x : 0) == 4", "count(v in 0..4, any(x == v)) == 4",
	} {
		if setup, err := setUp(t, probe("0", text), probed); err != nil ||
			!setup.System.NewEvaluator().Legitimate(setup.Start) {
			t.Errorf("%s does not hold: %v", text, err)
		}
	}
}

func TestLawsOfDraws(t *testing.T) {
	for text, want := range map[string]string{
		"coin(q)":                            "map[0:3/4 1:1/4]",
		"heads + heads":                      "map[0:3/4 2:1/4]",
		"coin(1/2) + coin(0.5)":              "map[0:1/4 1:1/2 2:1/4]",
		"coin(0) + coin(1)":                  "map[1:1/1]",
		"0 < uniform(0..3) < 3":              "map[0:1/2 1:1/2]",
		"uniform(-1, 2..3, 3)":               "map[-1:1/3 2:1/3 3:1/3]",
		"uniform(1..x)":                      "map[1:1/3 2:1/3 3:1/3]",
		"uniform({0, 4})":                    "map[0:1/2 4:1/2]",
		"uniform(left.x, right.x)":           "map[0:1/2 1:1/2]",
		"pick(c in 0..4, c != x and c != 1)": "map[0:1/3 2:1/3 4:1/3]",
		"pick(c in 0..2, c > x)":             "map[3:1/1]",
		"sum(i in 1..2, coin(1/3))":          "map[0:4/9 1:4/9 2:1/9]",
	} {
		setup := must(setUp(t, probe(text, "true"), probed))
		s, law := setup.System, map[int64]*big.Rat{}
		var visit func(draws []int64, chance *big.Rat)
		visit = func(draws []int64, chance *big.Rat) {
			if len(draws) < len(s.Draws) {
				for v := range s.Draws[len(draws)].Size {
					visit(append(draws, v), new(big.Rat).Mul(chance, s.Draws[len(draws)].Chance(v)))
				}
				return
			}
			value := s.NewEvaluator().Value(s.Rules[0].Writes[0].Value, setup.Start, 0, draws)
			if law[value] == nil {
				law[value] = new(big.Rat)
			}
			law[value].Add(law[value], chance)
		}
		if visit(nil, big.NewRat(1, 1)); fmt.Sprint(law) != want {
			t.Errorf("%s has the law %v, want %s", text, law, want)
		}
	}
}

func TestPickAmongManyNeedsASmallDraw(t *testing.T) {
	s := must(example("colouring").Bind(protocoltest.Request(t, "n=5 k=100").Params))
	if len(s.Draws) != 1 || s.Draws[0].Size != 99 {
		t.Errorf("draws: %v", s.Draws)
	}
}

func TestWriteToATrackThatTheStateChooses(t *testing.T) {
	text := strings.Replace(probe("0", "true"), `out = "0"`,
		`"t[min(3, first(i in 1..3, t[i] == 0))]" = -1, "right.x" = 2`, 1)
	setup := must(setUp(t, text, probed))
	next := slices.Clone(setup.Start)
	moved := must(setup.System.NewEvaluator().Fire(0, setup.Start, next, 0, nil))
	const want = "x=3,2,4,1,0 mood=cross,calm,calm,calm,calm out=0,0,0,0,0 t[1]=1,0,0,0,-1 t[2]=-1,2,0,0,0 " +
		"t[3]=3,0,0,0,0"
	if got := setup.System.FormatConfig(next); !moved || got != want {
		t.Errorf("got %s", got)
	}
}

var readPattern = regexp.MustCompile(`\b((?:left\.|right\.)*)([xyzj])\b`)

// unfolded evaluates an expression as a formula, which shares no arithmetic with the graph.
func unfolded(t *testing.T, text string, s *network.System, c network.Config, j int) int64 {
	formula := readPattern.ReplaceAllStringFunc(text, func(read string) string {
		at := s.Neighbour(j, strings.Count(read, "right")-strings.Count(read, "left"))
		if v := strings.Index("xyz", read[len(read)-1:]); v >= 0 {
			return fmt.Sprintf("(%d)", c[at*len(s.Vars)+v])
		}
		return fmt.Sprint(at)
	})
	params := map[string]*big.Rat{"n": big.NewRat(int64(s.N), 1)}
	return must(must(expr.ParseFormula(formula, []string{"n"})).Eval(t.Context(), params)).Exact.Num().Int64()
}

func TestFoldingKeepsTheValuesOfGuards(t *testing.T) {
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 1))
		text := protocoltest.RuleFile(r)
		s := must(must(protocol.Parse("f", text)).Bind(nil))
		for i, rule := range must(input.ParseTOML("f", text)).Get("rule").Items {
			for range 6 {
				c, j := protocoltest.Config(r, s), r.IntN(s.N)
				if rule.Get("on") == nil &&
					s.NewEvaluator().Enabled(i, c, j) != (unfolded(t, rule.Get("when").Text, s, c, j) == 1) {
					t.Fatalf("rule %d at process %d of %s:\n%s", i+1, j, s.FormatConfig(c), text)
				}
			}
		}
	}
}

func TestRandomSystemsKeepTheirPromises(t *testing.T) {
	ops := map[network.Op]bool{}
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 2))
		s := protocoltest.System(r)
		e, distinct := s.NewEvaluator(), map[network.Node]bool{}
		for id, n := range s.Nodes {
			if distinct[n] || slices.ContainsFunc(n.Operands(),
				func(operand network.NodeID) bool { return int(operand) >= id }) {
				t.Fatalf("seed %d: node %d is repeated or out of order", seed, id)
			}
			ops[n.Op], distinct[n] = true, true
		}
		for range 10 {
			c, j, draws := protocoltest.Config(r, s), r.IntN(s.N), protocoltest.Draws(r, s)
			for id, n := range s.Nodes {
				if value := e.Value(network.NodeID(id), c, j, draws); !n.Contains(value) {
					t.Fatalf("seed %d: node %d is %d, outside %v", seed, id, value, n.Span)
				}
			}
			rule := e.FirstEnabled(c, j)
			if e.Privileged(c, j) != (rule >= 0) {
				t.Fatalf("seed %d: Privileged disagrees with the guards", seed)
			}
			if rule >= 0 {
				must(e.Fire(rule, c, slices.Clone(c), j, draws))
			}
			if e.Invariant(c) && !slices.Equal(must(s.ParseConfig(s.FormatConfig(c))), c) {
				t.Fatalf("seed %d: %s does not read back", seed, s.FormatConfig(c))
			}
		}
	}
	if len(ops) != int(network.OpTotal)+1 {
		t.Errorf("the random files use only the operations %v", ops)
	}
}

// TestWritesMarkedInRangeAre narrows the remainders that keep random files in range.
func TestWritesMarkedInRangeAre(t *testing.T) {
	remainder, refused := regexp.MustCompile(` % \d \* \d \+ -?\d" }`), 0
	for seed := range uint64(1000) {
		r := rand.New(rand.NewPCG(seed, 3))
		s, err := must(protocol.Parse("f", remainder.ReplaceAllString(protocoltest.RuleFile(r), ` % 2" }`))).Bind(nil)
		if err != nil {
			refused++
			continue
		}
		e := s.NewEvaluator()
		for range 30 {
			c, j, draws := protocoltest.Config(r, s), r.IntN(s.N), protocoltest.Draws(r, s)
			for i, rule := range s.Rules {
				for _, w := range rule.Writes {
					if w.InRange && e.Enabled(i, c, j) && e.Value(w.When, c, j, draws) == 1 &&
						!s.Vars[w.Var].Domain(s.Neighbour(j, w.Offset)).Contains(e.Value(w.Value, c, j, draws)) {
						t.Fatalf("seed %d: a write of rule %s leaves its range", seed, rule.Name)
					}
				}
			}
		}
	}
	if refused < 100 || refused > 900 {
		t.Errorf("%d of 1000 files were refused, so one side is hardly tested", refused)
	}
}

func TestFoldingGivesSmallGraphs(t *testing.T) {
	for text, same := range map[string]string{
		"x % 5": "x", "(x + 5) % 5": "x", "x + 1 - 1": "x", "x >= 1": "x != 0", "x > 3": "x == 4",
		"x + 1 == 3":       "2 == x",
		"x < 9 and x == 2": "x == 2", "x == 2 or x != 2": "1", "x == 2 ? 1 : 0": "x == 2", "x - x": "0",
		"left.x == shift(4, x)": "1",
	} {
		a, b := must(setUp(t, probe(text, "true"), "n=5")).System, must(setUp(t, probe(same, "true"), "n=5")).System
		if len(a.Nodes) != len(b.Nodes) {
			t.Errorf("%s takes %d nodes, and %s takes %d", text, len(a.Nodes), same, len(b.Nodes))
		}
	}
	for text, want := range map[string]network.Span{"x < 4 ? x + 1 : 0": {Lo: 0, Hi: 4}, "min(x, 2)": {Lo: 0, Hi: 2},
		"abs(x - 2)": {Lo: 0, Hi: 2}, "max(x, left.x + 2)": {Lo: 2, Hi: 6}} {
		s := must(setUp(t, probe(text, "true"), "n=5")).System
		if got := s.Nodes[s.Rules[0].Writes[0].Value].Span; got != want {
			t.Errorf("%s spans %v, want %v", text, got, want)
		}
	}
}

func example(name string) *protocol.Protocol {
	path := "../../examples/" + name + ".toml"
	return must(protocol.Parse(path, string(must(os.ReadFile(path)))))
}
