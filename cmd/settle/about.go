package main

import (
	_ "embed"
	"io"
	"runtime/debug"
	"slices"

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
