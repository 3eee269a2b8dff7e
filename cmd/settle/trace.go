package main

import (
	"errors"

	"github.com/spf13/cobra"

	"example.org/settle/bench"
	"example.org/settle/results"
)

func (c *cli) traceCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "trace MODEL [name=value]...",
		Short: "Show one trial, step by step",
		Example: `  settle trace janken n=5
  settle trace burns-pachl n=5 --seed 7
  settle trace burns-pachl n=5 --worst
  settle trace herman n=5 daemon=central choice=best
  settle trace burns-pachl n=4 --unchecked --counterexample deadlock
  settle trace dijkstra n=4 --from 'x=0,1,2,3' --schedule '3 2 3'
  settle trace burns-pachl n=13 --figure trace.pdf
  settle trace matching graph=grid n=9 --figure trace.pdf --steps 0,1,2`,
	}
	f := command.Flags()
	c.addSeed(f)
	f.Var(count(&c.sweep.MaxSteps, 1, bench.MaxSteps), "max-steps", "stop after this many steps (default 1e4)")
	c.addStart(f)
	worst := f.Bool("worst", false, "replay a run that takes the worst case")
	search := f.Bool("search", false, "replay the longest run that search finds, with the same --seed and --effort")
	c.addEffort(f)
	var property string
	f.StringVar(&property, "counterexample", "", "replay verify's counterexample to this `PROPERTY`: "+
		"deadlock, freeze, closure, convergence, against, or one of the rule file's")
	schedule := f.String("schedule", "", "replay these `STEPS`, each process[:rule][=draws or @neighbour], joined by + where several fire")
	figure := f.String("figure", "", "also draw the trace, to a .pdf, .svg or .png `FILE`")
	var picture results.Figure
	addChoice(command, &picture.Kind, "kind", "the figure's kind (default: spacetime on a ring, else graph)",
		"graph", "spacetime")
	f.IntSliceVar(&picture.Steps, "steps", nil, "draw these `STEPS` on the graph, such as 0,5,10 (default: as many as fit)")
	f.StringVar(&picture.Y, "variable", "", "colour the figure by the variable of this `NAME`")
	command.MarkFlagsMutuallyExclusive("worst", "search", "counterexample", "schedule")
	c.addSolving(f, "5e6, about 2 GB")
	return c.modelCommand(command, func(command *cobra.Command, sweep bench.Sweep) (err error) {
		if *figure == "" && (picture.Kind != "" || picture.Steps != nil || picture.Y != "") {
			return usage("--kind, --steps and --variable describe a figure: name its file with --figure")
		}
		var trace results.Trace
		switch ctx, runner := command.Context(), c.runner(); {
		case *worst:
			trace, err = runner.WorstCase(ctx, sweep)
		case *search:
			trace, err = runner.Longest(ctx, sweep)
		case property != "":
			trace, err = runner.Counterexample(ctx, sweep, property)
		case f.Changed("schedule"):
			trace, err = runner.Replay(ctx, sweep, *schedule)
		default:
			trace, err = runner.Trace(ctx, sweep)
		}
		if err == nil && *figure != "" {
			err = inFlags(bench.DrawTraceAs(trace, picture, *figure))
		}
		if err != nil {
			return err
		}
		if err := c.print(results.TraceTable(trace)); err != nil || trace.Adversary == nil {
			return err
		}
		fixed, steps, err := sweep.Model.Script(command.Context(), trace)
		if err != nil {
			return err
		}
		return c.remark("To replay it:\n  " + replayCommand(f.Arg(0), fixed, steps))
	})
}

// inFlags words a mistake in a figure's description by the flag that made it.
func inFlags(err error) error {
	if mistake, found := errors.AsType[*results.FieldError](err); found {
		flags := map[string]string{"kind": "--kind", "steps": "--steps", "y": "--variable"}
		if flag := flags[mistake.Key]; flag != "" {
			return usage("%s %s", flag, mistake.Cause)
		}
	}
	return err
}
