package protocol_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/protocol/protocoltest"
)

const sound = `legitimate = "count(privileged) == 1"
[state]
x = "0..n-1"
"t[1..2]" = "bool"
[define]
gap = "x - left.x"
"f(i)" = "t[i]"
[[rule]]
name = "copy"
when = "gap != 0"
set = { x = "left.x" }
[start.home]
x = "j > 0"
`

func TestMistakesNameTheLineAndCause(t *testing.T) {
	const guard, action, top = `"gap != 0"`, `x = "left.x"`, `legitimate =`
	for _, c := range [][3]string{ // what is replaced, by what, and the message
		{guard, `"gpa != 0"`, `f.toml:10: rule copy: unknown name "gpa"; did you mean "gap"?`},
		{guard, `"n < 0 and gpa != 0"`, `unknown name "gpa"`},
		{guard, `"lft.x != 0"`, `:10: rule copy: unknown neighbour "lft" in lft.x; did you mean "left"?`},
		{guard, `"gap !="`, ":10: rule copy: in `gap !=`: the expression ends too soon"},
		{guard, `"gap"`, ":10: rule copy, at n=5: `gap` takes the values -4..4, where true or false is needed"},
		{guard, `"x[j-1] == 0"`, "a neighbour's is left.x or right.x"},
		{guard, `"t"`, "t is on tracks"},
		{guard, `"t(1)"`, "a track is written t[i]"},
		{guard, `"f(1).x == 0"`, "`f(1)` is no pointer and no neighbour"},
		{guard, `"t[1][2]"`, "`t[1]` is no list"},
		{guard, `"x == 1 gap == 0"`, `an operator is missing before "gap" (column 8)`},
		{guard, `"f(1, 2)"`, "f takes 1 argument, not 2"},
		{guard, `"f(3)"`, ":7: definition f, used by rule copy, at n=5: the index of `t[i]` can be 3, but the " +
			"tracks are 1..2"},
		{guard, `"t[x]"`, "can be 0, 3..4, but the tracks are 1..2"},
		{guard, `"left.n > 0"`, "the same at every process"},
		{guard, `"cont(i in 1..2, t[i]) > 0"`, `did you mean "count"?`},
		{guard, `"first(x) > 0"`, "first is written first(i in 1..k, condition)"},
		{guard, `"any(x in 1..2, x > 1)"`, "would hide the variable"},
		{guard, `"coin(1/2)"`, "only a rule's set can hold a draw"},
		{guard, `"all(x == 0)"`, "only legitimate and invariant can run over the network"},
		{guard, `"left.privileged"`, "privileged is defined in terms of itself"},
		{guard, `"x / 2 == 1"`, "write floor(x / 2)"},
		{guard, `"n % x == 1"`, "the divisor `x` can be 0"},
		{guard, `"x^60 > 1"`, "limit of ±2^60"},
		{guard, `"any(i in 1..10^9, true)"`, "limit of 20000"},
		{guard, `"any(a in 1..9999, any(b in 1..9999, x*a == b))"`, "limit"},
		{"when", "wen", `:10: rule copy: unknown key "wen"; did you mean "when"?`},
		{"when", "on = 5\nwhen", ":10: rule copy, at n=5: on names process 5"},
		{"when", "invariant = \"true\"\nwhen", ":10: invariant belongs at the top"},
		{"gap =", "invariant = \"true\"\ngap =", ":6: invariant belongs at the top"},
		{"gap =", "x = 1\ngap =", `:6: "x" already names a variable`},
		{"gap =", "j = 1\ngap =", "has a meaning of its own"},
		{`"x - left.x"`, `"gap + 1"`, "gap is defined in terms of itself"},
		{`"x - left.x"`, `"g(0)"` + "\n\"g(i)\" = \"g(i+1)\"", "nested deeper than the limit"},
		{action, `y = "0"`, `:11: rule copy: cannot set y, which is no variable`},
		{action, `gap = "0"`, `cannot set gap`},
		{action, `x = "x + 1"`,
			":11: rule copy: sets x to 5, outside its range 0..4, at process 0 when x = 4, left.x = 0"},
		{action, `x = "n/2"`, "is 5/2, where a whole number"},
		{action, `x = "uniform(0, n-1)"`, "write uniform(0..n - 1) for a range, or uniform({0, n - 1}) for two values"},
		{action, `x = "uniform(0..uniform(0..2000)) % n"`, "past the limit of 1024"},
		{action, `x = "coin(1/(x+1))"`, "uniform(1..b) <= a for a/b"},
		{action, `x = "x + 1 % n"`, "% beside + needs brackets"},
		{guard, `"t[1] ^ 1"`, "is a power"},
		{guard, `"t[1] ^ t[2]"`, "is a power"},
		{guard, `"t[1] xor t[2]"`, "write a != b"},
		{guard, `"t[1] => t[2]"`, "not a or b"},
		{guard, `"t[1] & t[2]"`, "write a and b"},
		{`"0..n-1"`, `"[0, n-1]"`, "write 0..n - 1 for a range"},
		{"[[rule]]", "[rule]\n[rule]", "[[rule]]"},
		{action, `x = "0..2"`, "write uniform(0..2)"},
		{action, `x = "coin(2)"`, "must be from 0 to 1"},
		{action, `x = "coin(x)"`, "depend on the parameters alone"},
		{action, `x = "left.coin(1/2)"`, "its neighbour's draws"},
		{action, `for = "1..2"`, `for = "i in 1..k"`},
		{`{ x = "left.x" }`, `"x := left.x"`, "assignments go in a table"},
		{`"0..n-1"`, `"1..0"`, ":3: state x, at n=5: `{1..0}` holds no value"},
		{`"0..n-1"`, `3`, "give the values that it can take"},
		{`"0..n-1"`, `"0..left.x"`, "x cannot be read here"},
		{`"0..n-1"`, `"0..2^40"`, "limit of ±2^31"},
		{`t[1..2]`, `t[2]`, `as in "t[1..2]"`},
		{`t[1..2]`, `t[1..10^9]`, "1 to 4096 variables"},
		{`"count(privileged) == 1"`, `"x == 0"`, ":1: legitimate, at n=5: it reads one process"},
		{top, "legitimat =", `:1: unknown key "legitimat"; did you mean "legitimate"?`},
		{top, "title =", "does not say where a trial ends"},
		{top, "daemons = [\"sync\"]\n" + top, `:1: unknown daemon "sync"`},
		{top, "require = \"x > 0\"\n" + top, ":1: require, at n=5: x cannot be read here"},
		{top, "parameters = { a = \"b\", b = 1 }\n" + top, `parameter a: unknown name "b"`},
		{top, "claim = { formula = \"m^2\" }\n" + top, `:1: claim: unknown name "m"`},
		{top, "invariant = \"all(x == 0)\"\n" + top, "start home breaks the invariant"},
		{`"j > 0"`, `"j + 1"`, ":13: start home, at n=5: sets x to 5 at process 4, outside its range 0..4"},
		{`"j > 0"`, `"left.x"`, "x cannot be read here"},
		{`x = "j > 0"`, `x = "j"`, ":12: start home must be legitimate"},
	} {
		if _, err := setUp(t, strings.Replace(sound, c[0], c[1], 1), "n=5 start=home"); err == nil ||
			!strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: %v; want %s", c[1], err, c[2])
		}
	}
}

func TestARangeErrorInALargeSpaceIsFoundWhenItHappens(t *testing.T) {
	s := must(setUp(t, strings.Replace(sound, `x = "left.x"`, `x = "left.x + 1"`, 1), "n=2000")).System
	c := s.Zero()
	c[0] = 1999
	_, err := s.NewEvaluator().Fire(0, c, slices.Clone(c), 1, nil)
	if _, ok := errors.AsType[*network.RangeError](err); !ok || s.Rules[0].Writes[0].InRange ||
		err.Error() != "f.toml:11: rule copy: sets x to 2000, outside its range 0..1999, at process 1 when x = 0, "+
			"left.x = 1999" {
		t.Error(err)
	}
}

func TestTooManyDomains(t *testing.T) {
	if _, err := setUp(t, strings.Replace(sound, "0..n-1", "0..j", 1), "n=10007"); !strings.Contains(fmt.Sprint(err),
		"limit of 256 ways") {
		t.Error(err)
	}
}

func TestWhatCannotHappenIsNoRangeError(t *testing.T) {
	const rules = "legitimate = \"all(x <= 1)\"\nstate = { x = \"0..3\" }\n%s"
	for _, rest := range []string{
		`rule = [{ when = "x == 3", set = { x = 0 } }, { set = { x = "x + 1" } }]`,
		"invariant = \"sum(x) == 3\"\n" + `rule = { when = "x > 1", set = { x = "x - 1", right.x = "right.x + 1" } }`,
	} {
		if _, err := setUp(t, fmt.Sprintf(rules, rest), "n=4"); err != nil {
			t.Error(err)
		}
	}
}

func FuzzRuleFile(f *testing.F) {
	f.Add(sound)
	f.Add(probe("pick(c in small, c != x) + twice(t[2])", "count(x == max(x)) == 1"))
	for _, name := range protocol.BuiltinNames() {
		f.Add(must(protocol.Builtin(name)).Text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := protocol.Parse("f.toml", text)
		if err != nil {
			return
		}
		for _, start := range p.Starts {
			setup, err := p.Setup(protocoltest.Request(t, "n=5 start="+start))
			if err != nil {
				continue
			}
			s := setup.System
			e, c, draws := s.NewEvaluator(), s.Zero(), make([]int64, len(s.Draws))
			inLoops := s.FreeLoops()
			for id, n := range s.Nodes[:min(len(s.Nodes), 500)] {
				if inLoops[id] != 0 { // it has a value only inside its loop
					continue
				}
				if value := e.Value(network.NodeID(id), c, 0, draws); !n.Contains(value) {
					t.Fatalf("node %d is %d, outside %v", id, value, n.Span)
				}
			}
		}
	})
}
