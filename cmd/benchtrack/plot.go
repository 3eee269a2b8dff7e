package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/montanaflynn/stats"
	"github.com/spf13/cobra"
	"golang.org/x/perf/benchfmt"

	"example.org/settle/plots"
	"example.org/settle/results"
)

func plotCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:     "plot [FILE]...",
		Short:   "Draw trials per second against n and against workers, from benchmark output",
		Example: "  go test -run '^$' -bench 'Size|Workers' ./bench | go run ./cmd/benchtrack plot --out speed",
		RunE: func(command *cobra.Command, files []string) error {
			// plots.Write would take settle's figures for its own stale ones, and remove them.
			if _, err := os.Stat(filepath.Join(out, "store")); err == nil {
				return fmt.Errorf("%s has a store of settle's results, whose figures and report these would replace; "+
					"give another --out", out)
			}
			figures, err := speedFigures(files)
			if err != nil {
				return err
			}
			report := results.Report{Title: "The speed of settle", Figures: figures}
			kept, err := plots.Kept(out, report)
			if err != nil {
				return err
			}
			for _, note := range kept {
				fmt.Fprintln(command.ErrOrStderr(), "benchtrack:", note)
			}
			if err := plots.Write(command.Context(), out, report); err != nil {
				return err
			}
			fmt.Fprintf(command.OutOrStdout(), "Wrote %d figures to %s\n", len(figures), out)
			return nil
		},
	}
	command.Flags().StringVar(&out, "out", "speed", "the folder for the figures")
	return command
}

// rates holds samples of trials per second: by series, and then by the value along the axis.
type rates map[string]map[float64][]float64

// speedFigures reads benchmark output from the files, or from standard input if there are none.
func speedFigures(paths []string) (figures []results.Figure, err error) {
	along := map[string]rates{"n": {}, "workers": {}}
	files := benchfmt.Files{Paths: paths, AllowStdin: true}
	for files.Scan() {
		switch record := files.Result().(type) {
		case *benchfmt.SyntaxError:
			return nil, record
		case *benchfmt.Result:
			if rate, measured := record.Value("trials/s"); measured {
				for key, r := range along {
					r.add(record.Name, key, rate)
				}
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(along)) {
		if curves := along[key].curves(); len(curves) > 0 {
			figures = append(figures, results.Figure{
				Name: "speed-by-" + key, Kind: results.Lines, X: key, YLabel: "trials per second", Curves: curves, Columns: 2,
				Caption: "The median of the samples of each benchmark.",
			})
		}
	}
	if files.Err() == nil && len(figures) == 0 {
		return nil, errors.New("no benchmark in the input gives trials/s at two values of n or of workers")
	}
	return figures, files.Err()
}

// add records a sample if its name has key=number. The rest of the name identifies its series.
func (r rates) add(name benchfmt.Name, key string, rate float64) {
	base, parts := name.Parts()
	series, x := []string{string(base) + ":"}, 0.0
	for _, part := range parts {
		text, isPart := strings.CutPrefix(string(part), "/")
		if value, isKey := strings.CutPrefix(text, key+"="); isKey {
			x, _ = strconv.ParseFloat(value, 64)
		} else if isPart {
			series = append(series, strings.TrimPrefix(text, "model="))
		}
	}
	if label := strings.Join(series, " "); x > 0 {
		if r[label] == nil {
			r[label] = map[float64][]float64{}
		}
		r[label][x] = append(r[label][x], rate)
	}
}

// curves returns the series that have two points or more.
func (r rates) curves() (curves []results.Curve) {
	for _, label := range slices.Sorted(maps.Keys(r)) {
		curve := results.Curve{Label: label}
		for _, x := range slices.Sorted(maps.Keys(r[label])) {
			median, _ := stats.Median(r[label][x]) // it fails only on no samples
			curve.Values = append(curve.Values, results.XY{X: x, Y: results.Float(median)})
		}
		if len(curve.Values) > 1 {
			curves = append(curves, curve)
		}
	}
	return curves
}
