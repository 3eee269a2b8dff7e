package judge

import (
	"slices"
	"strings"

	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/model"
	"example.org/settle/results"
	"example.org/settle/sim/network"
)

// nameDaemons returns a sentence that names the daemons that a claim's values are for. It is empty if there are none.
func nameDaemons(l *listing.Listing, c listing.Claim) string {
	var names []string
	for of, tasks := range c.Evidence() {
		for _, p := range l.Points(tasks) {
			if name := daemonOf(p, of); p.Protocol() != nil && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return ""
	}
	if last := len(names) - 1; last > 0 {
		names = []string{strings.Join(names[:last], ", "), names[last]}
	}
	return " This is for " + strings.Join(names, " and ") + "."
}

func daemonOf(p *model.Point, of results.Quantity) string {
	daemon := network.Daemon(p.Params.Get("daemon"))
	name := string(daemon) + " daemon"
	switch chooses := daemon != network.RoundRobin && daemon != network.Synchronous; {
	case of == results.WorstCase && (chooses || p.Adversary != ""):
		return "every " + name
	case p.Adversary != "":
		return "the " + string(p.Adversary) + " " + name
	case chooses:
		return "the random " + name
	}
	return "the " + name
}
