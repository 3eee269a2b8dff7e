package exact

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.org/settle/results"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/protocoltest"
)

// crossLocal holds each answer that is found without the whole space against the one found with it.
func crossLocal(t *testing.T, setup network.Setup) {
	if setup.Measure != network.Steps {
		return
	}
	ctx, exploration := t.Context(), Options{MaxStates: 500_000, Workers: 1}.exploration()
	exploration.AnyRule = true
	want, err := checkAll(ctx, setup, exploration)
	if _, outside := errors.AsType[*network.RangeError](err); outside {
		t.Skip(err)
	}
	var got results.Verification
	l := newLocal(ctx, setup, exploration)
	if err := errors.Join(err, l.countConfigurations(ctx, &got), l.countDeadlocks(ctx, &got)); err != nil {
		t.Fatal(err)
	}
	if err := l.checkLegitimateSet(ctx, &got); err != nil && (setup.Daemon != network.RoundRobin || !pastLimit(err)) {
		t.Fatal(err)
	}
	answers := func(v results.Verification) string {
		text := fmt.Sprint(v.Configurations, v.Legitimate, v.Deadlocks, v.Shows(results.BreaksDeadlock))
		if got.Closed != nil {
			text += fmt.Sprint(" closed=", *v.Closed)
		}
		if got.Silent != nil {
			text += fmt.Sprint(" silent=", *v.Silent, v.Shows(results.BreaksFreeze))
		}
		return text
	}
	if answers(got) != answers(want) {
		t.Errorf("got %s, but %s from the whole space", answers(got), answers(want))
	}
	for _, c := range got.Counterexamples {
		replay(t, setup, c.Trace, true)
	}
	// The diagrams against a plain look at each configuration, with "privileged" as the property.
	for _, kind := range []network.PropertyKind{network.Always, network.Everywhere} {
		p := network.Property{Kind: kind, System: setup.System, Condition: setup.System.Privileged, OfEach: true}
		plain := must(findBreach(ctx, must(l.unreduced())(t), p))(t)
		if symbolic := must(l.breachOnDiagram(ctx, p))(t); (plain == nil) != (symbolic == nil) {
			t.Errorf("%s privileged: the diagram gives %v, but the graph %v", kind, symbolic, plain)
		}
	}
}

func TestLocalAnswersAgreeWithTheWholeSpace(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 2))
		t.Run(fmt.Sprint("ring ", seed), func(t *testing.T) { eachWay(t, network.Setup{System: smallSystem(r)}, crossLocal) })
		s, count := protocoltest.GraphSystem(r, 3), int64(1)
		for j := range s.N {
			for _, v := range s.Vars {
				count *= v.Domain(j).Size()
			}
		}
		if count <= 6000 {
			t.Run(fmt.Sprint("graph ", seed), func(t *testing.T) {
				crossLocal(t, network.Setup{System: s, Daemon: network.Central, Measure: network.Steps})
			})
		}
	}
	for _, point := range []string{"matching graph=bowtie", "mis graph=petersen", "bfs-tree graph=star n=4",
		"coalescence graph=prongs", "unison graph=path n=4", "token-balance n=5 k=3"} {
		setup := onGraph(t, point)
		t.Run(point, func(t *testing.T) {
			crossLocal(t, network.Setup{System: setup.System, Daemon: setup.Daemon, Measure: network.Steps})
		})
	}
}

func TestVerifyPastTheWholeSpace(t *testing.T) {
	for args, want := range map[string]string{
		"burns-pachl n=13":            "156 0 true ",
		"burns-pachl n=9 --unchecked": "72 3 true no",
		"kmutex-bi n=5 k=2":           "320 0 true ",
		"kmutex-bi n=7 k=3":           "45360 0 true ",
		"mis n=76":                    "1911525877 1911525877 true ", // the Perrin number P(76)
	} {
		setup := protocoltest.Builtin(t, args)
		v := must(Verify(t.Context(), setup.System, setup.Daemon, nil, Options{}))(t)
		if got := fmt.Sprintf("%v %v %v %s", v.Legitimate, v.Deadlocks, v.Closed != nil && *v.Closed, v.Converges); got != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
		for _, p := range v.Properties {
			if p.Holds == nil || !*p.Holds {
				t.Errorf("%s: the property %s is not shown: %q", args, p.Name, v.Notes)
			}
		}
	}
}

func TestAgainst(t *testing.T) {
	const head = "legitimate = 'all(x == 1)'\nparameters = { n = 2 }\nstate = { x = '0..2' }\n"
	rule := func(when, x string) string { return fmt.Sprintf("[[rule]]\nwhen = %q\nset = { x = %q }\n", when, x) }
	toss := rule("x != 1", "coin(1/2)")
	for rules, want := range map[string]results.DaemonClass{
		toss:                                   results.AnyDaemon,
		rule("x != 1", "1"):                    results.AnyDaemon,
		toss + rule("x == 1", "1"):             results.FairDaemon,   // it can idle at one process
		toss + rule("x != 1", "0"):             results.RandomDaemon, // it can choose the rule that the coin may mimic
		toss + rule("x != 1", "2 * coin(1/2)"): results.RandomDaemon,
		rule("x != 1", "2 * coin(1/2)"):        results.NoDaemon,
	} {
		setup := network.Setup{System: system(t, head+rules), Daemon: network.Central}
		v := must(Verify(t.Context(), setup.System, setup.Daemon, nil, Options{}))(t)
		if v.Against != want {
			t.Errorf("got %s, want %s, for\n%s", v.Against, want, rules)
		}
		checkCounterexamples(t, setup, v)
	}
}

func TestProperties(t *testing.T) {
	const head = "legitimate = 'count(token) == 1'\ninvariant = 'any(token)'\nparameters = { n = 4 }\n" +
		"state = { token = 'bool' }\n[[rule]]\nwhen = 'token'\n"
	const (
		onward = "set = { token = false, right.token = true }\n"
		lazy   = "set = { if = 'coin(1/2)', token = false, right.token = true }\n"
		either = onward + "[[rule]]\nwhen = 'token'\nset = { token = false, left.token = true }\n"
	)
	for _, c := range []struct {
		rules, property string
		holds           bool
	}{
		{onward, "always = 'count(privileged) == 1'", true},
		{onward, "always = 'not (token and j == 2)'", false}, // which a rotation would hide
		{onward, "everywhere = 'count(privileged) == 1'", false},
		{onward, "everywhere = 'privileged == token'", true},
		{onward, "recurs = 'token'", true},
		{onward, "recurs = 'any(token and j == 3)'", true},
		{onward, "recurs = 'token and j != 3'", false},
		{lazy, "recurs = 'token'", true},    // with probability 1
		{either, "recurs = 'token'", false}, // a fair daemon hands it back and forth
	} {
		s := system(t, head+c.rules+"[[property]]\nname = 'p'\n"+c.property)
		v := must(Verify(t.Context(), s, network.Central, nil, Options{Part: PartOf(must(s.Properties())(t)[0].Kind)}))(t)
		if *v.Properties[0].Holds != c.holds || v.Shows("p") == c.holds || v.Fails() == c.holds {
			t.Errorf("%s under %s: got %v", c.property, c.rules, *v.Properties[0].Holds)
		}
		for _, counter := range v.Counterexamples {
			if counter.Trace.End != results.Loops {
				continue
			}
			replay(t, network.Setup{System: s, Daemon: network.Central, Measure: network.Steps}, counter.Trace, true)
			starved := func(step results.Step) bool { return step.State[*counter.Process] == 0 || *counter.Process == 3 }
			if loop := counter.Trace.Steps[counter.Trace.LoopStart:]; slices.ContainsFunc(loop, func(s results.Step) bool { return !starved(s) }) {
				t.Errorf("%s: the loop does not starve process %d", c.property, *counter.Process)
			}
		}
	}
}
