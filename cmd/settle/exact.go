package main

import (
	"cmp"
	"math"

	"github.com/spf13/cobra"

	"example.org/settle/bench"
	"example.org/settle/results"
)

func (c *cli) exactCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "exact MODEL [name=values]...",
		Short: "Compute exact figures, with no trials",
		Example: `  settle exact janken hands=3,5 n=10,10000
  settle exact burns-pachl n=5
  settle exact dijkstra n=5 choice=random,worst,best
  settle exact herman n=11 p=0.25..0.5:0.005 --least p
  settle exact janken n=10 --distribution 50`,
	}
	var horizon int
	command.Flags().Var(count(&horizon, 0, math.MaxInt32), "distribution",
		"list P(time = t) for t up to this, in place of the figures")
	c.addStart(command.Flags())
	c.addObserving(command.Flags())
	c.addTrends(command)
	for _, name := range []string{"fit", "least", "greatest"} {
		command.MarkFlagsMutuallyExclusive("distribution", name)
	}
	c.addTail(command.Flags())
	command.MarkFlagsMutuallyExclusive("tail", "distribution")
	c.addSolving(command.Flags(), "5e6, about 2 GB")
	return c.modelCommand(command, func(command *cobra.Command, sweep bench.Sweep) error {
		if !command.Flags().Changed("distribution") {
			points, err := c.runner().Solve(command.Context(), sweep)
			if err != nil {
				return err
			}
			trends, err := c.runner().Trends(command.Context(), sweep, points)
			if err != nil {
				return err
			}
			if sweep.Tail != "" {
				return cmp.Or(c.print(results.TailTable(points)), c.printTrends(trends))
			}
			table := results.ExactTable(points)
			if sweep.Observe == "" { // the growth is that of the time
				growth, err := sweep.Model.Growth(command.Context(), sweep.Params)
				if err != nil {
					return err
				}
				table.Notes = append(table.Notes, growth...)
			}
			return cmp.Or(c.print(table), c.printTrends(trends))
		}
		points, err := c.runner().Distribution(command.Context(), sweep, horizon)
		if err != nil {
			return err
		}
		return c.print(results.DistributionTable(points))
	})
}
