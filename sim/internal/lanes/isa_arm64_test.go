package lanes

import "testing"

func TestNEONIsTheDefault(t *testing.T) {
	if name := InstructionSets()[0].Name; name != "neon" {
		t.Errorf("the first instruction set is %s", name)
	}
}
