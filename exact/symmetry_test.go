package exact

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
)

func system(t *testing.T, text string) *network.System {
	t.Helper()
	return must(must(protocol.Parse("test.toml", text))(t).Bind(nil))(t)
}

// nearlySymmetric returns rules from parts that keep or just break each kind of symmetry.
func nearlySymmetric(r *rand.Rand) string {
	pick := func(parts ...string) string { return parts[r.IntN(len(parts))] }
	guard := func() string {
		return pick("x == left.x or x == right.x", "left.x == right.x", "left.x != right.x", "x == left.x",
			"(x + 1) % 3 == left.x or (x + 1) % 3 == right.x",
			"x == left.x or x == right.x or x + left.x + right.x == 5",
			"(x == left.x or x == right.x) and j != 0", "x != left.x and j != 0 and j != n-1")
	}
	value := func() string {
		return pick("pick(c in 0..2, c != x)", "pick(c in 0..2, c != left.x and c != right.x)", "(x + 1) % 3", "x",
			"coin(1/2) ? left.x : right.x", "coin(1/3) ? left.x : right.x", "coin(1/2) ? x : 2 - x")
	}
	legitimate := pick("all(x != left.x)", "all(x == right.x)", "count(privileged) <= 1", "count(x == 1) >= 3",
		"count(x < left.x) == 2", "all(x != left.x) or count(x == 0) == 4")
	return fmt.Sprintf(`name = "nearly"
legitimate = %q
parameters = { n = { default = 4 } }
state = { x = "0..2" }
[[rule]]
name = "first"
when = %q
set = { x = %q }
[[rule]]
name = "second"
when = %q
set = { x = %q }
`, legitimate, guard(), value(), guard(), value())
}

func TestNearlySymmetricRules(t *testing.T) {
	methods := map[string]bool{}
	for seed := range uint64(60) {
		text := nearlySymmetric(rand.New(rand.NewPCG(seed, 2)))
		setup := network.Setup{System: system(t, text), Daemon: network.Central, Measure: network.Steps}
		methods[must(Protocol(t.Context(), setup, Options{}))(t).Method] = true
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			setup.Daemon = []network.Daemon{network.Central, network.RoundRobin, network.Distributed,
				network.Synchronous}[seed%4]
			crossVerify(t, setup)
			setup.Measure = []network.Measure{network.Steps, network.Moves, network.Rounds}[seed%3]
			crossCheck(t, setup)
		})
	}
	// 4 rotations, 6 permutations of the values and 2 reflections make 48.
	for _, order := range []int{2, 4, 8, 12, 24, 48} {
		if method := fmt.Sprintf("Markov chain, reduced by %d symmetries", order); !methods[method] {
			t.Errorf("no rule file was solved as a %s: %v", method, methods)
		}
	}
}

func TestInvariantThatReadsNeighbours(t *testing.T) {
	const rules = `name = "spread"
legitimate = "count(x == 1) <= 1"
invariant = "all(x + left.x < 2)"
parameters = { n = { default = 6 } }
state = { x = "0..1" }
[[rule]]
name = "fade"
when = "x == 1"
set = { x = "coin(1/3) ? 0 : 1" }
`
	setup := network.Setup{System: system(t, rules)}
	eachWay(t, setup, crossCheck)
	eachWay(t, setup, crossVerify)
	setup = network.Setup{System: system(t, strings.Replace(rules, "< 2", "== j % 3", 1)), Daemon: network.Central,
		Measure: network.Steps}
	if _, err := Protocol(t.Context(), setup, Options{}); err == nil || !strings.Contains(err.Error(), "invariant") {
		t.Errorf("got %v where no configuration keeps the invariant", err)
	}
}

func TestARuleThatBreaksTheInvariantIsNamed(t *testing.T) {
	// All but the invariant is unchanged when 0 and 1 are swapped.
	s := system(t, `legitimate = "all(x == left.x)"
invariant = "any(x == 1)"
parameters = { n = 4 }
state = { x = "0..1" }
[[rule]]
name = "copy"
when = "x != left.x"
set = { x = "left.x" }
`)
	for _, daemon := range []network.Daemon{network.Central, network.RoundRobin, network.Distributed} {
		_, solving := Protocol(t.Context(), network.Setup{System: s, Daemon: daemon, Measure: network.Rounds,
			Start: network.Config{1, 1, 0, 0}}, Options{})
		_, verifying := Verify(t.Context(), s, daemon, nil, Options{})
		for _, err := range []error{solving, verifying} {
			if err == nil || !strings.Contains(err.Error(), ":5: rule copy: the step from") ||
				!strings.Contains(err.Error(), "to 'x=0,0,0,0' breaks the invariant") {
				t.Errorf("%s: got %v", daemon, err)
			}
		}
	}
}
