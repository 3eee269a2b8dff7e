package stepper

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/protocol/protocoltest"
)

func setUp(t *testing.T, text, request string) network.Setup {
	t.Helper()
	p, err := protocol.Parse("f.toml", text)
	if err != nil {
		t.Fatal(err)
	}
	setup, err := p.Setup(protocoltest.Request(t, request))
	if err != nil {
		t.Fatal(err)
	}
	return setup
}

// starting returns a stepper for a start, of which the text gives the state and the table.
func starting(t *testing.T, request, state, start string) *Stepper {
	t.Helper()
	const file = "legitimate = 'true'\nstate = { %s }\nrule = { when = 'false' }\nstart.s = { %s }"
	return New(setUp(t, fmt.Sprintf(file, state, start), request+" start=s"))
}

// checkLaw draws outcomes, and tests by chi-squared that they have the given weights.
func checkLaw(t *testing.T, name string, weights map[string]float64, draw func() string) {
	t.Helper()
	draws, counts, total, statistic := 2000+60*len(weights), map[string]float64{}, 0.0, 0.0
	for range draws {
		outcome := draw()
		if counts[outcome]++; weights[outcome] == 0 {
			t.Errorf("%s: drew %s", name, outcome)
			return
		}
	}
	for _, weight := range weights {
		total += weight
	}
	for outcome, weight := range weights {
		want := float64(draws) * weight / total
		statistic += (counts[outcome] - want) * (counts[outcome] - want) / want
	}
	if p := (distuv.ChiSquared{K: float64(len(weights) - 1)}).Survival(statistic); len(weights) < 2 || p < 1e-5 {
		t.Errorf("%s: p = %g over %d outcomes", name, p, len(weights))
	}
}

func firstConfig(t *testing.T, s *Stepper, random *rand.Rand) network.Config {
	t.Helper()
	c, err := s.FirstConfig(t.Context(), random)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestConditionedStartsAreUniform(t *testing.T) {
	for _, c := range [][3]string{
		{"n=12", "x = 'bool'", "count(x) == 2"},
		{"n=12", "x = 'bool'", "count(x) >= 10"},
		{"n=12", "x = 'bool'", "count(x) in {0, 2}"},
		{"n=6", "x = '0..4'", "2 <= sum(x) <= 3"},
		{"n=6", "x = 'bool', y = 'bool'", "count(x) + 2*count(y) == 3"},
		{"n=6", "x = 'bool', y = 'bool'", "count(x) == 1 and count(y) == 5 and not any(x and j == 2)"},
		{"n=4", "x = '0..2', y = 'bool'", "sum(j * x) == 1"},
		{"n=5", "x = '-1..j'", "sum(x) == -2"},
		{"n=7 graph=tree", "p = 'pointer'", "count(p != none) == 2"},
		{"n=11", "x = 'bool'", "count(x == left.x) <= 3"},
		{"n=6", "x = '0..3'", "count(j == 0 ? x == left.x : x != left.x) == 1"},
		{"n=7", "x = '0..2'", "all(x != right.x)"},
		{"n=6", "x = '0..1 + j % 3'", "count(left.x < x > right.x) == 3"},
		{"n=12", "x = 'bool'", "all(x != any(q in neighbours, q.x))"},
		{"n=6", "p = 'pointer'", "count(p.p == j) == 4"},
		{"n=9 graph=grid", "x = 'bool'", "all(x != any(q in neighbours, q.x))"},
	} {
		s := starting(t, c[0], c[1], "where = '"+c[2]+"'")
		system, weights := s.Drawn.System, map[string]float64{}
		rules, config := system.NewEvaluator(), system.Zero()
		var visit func(cell int)
		visit = func(cell int) {
			if cell == len(config) {
				if rules.Invariant(config) {
					weights[fmt.Sprint(config)] = 1
				}
				return
			}
			domain := system.Vars[cell%len(system.Vars)].Domain(cell / len(system.Vars))
			for i := range domain.Size() {
				config[cell] = domain.At(i)
				visit(cell + 1)
			}
		}
		visit(0)
		random := rand.New(rand.NewPCG(1, 2))
		checkLaw(t, c[2], weights, func() string { return fmt.Sprint(firstConfig(t, s, random)) })
	}
}

// Of 200 processes at most 20 hold a token, so k tokens have the weight C(200, k).
func TestTheCountOfALargeStartHasItsLaw(t *testing.T) {
	s, random := starting(t, "n=200", "x = 'bool'", "where = '18 <= count(x) <= 20'"), rand.New(rand.NewPCG(1, 2))
	checkLaw(t, "tokens", map[string]float64{"18": 1, "19": 182.0 / 19, "20": 182.0 / 19 * 181 / 20}, func() string {
		return fmt.Sprint(strings.Count(fmt.Sprint(firstConfig(t, s, random)), "1"))
	})
}

func TestRareStartsOfLargeNetworks(t *testing.T) {
	for _, c := range [][3]string{
		{"n=100000", "x = 'bool'", "where = 'count(x) == 3'"},
		{"n=100000", "x = 'bool', id = 'identifier'", "where = 'count(x) == 30000'"},
		{"n=100000 graph=star", "x = '0..degree'", "x = 'uniform(0..degree)'"},
		{"n=1000", "x = '0..500'", "where = 'sum(x) == 500'"},
		{"n=1000", "x = '0..2'", "where = 'count(x == 0) == 10 and count(x == 1) == 900'"},
		{"n=1000 graph=star", "x = 'bool', root = 'bool'", "root = 'j == 0', where = 'count(x or root) == 2'"},
		{"n=10001", "x = 'bool'", "where = 'count(x == left.x) == 5'"},
		{"n=200", "x = '0..n'", "where = 'count(j == 0 ? x == left.x : x != left.x) == 4'"},
		{"n=1000", "x = '0..2'", "where = 'all(all(q in neighbours, q.x != x))'"},
	} {
		t.Run(c[0], func(t *testing.T) {
			s, random := starting(t, c[0], c[1], c[2]), rand.New(rand.NewPCG(1, 2))
			first, second := firstConfig(t, s, random), firstConfig(t, s, random)
			if rules := s.Drawn.System.NewEvaluator(); !rules.Invariant(first) || !rules.Invariant(second) ||
				slices.Equal(first, second) {
				t.Errorf("%s: the starts are the same, or do not meet the condition", c[2])
			}
			if !slices.Equal(first, firstConfig(t, s, rand.New(rand.NewPCG(1, 2)))) {
				t.Errorf("%s: the start depends on earlier calls", c[2])
			}
		})
	}
}

func TestARandomStartKeepsARareInvariant(t *testing.T) {
	const file = "legitimate = 'true'\ninvariant = 'sum(x) == 2'\nstate = { x = '0..9' }\nrule = { when = 'false' }"
	s, random, weights := New(setUp(t, file, "n=9")), rand.New(rand.NewPCG(1, 2)), map[string]float64{}
	for pair := range 81 {
		c := s.System.Zero()
		c[pair/9]++
		c[pair%9]++
		weights[fmt.Sprint(c)] = 1
	}
	checkLaw(t, "two tokens", weights, func() string { return fmt.Sprint(firstConfig(t, s, random)) })
}

func TestStartsThatCannotBeDrawn(t *testing.T) {
	for where, want := range map[string]string{
		"count(x) == 3 and count(not x) == 3":    "no configuration meets the condition of start s",
		"count(any(q in neighbours, q.x)) == 99": "few configurations or none meet the condition of start s",
	} {
		s := starting(t, "n=1000 graph=star", "x = 'bool'", "where = '"+where+"'")
		_, err := s.FirstConfig(t.Context(), rand.New(rand.NewPCG(1, 2)))
		if !errors.Is(err, network.ErrRareStart) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", where, err)
		}
	}
}

func TestLawsOfDrawnStarts(t *testing.T) {
	for c, weights := range map[[2]string]map[string]float64{
		{"x = 'bool'", "x = 'j > 0 and coin(1/3)'"}:                   {"x=0,0,0": 4, "x=0,0,1": 2, "x=0,1,0": 2, "x=0,1,1": 1},
		{"x = 'bool'", "x = 'j > 0 and coin(1/3)', where = 'any(x)'"}: {"x=0,0,1": 2, "x=0,1,0": 2, "x=0,1,1": 1},
		{"c = '0..degree'", "c = 'uniform(1..degree)'"}:               {"c=1,1,1": 1, "c=1,2,1": 1},
		{"p = 'neighbours'", "where = 'true'"}:                        {"p=1,0,1": 1, "p=1,2,1": 1},
		{"p = 'pointer'", "p = 'uniform(neighbours)'"}:                {"p=1,0,1": 1, "p=1,2,1": 1},
		{"id = 'identifier', x = 'bool'", "x = 'id == 0', where = 'not any(x and j == 1)'"}: {
			"id=0,1,2 x=1,0,0": 1, "id=0,2,1 x=1,0,0": 1, "id=1,2,0 x=0,0,1": 1, "id=2,1,0 x=0,0,1": 1},
	} {
		s, random := starting(t, "n=3 graph=path", c[0], c[1]), rand.New(rand.NewPCG(1, 2))
		checkLaw(t, c[1], weights, func() string { return s.System.FormatConfig(firstConfig(t, s, random)) })
	}
}

func TestFaultsLeaveIdentifiersAlone(t *testing.T) {
	s, random := starting(t, "n=2 faults=1", "id = 'identifier', x = 'bool'", "id = '1 - j'"), rand.New(rand.NewPCG(1, 2))
	checkLaw(t, "one fault", map[string]float64{"id=1,0 x=0,0": 2, "id=1,0 x=1,0": 1, "id=1,0 x=0,1": 1},
		func() string { return s.System.FormatConfig(firstConfig(t, s, random)) })
}

func TestLawsOfFirstSteps(t *testing.T) {
	for point, weights := range map[string]map[string]float64{
		"mis n=2 graph=path start=zero daemon=distributed chance=1/4": {"member=1,0": 3, "member=0,1": 3, "member=1,1": 1},
		// Each of the three volunteers with chance 1/4.
		"mis n=3 graph=path start=zero daemon=locally-central": {
			"member=1,0,0": 9, "member=0,1,0": 9, "member=0,0,1": 9, "member=1,0,1": 3},
		"coalescence n=4 graph=star start=home":                                  {"token=0,1,0,0": 1, "token=0,0,1,0": 1, "token=0,0,0,1": 1},
		"random-colouring n=3 graph=star daemon=round-robin --from colour=1,1,0": {"colour=1,1,0": 1, "colour=2,1,0": 1},
		"matching n=4 graph=star daemon=round-robin --from partner=none,0,none,0": {
			"partner=1,0,none,0": 1, "partner=3,0,none,0": 1},
	} {
		s, random := New(protocoltest.Builtin(t, point)), rand.New(rand.NewPCG(1, 2))
		checkLaw(t, point, weights, func() string {
			trial := s.At(s.Start)
			firings := trial.Choose(random)
			if err := errors.Join(trial.Allows(firings), trial.Step(firings)); err != nil {
				t.Fatal(err)
			}
			return s.System.FormatConfig(trial.Config)
		})
	}
}
