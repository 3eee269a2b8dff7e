package main

import (
	_ "embed"
	"io"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.org/settle/bench"
)

//go:generate go run ../notices

//go:embed NOTICES.txt
var notices string

func (c *cli) noticesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "notices",
		Short: "Print the licences of the code and fonts that settle includes",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			c.started = true
			_, err := io.WriteString(c.stdout, notices)
			return err
		},
	}
}

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return bench.Version + checkout(build.Settings)
	}
	return bench.Version
}

// checkout names the commit that a program was built from, if Go noted one, and says whether files differed from it.
func checkout(settings []debug.BuildSetting) string {
	i := slices.IndexFunc(settings, func(s debug.BuildSetting) bool { return s.Key == "vcs.revision" })
	if i < 0 {
		return ""
	}
	commit := settings[i].Value[:min(12, len(settings[i].Value))]
	if slices.Contains(settings, debug.BuildSetting{Key: "vcs.modified", Value: "true"}) {
		commit += ", modified"
	}
	return " (" + commit + ")"
}

func (c *cli) modelsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "models [NAME]",
		Short: "List the built-in models, or print one's rules",
		Example: `  settle models
  settle models kmutex-bi > mine.toml
  settle models janken hands=5 > mine.csv`,
		ValidArgsFunction: completeModel,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				table, err := bench.ModelTable()
				if err != nil {
					return err
				}
				return c.print(table)
			}
			model, err := bench.Load(args[0])
			if err != nil {
				return err
			}
			params := strings.Join(args[1:], " ")
			rules, err := model.Rules(params)
			if err != nil {
				return err
			}
			if _, err = io.WriteString(c.stdout, rules); err != nil {
				return err
			}
			growth, err := model.Growth(command.Context(), params)
			for _, sentence := range growth {
				c.console.say(sentence) // to standard error, since the table may be going to a file
			}
			return err
		},
	}
}
