package main

import (
	"github.com/spf13/cobra"

	"example.org/settle/results"
)

// addTrends adds the flags that ask for fits and extremes.
func (c *cli) addTrends(command *cobra.Command) {
	t, f := &c.sweep.Trends, command.Flags()
	addChoice(command, &t.Fit, "fit", "fit a law of growth", "best", "power", "exponential", "logarithmic", "n-log-n")
	f.StringVar(&t.Along, "along", "", "with --fit: the `NAME` of the parameter that grows (default n)")
	f.StringVar(&t.Least, "least", "", "say at which value of the parameter `NAME` the quantity is least")
	f.StringVar(&t.Greatest, "greatest", "", "say at which value of the parameter `NAME` the quantity is greatest")
	addChoice(command, &t.Of, "of", "the quantity of --fit, --least and --greatest", "mean", "variance", "max_mean", "worst_case")
}

// printTrends prints a sentence for each trend, after an empty line.
func (c *cli) printTrends(trends []results.Trend) error {
	gap := "\n"
	for _, t := range trends {
		if err := c.remark(gap + t.String()); err != nil {
			return err
		}
		gap = ""
	}
	return nil
}
