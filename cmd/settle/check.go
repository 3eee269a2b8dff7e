package main

import (
	"strings"

	"github.com/spf13/cobra"

	"example.org/settle/bench"
	"example.org/settle/sim/input"
)

func (c *cli) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check MODEL [name=values]... [--formula EXPR | --table FILE | --order EXPR | --than OTHER]",
		Short: "Test a formula or a table of printed figures",
		Long: `Check tests a formula or a table of printed figures: by exact values where they are within
reach, and by simulation beyond. With neither, it tests the closed forms that the rule file states.

Only exact values confirm a claim. One that rests on trials, on an estimate or on the trend of a sweep
is at best consistent. Check exits 1 if the claim is refuted, and else 0.`,
		Example: `  settle check israeli-jalfon n=4,9,40 start=full --formula 'n*(n-1)/2'
  settle check herman n=3..11 --of max_mean --at-most --formula '4*n^2/27'
  settle check janken hands=5 n=10..80:10 --asymptotic --formula '(5/4)^n/5'
  settle check israeli-jalfon n=8..128:log6 --order 'n^2'
  settle check herman n=5..11 --than israeli-jalfon
  settle check janken --table table6.csv
  settle check dijkstra n=4..6`,
	}
	var claim bench.Claim
	f := command.Flags()
	f.StringVar(&claim.Formula, "formula", "", "the claimed value, as an `EXPR` in the parameters or a recurrence")
	f.StringVar(&claim.TableFile, "table", "", "a CSV `FILE` with a column for each parameter and one of claimed figures")
	f.StringVar(&claim.Order, "order", "", "the claimed order of growth, as an `EXPR` such as 'n*log(n)'")
	f.StringVar(&claim.Than, "than", "", "claim lower values than those of `OTHER`: a model, values such as 'hands=3,4', or both")
	addChoice(command, &claim.Of, "of", "what is claimed", "mean", "variance", "max_mean", "worst_case")
	relations := map[bench.Relation]*bool{
		bench.AtMost:     f.Bool(string(bench.AtMost), false, "the claimed value is an upper bound"),
		bench.AtLeast:    f.Bool(string(bench.AtLeast), false, "the claimed value is a lower bound"),
		bench.Above:      f.Bool(string(bench.Above), false, "with --than: claim higher values"),
		bench.Asymptotic: f.Bool(string(bench.Asymptotic), false, "the ratio to the claimed value tends to 1"),
	}
	f.StringVar(&claim.Along, "along", "", "with --asymptotic or --order: the `NAME` of the parameter that grows (default n)")
	command.MarkFlagsMutuallyExclusive("formula", "table", "order", "than")
	command.MarkFlagsMutuallyExclusive(string(bench.AtMost), string(bench.AtLeast), string(bench.Asymptotic), string(bench.Above))
	c.addSampling(f)
	c.addStart(f)
	c.addTail(f)
	f.Float64Var(&claim.Quantile, "quantile", 0, "the formula is about this quantile `Q` of the time, such as 0.99")
	c.addObserving(f)
	c.addEffort(f)
	c.addSolving(f, "1e6")
	c.addFolder(f, outAbout)
	return c.modelCommand(command, func(command *cobra.Command, sweep bench.Sweep) (err error) {
		claim.Sweep = sweep
		for relation, given := range relations {
			if *given {
				claim.Relation = relation
			}
		}
		if f.Changed("table") {
			if claim.Table, err = input.ReadFile(claim.TableFile); err != nil {
				return usageError{err}
			} else if claim.Table == "" {
				return usage("the table %s is empty", claim.TableFile)
			}
		}
		if f.Changed("quantile") && claim.Quantile == 0 {
			return usage("a quantile lies between 0 and 1, as 0.99 does; 0 does not")
		}
		for name, text := range map[string]string{"formula": claim.Formula, "order": claim.Order, "than": claim.Than} {
			if f.Changed(name) && strings.TrimSpace(text) == "" {
				return usage("the %s is empty", strings.Replace(name, "than", "text of --than", 1))
			}
		}
		if claim, err = bench.Against(claim); err != nil {
			return err
		}
		return c.runStudy(command, claim.Study(c.seed))
	})
}
