package main

import (
	"strings"

	"github.com/spf13/cobra"

	"example.org/settle/bench"
	"example.org/settle/sim/topology"
)

func (c *cli) graphCommand() *cobra.Command {
	var about strings.Builder
	var families []string
	for _, f := range topology.Families() {
		families = append(families, f.Name)
		about.WriteString("\n  " + f.Name + strings.Repeat(" ", 13-len(f.Name)) + f.About)
	}
	command := &cobra.Command{
		Use:   "graph NAME|FILE [name=values]...",
		Short: "Print a graph's facts, or the graph itself",
		Long: `Graph prints the edges, largest degree and diameter of each graph that a sweep names, or with --as
the graph itself. FILE is an edge list, DOT or graph6, and FILE:17 is line 17 of a graph6 file.
NAME is a family. One of the last four is random, and instance=K names one of its graphs.
` + about.String(),
		Example: `  settle graph grid n=12 width=4
  settle graph gnp n=50 degree=6 instance=1..5
  settle graph random-tree n=20 instance=3 --as dot > tree.dot
  settle graph all6.g6:17 --as edges`,
		ValidArgsFunction: cobra.FixedCompletions(families, cobra.ShellCompDirectiveDefault),
	}
	var as string
	addChoice(command, &as, "as", "print the graph itself", "edges", "dot", "graph6")
	formats := map[string]topology.Format{"edges": topology.EdgeList, "dot": topology.DOT, "graph6": topology.Graph6}
	command.RunE = func(command *cobra.Command, args []string) error {
		params := strings.Join(args, " ")
		if len(args) == 0 {
			return usage("name a family or a file, as in 'settle graph grid n=9'; the families are %s", strings.Join(families, ", "))
		} else if !startsSetting.MatchString(" " + args[0]) {
			params = "graph=" + params
		}
		all, err := c.runner().Graphs(command.Context(), params)
		switch {
		case err != nil:
			return err
		case as == "":
			return c.print(bench.GraphTable(all))
		case len(all) > 1 && as != "graph6":
			return usage("%q names %d graphs, and only --as graph6 can print more than one", params, len(all))
		}
		for _, g := range all {
			if err := g.Write(c.stdout, formats[as]); as == "graph6" && err != nil {
				return usageError{err}
			} else if err != nil {
				return err
			}
		}
		return nil
	}
	return command
}
