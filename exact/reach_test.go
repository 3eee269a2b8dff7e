package exact

import (
	"errors"
	"math/big"
	"testing"

	"example.org/settle/results"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/protocol/protocoltest"
)

func TestPlacementsNeedAFixedNumberOfPrivileges(t *testing.T) {
	parsed := must(protocol.Parse("blink.toml", `legitimate = "all(x <= 1)"
state = { x = "0..1" }
start.home = { x = 0 }
rule = [{ when = "x == left.x", set = { x = "1 - x" } }]`))(t)
	system := must(parsed.Bind(protocol.Params{"n": big.NewRat(5, 1)}))(t)
	v := must(Verify(t.Context(), system, network.Central, must(system.Home())(t), Options{}))(t)
	if v.Converges != results.Always || v.Placements != nil || v.PlacementsReached != nil || v.PlacementsUnknown ||
		len(v.Notes) != 1 {
		t.Errorf("got %s %q", summary(v), v.Notes)
	}
}

func TestHugeRingsAreRefused(t *testing.T) {
	for _, args := range []string{"dijkstra n=1000", "kmutex-uni n=1009 k=500",
		"burns-pachl n=1009 daemon=round-robin"} {
		setup := protocoltest.Builtin(t, args)
		_, err := Verify(t.Context(), setup.System, setup.Daemon, must(setup.System.Home())(t), Options{})
		if _, refused := errors.AsType[*LimitError](err); !refused {
			t.Errorf("%s: got %v", args, err)
		}
	}
}
