package protocols

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
)

// cellReader reads one lane's bit of a column at a process.
type cellReader func(column lanes.Column, process, lane int) bool

// checkDomains returns an error if a rule is about to leave its variable's domain in some lane.
func (b *batchLayout) checkDomains(m *lanes.Machine, has cellReader) error {
	if lane, found := firstLane(m, b.outOfRange); found {
		return findRangeError(b.System, b.config(has, lane))
	}
	return nil
}

// firstLane returns the first lane that is set in a plane.
func firstLane(m *lanes.Machine, plane lanes.Plane) (lane int, found bool) {
	if plane == lanes.Zeros || m.At(plane).Empty() {
		return 0, false
	}
	return slices.Collect(m.At(plane).All)[0], true
}

// config returns a lane's configuration.
func (b *batchLayout) config(has cellReader, lane int) network.Config {
	var config network.Config
	for j := range b.System.N {
		for v, columns := range b.state {
			value := b.System.Vars[v].Bounds().Lo
			for i, column := range columns {
				if has(column, j, lane) {
					value += 1 << i
				}
			}
			config = append(config, value)
		}
	}
	return config
}

// findRangeError has the plain evaluator find the firing that leaves a domain. The lane's draws are no longer known,
// so it tries random ones.
func findRangeError(s *network.System, config network.Config) error {
	const maxFirings = 1 << 18
	evaluator, next, draws := s.NewEvaluator(), slices.Clone(config), make([]int64, len(s.Draws))
	random := rand.New(rand.NewPCG(0, 0))
	for firing := range max(maxFirings, s.N) {
		for i, d := range s.Draws {
			for draws[i] = random.Int64N(d.Size); d.Chance(draws[i]).Sign() == 0; {
				draws[i] = random.Int64N(d.Size)
			}
		}
		j := firing % s.N
		if rule := evaluator.FirstEnabled(config, j); rule >= 0 {
			if _, err := evaluator.Fire(rule, config, next, j, draws); err != nil {
				return err
			}
		}
	}
	return fmt.Errorf("%s: a rare draw makes a rule set a variable outside its range, from %s", s.File,
		s.FormatConfig(config))
}
