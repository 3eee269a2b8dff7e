package rulefile

import (
	"slices"
	"strings"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
)

// Property is a named condition that a rule file promises.
type Property struct {
	Name      string
	Kind      network.PropertyKind
	Condition Expression
}

// takenNames are those of the checks that every protocol has.
var takenNames = []string{"deadlock", "freeze", "closure", "convergence", "against", "configurations", "legitimate",
	"deadlocks", "closed", "converges", "silent", "placements", "placements_reached"}

func (r *reader) readProperty(v *input.Value) {
	kinds := Names(network.PropertyKinds())
	if r.only(v, "property", append([]string{"name"}, kinds...)...); r.err != nil {
		return
	}
	p := Property{Name: r.text(v.Get("name"))}
	given := slices.DeleteFunc(kinds, func(kind string) bool { return v.Get(kind) == nil })
	switch {
	case !expr.IsName(strings.ReplaceAll(p.Name, "-", "_")):
		r.failf(v.Line, `a property needs a name of letters, digits and -, such as name = "fairness"`)
	case slices.Contains(takenNames, p.Name):
		r.failf(v.Line, "%q names a check that every protocol has, so it cannot name a property", p.Name)
	case slices.ContainsFunc(r.Properties, func(other Property) bool { return other.Name == p.Name }):
		r.failf(v.Line, "two properties are named %q", p.Name)
	case len(r.Properties) >= maxNames:
		r.failf(v.Line, "the file has more than the limit of %d properties", maxNames)
	case len(given) != 1:
		r.failf(v.Line, "property %s: give its condition as just one of always, recurs and everywhere", p.Name)
	default:
		p.Kind, p.Condition = network.PropertyKind(given[0]), r.expression(v.Get(given[0]), "property "+p.Name)
		r.Properties = append(r.Properties, p)
	}
}
