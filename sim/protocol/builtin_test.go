package protocol_test

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/protocol/protocoltest"
)

func TestBuiltinsBindWithEveryWriteProvedInRange(t *testing.T) {
	if got := len(protocol.BuiltinNames()); got != 16 {
		t.Errorf("%d built-in protocols", got)
	}
	for _, name := range protocol.BuiltinNames() {
		for _, n := range []int{5, 61, 10007} {
			s := protocoltest.Builtin(t, fmt.Sprintf("%s n=%d", name, n)).System
			for _, rule := range s.Rules {
				if slices.ContainsFunc(rule.Writes, func(w network.Write) bool { return !w.InRange }) && n < 100 {
					t.Errorf("%s n=%d: rule %s needs a check at run time", name, n, rule.Name)
				}
			}
		}
		if p := must(protocol.Builtin(name)); p.Name != name || p.Title == "" {
			t.Errorf("%s is named %q, %q", name, p.Name, p.Title)
		}
	}
}

func TestNamedStarts(t *testing.T) {
	for point, want := range map[string]string{
		"burns-pachl n=5 start=home":             "l=0,1,2,3,0 t=0,0,0,0,0",
		"kmutex-bi n=5 k=2 start=home":           "l[1]=0,1,2,3,0 t[1]=0,0,0,0,0 l[2]=0,0,1,2,3 t[2]=0,0,0,0,0",
		"kmutex-bi n=5 k=2 start=pile":           "l[1]=0,1,2,3,0 t[1]=0,0,0,0,0 l[2]=0,1,2,3,0 t[2]=0,0,0,0,0",
		"token-balance n=4 k=3":                  "pi=3,0,0,0",
		"dijkstra4 n=3 start=zero":               "x=0,0,0 up=1,0,0",
		"herman n=7 start=three a=1 b=2":         "x=0,0,1,1,0,1,0",
		"israeli-jalfon n=6 start=three a=1 b=3": "token=1,1,0,0,1,0",
	} {
		if setup := protocoltest.Builtin(t, point); setup.System.FormatConfig(setup.Start) != want {
			t.Errorf("%s starts at %s", point, setup.System.FormatConfig(setup.Start))
		}
	}
}

// s2 fires a process of system S2 as the paper words it, and returns the rule's name, or "".
func s2(c network.Config, n, k, j int) (rule string, next network.Config) {
	cell := func(j, i int) int { return ((j+n)%n*k + i) * 2 }
	l, tag := func(j, i int) int64 { return c[cell(j, i)] }, func(j, i int) int64 { return c[cell(j, i)+1] }
	gap := func(j, i int) int64 { return (l(j, i) - l(j-1, i) + int64(n-1)) % int64(n-1) }
	applyA := func(to network.Config, i int) { to[cell(j, i)], to[cell(j, i)+1] = (l(j-1, i)+1)%int64(n-1), gap(j, i) }
	repaired, copied, passed := slices.Clone(c), slices.Clone(c), slices.Clone(c)
	var someA, someB bool
	pi, rightPi, stable := 0, 0, true
	for i := range k {
		if gap(j, i) != 1 && (l(j, i) != 0 || tag(j-1, i) == 0 || tag(j-1, i) != gap(j, i) || tag(j-1, i) < tag(j, i)) {
			someA = true
			applyA(repaired, i)
		}
		if gap(j, i) == 1 && tag(j-1, i) != tag(j, i) && l(j, i) != 0 {
			someB, repaired[cell(j, i)+1], copied[cell(j, i)+1] = true, tag(j-1, i), tag(j-1, i)
		}
		if gap(j, i) == 0 {
			if pi++; pi == 1 {
				applyA(passed, i)
			}
		}
		if gap(j+1, i) == 0 {
			rightPi++
		}
		stable = stable && tag(j-1, i)+tag(j, i)+tag(j+1, i) == 0 &&
			slices.Contains([][2]int64{{1, 0}, {0, 1}, {1, 1}}, [2]int64{gap(j, i), gap(j+1, i)})
	}
	switch rs := stable && pi >= 1; {
	case !rs && someA:
		return "Bi-A", repaired
	case rs && pi == 1 && rightPi >= 1:
		return "Bi-B", c
	case rs && pi == 1:
		return "Bi-C", passed
	case rs && rightPi >= pi-1:
		return "Bi-D", c
	case rs:
		return "Bi-E", passed
	case someB:
		return "Bi-F", copied
	}
	return "", c
}

func TestKmutexBiIsThePapersSystem(t *testing.T) {
	const n, k = 7, 4
	s, r, fired := protocoltest.Builtin(t, "kmutex-bi n=7 k=4").System, rand.New(rand.NewPCG(1, 1)), map[string]bool{}
	e := s.NewEvaluator()
	for range 30 {
		for c := protocoltest.Config(r, s); !e.Legitimate(c); {
			j := r.IntN(n)
			name, want := s2(c, n, k, j)
			got, next := "", slices.Clone(c)
			if rule := e.FirstEnabled(c, j); rule >= 0 {
				got = s.Rules[rule].Name
				must(e.Fire(rule, c, next, j, nil))
			}
			if got != name || !slices.Equal(next, want) {
				t.Fatalf("process %d of %s fires %q, want %q", j, s.FormatConfig(c), got, name)
			}
			c, fired[name] = next, true
		}
	}
	if len(fired) != 7 {
		t.Errorf("only %v fired", fired)
	}
}

func TestExamplesConverge(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, name := range []string{"colouring", "huang"} {
		for _, n := range []string{"n=3", "n=5", "n=7"} {
			setup := must(example(name).Setup(protocoltest.Request(t, n+" start=home")))
			s, e := setup.System, setup.System.NewEvaluator()
			for range 50 {
				c := protocoltest.Config(r, s)
				for tries := 0; !e.Legitimate(c); tries++ {
					if j := r.IntN(s.N); tries > 100_000 {
						t.Fatalf("%s is stuck at %s", name, s.FormatConfig(c))
					} else if rule := e.FirstEnabled(c, j); rule >= 0 {
						must(e.Fire(rule, slices.Clone(c), c, j, protocoltest.Draws(r, s)))
					}
				}
			}
		}
	}
}

func TestRequestsThatAreRefused(t *testing.T) {
	for point, want := range map[string]string{ // "ruled out" marks what a range passes over
		"burns-pachl n=9": "ruled out: burns-pachl does not allow n=9: it needs prime(n) and " +
			"n >= 5",
		"kmutex-uni n=5 k=5":                    "ruled out: kmutex-uni does not allow n=5 k=5: it needs 1 <= k <= n-1",
		"herman n=4":                            "ruled out: herman does not allow n=4: it needs odd(n)",
		"herman n=5 p=1.5":                      "ruled out: herman does not allow p=1.5: it needs 0 < p < 1",
		"herman n=5 start=three a=3 b=2":        "ruled out: herman does not allow n=5 a=3 b=2",
		"dijkstra n=3 faults=4":                 "ruled out: dijkstra does not allow n=3 faults=4",
		"israeli-jalfon n=1":                    "ruled out: israeli-jalfon does not allow n=1: it needs n >= 2",
		"burns-pachl n=0 --unchecked":           "ruled out: burns-pachl does not allow n=0",
		"israeli-jalfon n=1e30":                 "israeli-jalfon does not allow n=1000000000000000000000000000000: the limit is",
		"burns-pachl":                           "burns-pachl needs a value for n",
		"kmutex-uni n=5 k=2.5":                  "kmutex-uni does not allow k=2.5: it needs a whole number",
		"dijkstra n=5 state=4":                  `dijkstra has no parameter "state"; did you mean "states"?`,
		"herman n=5 a=1":                        "herman takes a only with start=three",
		"herman n=5 daemon=centrl":              `unknown daemon "centrl"; did you mean "central"?`,
		"herman n=5 measure=time":               `unknown measure "time"; known: steps, moves, rounds`,
		"token-balance n=5 daemon=synchronous":  "token-balance does not allow daemon=synchronous; it allows central, round-robin",
		"token-balance n=5 start=random":        "token-balance does not allow start=random; it allows pile, home",
		"israeli-jalfon n=5 faults=1":           "israeli-jalfon does not allow faults=1: random states would break its invariant",
		"herman n=3 start=full --from x=0,0,0":  "start=full and Sweep.From both",
		"burns-pachl n=5 --from l=0,0,0,0,0":    "Sweep.From gives no values for t",
		"herman n=3 --from x=0,1":               "Sweep.From gives 2 values for x; it needs n = 3",
		"herman n=3 --from 0,1,1":               `Sweep.From: "0" follows no variable`,
		"herman n=3 --from X=0,1,1":             `Sweep.From: unknown variable "X"; did you mean "x"?`,
		"herman n=3 --from x=0,1,1 x=0,0,0":     "Sweep.From: x is given twice",
		"dijkstra4 n=3 --from x=0,0,0 up=0,0,0": "Sweep.From: up is 0 at process 0; it can be 1",
		"token-balance n=3 --from pi=1,1,1":     "Sweep.From breaks the invariant of token-balance at n=3 k=2: sum(pi) == k",

		"burns-pachl n=5 --from l=0,0,0,0,0 t=0,1,0,0,0": "Sweep.From: t is 1 at process 1; it can be 0, 2..3",
	} {
		name, rest, _ := strings.Cut(point, " ")
		_, err := must(protocol.Builtin(name)).Setup(protocoltest.Request(t, rest))
		got := fmt.Sprint(err)
		if _, ok := errors.AsType[*protocol.RuledOutError](err); ok {
			got = "ruled out: " + got
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s gives %s; want %s", point, got, want)
		}
	}
}

func TestResolveFillsInDefaults(t *testing.T) {
	for point, want := range map[string]string{
		"herman n=7 p=0.3":            "map[n:7/1 p:3/10] synchronous steps random",
		"herman n=7 start=three":      "map[a:2/1 b:2/1 n:7/1 p:1/2] synchronous steps three",
		"dijkstra n=6":                "map[n:6/1 states:6/1] central steps random",
		"burns-pachl n=4 --unchecked": "map[n:4/1] central steps random",
	} {
		name, rest, _ := strings.Cut(point, " ")
		r := must(must(protocol.Builtin(name)).Resolve(protocoltest.Request(t, rest)))
		if got := fmt.Sprintf("%v %s %s %s", r.Params, r.Daemon, r.Measure, r.Start); got != want {
			t.Errorf("%s resolves to %s", point, got)
		}
	}
}

func TestClaimsApplyWhereTheySay(t *testing.T) {
	p := must(protocol.Builtin("herman"))
	for request, want := range map[string]*big.Rat{
		"n=7 start=three a=1 b=2": big.NewRat(32, 7), "n=9": big.NewRat(12, 1),
		"n=9 p=0.3": nil, "n=9 daemon=central": nil, "n=9 faults=1": nil, "n=9 start=full": nil,
	} {
		r := must(p.Resolve(protocoltest.Request(t, request)))
		var got *big.Rat
		for _, c := range p.Claims {
			if must(p.Applies(c, r)) {
				got = must(must(expr.ParseFormula(c.Formula, []string{"n", "a", "b"})).Eval(t.Context(),
					r.Params)).Exact
			}
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: the claim is %v, want %v", request, got, want)
		}
	}
}

func TestFingerprintFollowsTheRulesAlone(t *testing.T) {
	p := must(protocol.Builtin("burns-pachl"))
	for change, same := range map[[2]string]bool{
		{"# tag", ""}: true, {"burns-pachl", "mine"}: true, {"BP-A", "A"}: true,
		{"(l - left.l) % (n-1)", "((l-left.l) mod (n - 1))"}: true,
		{"\n", "\r\n"}: true, {"t = 0\n", "t = 2\n"}: false, {"left.t < t", "left.t <= t"}: false,
		{"0, 2..n-2", "0..n-2"}: false,
		{"== 1\"", "== 2\""}:    false, {"(l - left.l)", "(left.l - l)"}: false,
	} {
		text := strings.ReplaceAll(p.Text, change[0], change[1])
		if text == p.Text || (must(protocol.Parse("mine.toml", text)).Fingerprint() == p.Fingerprint()) != same {
			t.Errorf("after %q: want the same fingerprint: %v", change, same)
		}
	}
}

func FuzzParseConfig(f *testing.F) {
	f.Add("l[1]=1,3,0,2,2 t[1] = 2, 0, 3, 2, 0")
	s := protocoltest.Builtin(f, "kmutex-bi n=5 k=1").System
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := s.ParseConfig(text); err == nil && !slices.Equal(must(s.ParseConfig(s.FormatConfig(c))), c) {
			t.Errorf("%q does not read back", text)
		}
	})
}

func BenchmarkBind(b *testing.B) {
	for _, point := range []string{"burns-pachl n=5", "kmutex-bi n=61 k=30", "dijkstra4 n=10007"} {
		b.Run(strings.ReplaceAll(point, " ", "/"), func(b *testing.B) {
			for b.Loop() {
				protocoltest.Builtin(b, point)
			}
		})
	}
}
