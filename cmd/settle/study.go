package main

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"example.org/settle/bench"
)

const defaultStudyFolder = "settle-study"

func (c *cli) studyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "study [FILE]",
		Short: "Run a whole experiment; with no FILE, the built-in study of both papers",
		Long: `Study runs the sweeps of a study file, judges its claims, and writes figures, tables and
report.html to a folder. With no FILE it runs the built-in study. Sampling flags override the file.`,
		Example: `  settle study
  settle study --print > mine.toml
  settle study mine.toml --out mine
  settle study mine.toml --trials 1000 --out quick`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{"toml"}, cobra.ShellCompDirectiveFilterFileExt),
	}
	f := command.Flags()
	printFile := f.Bool("print", false, "print the built-in study's file, to start one from")
	c.addSampling(f)
	c.addSolving(f, "as in run, check, exact and verify")
	c.addFolder(f, "the folder for stored work, figures, tables and the report (default "+defaultStudyFolder+")")
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		var study *bench.Study
		switch {
		case *printFile && len(args) > 0:
			return usage("--print prints the built-in study, and takes no FILE")
		case *printFile:
			_, err := io.WriteString(c.stdout, bench.BuiltinStudy)
			return err
		case len(args) == 0:
			study, err = bench.ParseStudy("paper.toml", bench.BuiltinStudy)
		default:
			study, err = bench.LoadStudy(args[0])
		}
		if err != nil {
			return err
		}
		if f.Changed("seed") {
			study.Seed = c.seed
		}
		c.out = cmp.Or(c.out, defaultStudyFolder)
		return c.runStudy(command, study)
	}
	return command
}
