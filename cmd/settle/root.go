package main

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.org/settle/bench"
	"example.org/settle/results"
)

// cli is one invocation: its flags, and where it prints.
type cli struct {
	stdout  io.Writer
	console *console
	started bool // the command line has been parsed
	flags
}

func (c *cli) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "settle",
		Short: "Measure how long randomized protocols take to settle, and hold that against exact theory",
		Long: `Settle measures how long randomized protocols take to settle, holds the measurement
against exact theory, and draws the figures.

MODEL is a built-in name (see settle models), a game's table (.csv, .md, .txt) or a protocol's .toml.
name=values sweeps a parameter: n=10, hands=3,4,5, n=2..20, p=0.1..0.9:0.1, n=10..1000:x10,
n=10..1000:log7, k=1..n-1, daemon=central,synchronous.
A protocol runs on a ring, or on graph=path,tree,grid or graph=FILE (see settle graph --help).

Exit codes: 0 nothing differs; 1 a comparison, claim or property failed;
2 bad usage or input, or work past a limit; 3 any other failure.`,
		Example: `  settle study
  settle run janken hands=3,5 n=2..20
  settle exact burns-pachl n=5
  settle check israeli-jalfon n=4,9,40 start=full --formula 'n*(n-1)/2'`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	cobra.EnableCommandSorting = false
	root.AddCommand(c.studyCommand(), c.runCommand(), c.exactCommand(), c.checkCommand(),
		c.verifyCommand(), c.searchCommand(), c.traceCommand(), c.reportCommand(), c.modelsCommand(), c.graphCommand())
	root.SetFlagErrorFunc(suggestFlag)
	for _, command := range root.Commands() {
		c.addFormat(command)
		command.Flags().SortFlags = false
		run := command.RunE
		command.RunE = func(command *cobra.Command, args []string) error {
			c.started = true
			return run(command, args)
		}
	}
	root.AddCommand(c.noticesCommand()) // it takes no --format
	return root
}

// modelCommand completes a command that takes MODEL [name=values]... and gives run their sweep.
func (c *cli) modelCommand(command *cobra.Command, run func(*cobra.Command, bench.Sweep) error) *cobra.Command {
	command.ValidArgsFunction = completeModel
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) == 0 || strings.Contains(args[0], "=") && !strings.Contains(args[0], ".") {
			return usage("name a model first, as in 'settle %s janken n=10'; 'settle models' lists them", command.Name())
		}
		model, err := bench.Load(args[0])
		if err != nil {
			return err
		}
		// The shell splits "n = 5" and "n=5, 7" into words, some of which have no "=".
		for i, arg := range args[1:] {
			if !strings.Contains(arg, "=") && !slices.Contains(args, "=") && !strings.HasSuffix(args[i], ",") {
				return usage("%q is not of the form name=values, such as n=10, n=2..20 or n=5,7", arg)
			}
		}
		sweep := c.sweep
		sweep.Model, sweep.Params = model, strings.Join(args[1:], " ")
		return run(command, sweep)
	}
	return command
}

func completeModel(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 0 {
		names := slices.DeleteFunc(bench.ModelNames(), func(name string) bool { return !strings.HasPrefix(name, typed) })
		return names, cobra.ShellCompDirectiveDefault
	}
	model, err := bench.Load(args[0])
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var words []cobra.Completion
	if name, _, found := strings.Cut(typed, "="); found {
		for _, choice := range model.Choices(name) {
			words = append(words, name+"="+choice)
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	}
	for _, name := range model.Parameters() {
		words = append(words, name+"=")
	}
	return words, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

func (c *cli) runner() bench.Runner {
	r := bench.Runner{Seed: c.seed, Workers: int(c.workers), MaxTime: c.maxTime, Out: c.out, Shard: c.shard, Warn: c.console.say}
	if c.console.isTerminal {
		r.Progress = c.console.progress
	}
	return r
}

func (c *cli) print(table results.Table) error {
	c.console.clear()
	return table.Write(c.stdout, c.format)
}

// remark prints a line below a table for people, and to standard error beside one for programs.
func (c *cli) remark(line string) error {
	if c.format != results.Text {
		c.console.say(strings.TrimSpace(line))
		return nil
	}
	_, err := io.WriteString(c.stdout, line+"\n")
	return err
}
