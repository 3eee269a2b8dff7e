package rulefile

import (
	"slices"

	"example.org/settle/sim/network"
)

// choices describes a rule whose only draw is among options that the state decides, fired by process j in c. It
// returns the neighbour that each value of the draw makes the rule point to or write to, or -1 where there is none.
// For any other rule it returns nil.
func choices(system *network.System, rules *network.Evaluator, rule int, c network.Config, j int) []int {
	draws := system.DrawsOf(rule)
	if len(draws) != 1 || !system.Draws[draws[0]].Bounded {
		return nil
	}
	values := make([]int64, len(system.Draws))
	chosen := slices.Repeat([]int{-1}, int(max(1, rules.NextDraw(rule, c, j, values, make([]bool, len(values))).Size)))
	for value := range chosen {
		for _, w := range system.Rules[rule].Writes {
			values[draws[0]] = int64(value)
			target := j
			switch {
			case rules.Value(w.When, c, j, values) == 0:
			case w.Linked:
				target = int(rules.Value(w.Process, c, j, values))
			case system.Vars[w.Var].Pointer && w.Offset == 0:
				target = system.Through(j, rules.Value(w.Value, c, j, values))
			}
			if target != j {
				chosen[value] = target
			}
		}
	}
	// A neighbour names a value only if no other value leads to it.
	if distinct := slices.Compact(slices.Sorted(slices.Values(chosen))); len(distinct) < len(chosen) {
		return nil
	}
	return chosen
}
