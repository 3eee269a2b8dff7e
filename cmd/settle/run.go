package main

import (
	"slices"

	"github.com/spf13/cobra"

	"example.org/settle/bench"
)

const outAbout = "store the work in this folder, to resume or extend it, and draw its figures and report"

func (c *cli) runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run MODEL [name=values]...",
		Short: "Simulate, and compare with the exact law where it is within reach",
		Example: `  settle run janken hands=3,4,5 n=2..20
  settle run burns-pachl n=5..31 --out growth
  settle run dijkstra n=9 start=home faults=1..3 --precision 0.1%
  settle run mine.toml n=101 --trials 1e9 --out big --slurm 50 --time 2:00:00`,
	}
	c.addSampling(command.Flags())
	c.addStart(command.Flags())
	c.addObserving(command.Flags())
	c.addTrends(command)
	c.addTail(command.Flags())
	c.addSolving(command.Flags(), "2e5")
	c.addFolder(command.Flags(), outAbout)
	return c.modelCommand(command, func(command *cobra.Command, sweep bench.Sweep) error {
		return c.runStudy(command, sweep.Study(c.seed))
	})
}

// runStudy runs a study, or does with it what the flags ask instead.
func (c *cli) runStudy(command *cobra.Command, study *bench.Study) error {
	// These flags change no result, and so the report that names the command is the same without them.
	incidental := slices.Concat(slurmFlags, []string{"workers", "format", "max-time", "dry-run", "out", "shard"})
	study.Command = commandLine(argv(command, incidental...)...)
	study.Override(c.sweep)
	for _, name := range slurmFlags {
		if command.Flags().Changed(name) && c.job.Shards == 0 {
			return usage("--%s goes with --slurm N", name)
		}
	}
	switch {
	case c.dryRun:
		table, err := c.runner().Estimate(command.Context(), study)
		if err != nil {
			return err
		}
		return c.print(table)
	case c.job.Shards > 0:
		return c.submit(command, study)
	}
	findings, err := c.runner().Study(command.Context(), study)
	if err != nil {
		return err
	}
	if c.shard.Count > 0 {
		c.console.say("shard " + c.shard.String() + " is stored; once all are, " + commandLine("report", c.out) + " merges them")
		return nil
	}
	return c.present(findings)
}

// present prints findings, and fails if they do.
func (c *cli) present(findings bench.Findings) error {
	if err := c.print(findings.Table); err != nil {
		return err
	}
	if err := c.printTrends(findings.Trends); err != nil {
		return err
	}
	if findings.Verdict != "" {
		if err := c.remark("\n" + findings.Verdict); err != nil {
			return err
		}
	}
	if c.out != "" {
		c.console.say("figures, tables and report.html are in " + c.out)
	}
	if findings.Failed() {
		return errDiffers
	}
	return nil
}
