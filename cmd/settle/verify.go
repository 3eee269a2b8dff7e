package main

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"example.org/settle/bench"
	"example.org/settle/results"
)

func (c *cli) verifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "verify MODEL [name=values]...",
		Short: "Check self-stabilization exhaustively",
		Long: `Verify checks deadlock, closure, silence, convergence and the rule file's properties, over every
configuration, every choice of the daemon and every rule whose guard holds. It says against which
daemons the protocol converges, and counts the placements of privileges reached from home.
It exits 1, with a counterexample, if the legitimate set is not closed or cannot always be reached,
if a protocol that is not silent can freeze, or if a property fails.
Only convergence needs the whole space. What is too large is named in the column unknown.`,
		Example: `  settle verify burns-pachl n=5
  settle verify burns-pachl n=4 --unchecked
  settle verify kmutex-uni n=7 k=1..6`,
	}
	c.addUnchecked(command.Flags())
	c.addSolving(command.Flags(), "5e6, about 2 GB")
	return c.modelCommand(command, func(command *cobra.Command, sweep bench.Sweep) error {
		verifications, err := c.runner().Verify(command.Context(), sweep)
		if err != nil {
			return err
		}
		if err := c.print(results.VerifyTable(verifications)); err != nil {
			return err
		}
		var outcome error
		for _, v := range verifications {
			for _, note := range v.Notes {
				c.console.say(fmt.Sprintf("%s %v: %s", v.Model, v.Params, note))
			}
			if !bench.Stabilizes(v) {
				outcome = errDiffers
			}
			if err := c.showCounterexamples(command.Context(), command.Flags().Arg(0), sweep.Model, v); err != nil {
				return err
			}
		}
		return outcome
	})
}

// showCounterexamples prints the command that replays each distinct counterexample and, if the protocol fails, the run itself.
func (c *cli) showCounterexamples(ctx context.Context, modelArg string, model *bench.Model, v results.Verification) error {
	shown := map[string]bool{}
	for _, counter := range v.Counterexamples {
		sweep, schedule, err := model.Script(ctx, counter.Trace)
		if err != nil {
			return err
		}
		replay := replayCommand(modelArg, sweep, schedule)
		repeats := counter.Property == results.BreaksConvergence || counter.Property == results.BreaksAgainst
		if shown[replay] && repeats {
			continue
		}
		shown[replay] = true
		heading := heading(v, counter)
		if err := c.remark(fmt.Sprintf("\n%s at %v. To replay it:\n  %s", heading, v.Params, replay)); err != nil {
			return err
		}
		if c.format == results.Text && v.IsFault(counter) {
			trace, err := c.runner().Replay(ctx, sweep, schedule)
			if err != nil {
				return err
			}
			if err := c.print(results.TraceTable(trace)); err != nil {
				return err
			}
		}
	}
	return nil
}

// heading says what a counterexample shows.
func heading(v results.Verification, counter results.Counterexample) string {
	switch {
	case counter.Property == results.BreaksFreeze:
		return "The protocol is not silent, but freezes in a legitimate configuration"
	case counter.Process != nil:
		return fmt.Sprintf("A counterexample for %s of process %d", counter.Property, *counter.Process)
	case v.IsFault(counter):
		return "A counterexample for " + counter.Property
	case counter.Property == results.BreaksConvergence:
		return "Not every run converges"
	case v.Against == results.FairDaemon:
		return "Whatever is drawn, an unfair daemon can prevent convergence"
	}
	return "Whatever is drawn, a fair daemon can prevent convergence"
}

var startsSetting = regexp.MustCompile(` ([\pL_][\pL\pN_]*=)`)

func replayCommand(model string, sweep bench.Sweep, schedule string) string {
	return traceCommandLine(model, sweep, "--schedule", schedule)
}

func traceCommandLine(model string, sweep bench.Sweep, flags ...string) string {
	// A graph's file may have spaces in its name.
	args := append([]string{"trace", model}, strings.Split(startsSetting.ReplaceAllString(sweep.Params, "\n$1"), "\n")...)
	if sweep.From != "" {
		args = append(args, "--from", sweep.From)
	}
	if args = append(args, flags...); sweep.Unchecked {
		args = append(args, "--unchecked")
	}
	return commandLine(args...)
}
