package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.org/settle/bench"
	"example.org/settle/results"
)

func (c *cli) addEffort(f *pflag.FlagSet) {
	f.Var(count(&c.sweep.Effort, 1, bench.MaxEffort), "effort",
		fmt.Sprintf("the work of a search at each point (default %d, about ten seconds)", bench.DefaultEffort))
}

func (c *cli) searchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "search MODEL [name=values]...",
		Short: "Look for the longest run, where there is too much to enumerate",
		Long: `Search looks for the longest run over the starts, the daemon's choices and the draws. What it finds
is a lower bound on the worst case, and comes with the command that replays it.
The result depends on the seed and the effort, and never on the clock or the workers.`,
		Example: `  settle search dijkstra n=30
  settle search burns-pachl n=5..13 --effort 1000 --out longest
  settle search matching graph=complete n=20`,
	}
	f := command.Flags()
	c.addSeed(f)
	c.addEffort(f)
	c.addStart(f)
	c.addWorkers(f)
	f.StringVar(&c.out, "out", "", outAbout)
	return c.modelCommand(command, func(command *cobra.Command, sweep bench.Sweep) error {
		points, err := c.runner().Search(command.Context(), sweep)
		if err != nil {
			return err
		}
		replays := map[*results.Search]string{}
		for _, p := range points {
			if replays[p.Search], err = c.searchReplay(command.Context(), f.Arg(0), sweep, p); err != nil {
				return err
			}
		}
		err = c.print(results.SearchTable(points, func(p results.Point) string { return replays[p.Search] }))
		for i := 0; err == nil && c.format == results.Text && i < len(points); i++ {
			err = c.remark(fmt.Sprintf("\nTo replay the run at %v:\n  %s", points[i].Params, replays[points[i].Search]))
		}
		return err
	})
}

// searchReplay returns the command that plays a point's run: by its schedule or, if that is too long, by searching again.
func (c *cli) searchReplay(ctx context.Context, model string, sweep bench.Sweep, p results.Point) (string, error) {
	if p.Search.From != "" {
		fixed, err := sweep.Model.StartingFrom(ctx, p.Params, p.Search.From)
		return replayCommand(model, fixed, p.Search.Schedule), err
	}
	sweep.Params = slices.DeleteFunc(slices.Clone(p.Params), func(p results.Param) bool { return p.Name == "from" }).String()
	return traceCommandLine(model, sweep, "--search", "--seed", fmt.Sprint(c.seed), "--effort", fmt.Sprint(p.Search.Effort)), nil
}
