package stepper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"example.org/settle/sim/network"
	"example.org/settle/sim/stepper/internal/tilt"
)

// starts is what a stepper keeps to draw first configurations.
type starts struct {
	zero    network.Config
	uniform []bool   // by variable
	writer  *Stepper // of the system whose invariant is the start's condition
	order   []int    // of the processes

	// again tries once more after a first try has failed. It is nil until that happens.
	again func(network.Config, *rand.Rand) (bool, error)
}

// Begin returns a trial at the setup's start, with its faults struck.
func (s *Stepper) Begin(ctx context.Context, random *rand.Rand) (*Trial, error) {
	c, err := s.FirstConfig(ctx, random)
	if err != nil {
		return nil, err
	}
	if s.Faults == 0 {
		s.shuffled(random) // so that a seed's trial uses the same numbers after its start, with faults or without
	}
	return s.At(c), nil
}

// FirstConfig draws the configuration in which a trial begins, with its faults struck.
// The result depends on the random numbers alone, and not on earlier calls.
func (s *Stepper) FirstConfig(ctx context.Context, random *rand.Rand) (network.Config, error) {
	c := make(network.Config, s.System.N*len(s.System.Vars))
	if copy(c, s.Start); s.Start == nil {
		if err := s.drawStart(ctx, c, random); err != nil {
			return nil, err
		}
	}
	if s.Faults > 0 {
		for _, j := range s.shuffled(random)[:s.Faults] {
			s.scramble(c, j, nil, random)
		}
	}
	return c, nil
}

// shuffled is random.Perm of the processes. The next call overwrites the result.
func (s *Stepper) shuffled(random *rand.Rand) []int {
	order := s.starts.order[:0]
	for j := range s.System.N {
		order = append(order, j)
	}
	random.Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
	s.starts.order = order
	return order
}

// drawStart draws configurations into c until one meets the start's condition.
func (s *Stepper) drawStart(ctx context.Context, c network.Config, random *rand.Rand) error {
	if st := &s.starts; st.writer == nil {
		st.writer, st.uniform = s, slices.Repeat([]bool{true}, len(s.System.Vars))
		if s.Drawn != nil {
			st.writer, st.uniform, st.zero = New(network.Setup{System: s.Drawn.System}), s.Drawn.Uniform, s.System.Zero()
		}
	}
	found, err := s.tryStart(c, random)
	if !found && err == nil && s.starts.again == nil {
		err = s.chooseMethod(ctx, slices.Clone(c))
	}
	for !found && err == nil {
		found, err = s.starts.again(c, random)
		err = cmp.Or(err, ctx.Err())
	}
	return err
}

// chooseMethod decides how to meet the start's condition: by drawing afresh if that soon works, or else by tilting,
// or else by drawing afresh for longer. It tries them on random numbers of its own, so every stepper decides alike.
func (s *Stepper) chooseMethod(ctx context.Context, c network.Config) (err error) {
	const soon, long, longTilted = 300_000, 10_000_000, 200_000_000 // values drawn
	random := rand.New(rand.NewPCG(1, 1))
	works := func(try func(network.Config, *rand.Rand) (bool, error), tries int) (found bool) {
		for ; tries > 0 && !found && err == nil; tries-- {
			found, err = try(c, random)
			err = cmp.Or(err, ctx.Err())
		}
		if found {
			s.starts.again = try
		}
		return found || err != nil
	}
	// A named start is drawn for each trial of a simulation, so there tilting pays sooner.
	if s.Drawn == nil && works(s.tryStart, soon/len(c)) || s.Drawn != nil && works(s.tryStart, 4) {
		return err
	}
	system := s.starts.writer.System
	free, varying := s.variablesOfStart()
	tilted, unfit := tilt.New(system, c, free, varying)
	if errors.Is(unfit, tilt.ErrImpossible) {
		return fmt.Errorf("%w: no configuration meets %s", network.ErrRareStart, system.InvariantName)
	}
	try := func(c network.Config, random *rand.Rand) (bool, error) { return tilted.Try(c, random), nil }
	if unfit == nil && works(try, longTilted/(tilted.Cost()+200)) || works(s.tryStart, long/len(c)) {
		return err
	}
	return fmt.Errorf("%w: few configurations or none meet %s; build a start by assignments, or give one with "+
		"Sweep.From", network.ErrRareStart, system.InvariantName)
}

// variablesOfStart says which variables are uniform and independent, and which are random in any way.
func (s *Stepper) variablesOfStart() (free, varying []bool) {
	system := s.starts.writer.System
	free, varying = slices.Clone(s.starts.uniform), slices.Clone(s.starts.uniform)
	for v, variable := range system.Vars {
		free[v] = free[v] && !variable.Identifier
	}
	if s.Drawn == nil {
		return free, varying
	}
	isRandom := func(id network.NodeID) bool {
		op := system.Nodes[id].Op
		return op == network.OpDraw || op == network.OpBelow || op.IsRead()
	}
	for _, w := range system.Rules[0].Writes {
		varying[w.Var] = varying[w.Var] || slices.ContainsFunc(system.Needs(w.Reads()...), isRandom)
	}
	return free, varying
}

// tryStart draws a configuration into c, and reports whether it meets the start's condition.
func (s *Stepper) tryStart(c network.Config, random *rand.Rand) (found bool, err error) {
	system, writer := s.System, s.starts.writer
	copy(c, s.starts.zero)
	for j := range system.N {
		s.scramble(c, j, s.starts.uniform, random)
	}
	for v, variable := range system.Vars {
		if variable.Identifier && s.starts.uniform[v] {
			for j, id := range s.shuffled(random) {
				c[j*len(system.Vars)+v] = int64(id)
			}
		}
	}
	for j := 0; s.Drawn != nil && len(writer.System.Rules[0].Writes) > 0 && j < system.N; j++ {
		writer.drawFor(Firing{Process: j}, c, random)
		if writer.changes, err = writer.rules.Changes(0, c, j, writer.values, writer.changes[:0]); err != nil {
			return false, err
		}
		for _, change := range writer.changes {
			c[change.Cell] = change.Value
		}
	}
	return writer.rules.Invariant(c), nil
}

// scramble gives process j random values of some variables, or of all for nil. It leaves identifiers alone.
func (s *Stepper) scramble(c network.Config, j int, some []bool, random *rand.Rand) {
	for v := range s.System.Vars {
		if variable := &s.System.Vars[v]; !variable.Identifier && (some == nil || some[v]) {
			domain := variable.Domain(j)
			c[j*len(s.System.Vars)+v] = domain.At(random.Int64N(domain.Size()))
		}
	}
}
