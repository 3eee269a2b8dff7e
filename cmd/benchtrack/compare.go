package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

var errSlower = errors.New("slower")

// comparison holds the arguments of the compare command.
type comparison struct {
	pattern, benchtime string
	count              int
	threshold          float64
	stdout, stderr     io.Writer
}

func compareCommand() *cobra.Command {
	var c comparison
	command := &cobra.Command{
		Use:     "compare OLD NEW",
		Short:   "Benchmark two commits in turn, run benchstat, and name what slowed down",
		Example: "  go run ./cmd/benchtrack compare HEAD~1 HEAD --bench 'Headline|Wide'",
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, commits []string) error {
			c.stdout, c.stderr = command.OutOrStdout(), command.ErrOrStderr()
			return c.run(command.Context(), commits)
		},
	}
	flags := command.Flags()
	flags.StringVar(&c.pattern, "bench", "Headline", "the benchmarks to run, as for go test")
	flags.StringVar(&c.benchtime, "benchtime", "200ms", "the length of one sample, as for go test")
	flags.IntVar(&c.count, "count", 6, "samples of each benchmark; benchstat needs 4 to see any change")
	flags.Float64Var(&c.threshold, "threshold", 3, "the least slowdown to name, in percent")
	return command
}

func (c *comparison) run(ctx context.Context, commits []string) error {
	if c.count < 4 {
		return fmt.Errorf("--count %d is too few for benchstat to see any change: give 4 or more", c.count)
	}
	scratch, err := os.MkdirTemp("", "benchtrack")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	trees := []string{filepath.Join(scratch, "old"), filepath.Join(scratch, "new")}
	for i, tree := range trees {
		if err := c.build(ctx, commits[i], tree); err != nil {
			return err
		}
	}
	// The commits take turns, so that a change in the machine's speed affects both alike.
	samples := make([][]byte, len(trees))
	for round := range c.count {
		fmt.Fprintf(c.stderr, "sample %d of %d\n", round+1, c.count)
		for i, tree := range trees {
			out, err := output(ctx, filepath.Join(tree, "bench"), filepath.Join(tree, "bench.exe"),
				"-test.run=^$", "-test.bench="+c.pattern, "-test.benchtime="+c.benchtime)
			if err != nil {
				return err
			}
			if !bytes.Contains(out, []byte("ns/op")) {
				return fmt.Errorf("no benchmark of %s matches %q", commits[i], c.pattern)
			}
			samples[i] = append(samples[i], out...)
		}
	}
	benchstat := []string{"tool", "benchstat", "-filter", ".unit:ns/op", "old=" + trees[0] + ".txt", "new=" + trees[1] + ".txt"}
	for i, tree := range trees {
		if err := os.WriteFile(tree+".txt", samples[i], 0o644); err != nil {
			return err
		}
	}
	table, textErr := output(ctx, ".", "go", benchstat...)
	rows, csvErr := output(ctx, ".", "go", slices.Insert(benchstat, 2, "-format", "csv")...)
	if err := errors.Join(textErr, csvErr); err != nil {
		return err
	}
	fmt.Fprintf(c.stdout, "%s\n", table)
	return c.judge(rows)
}

// build compiles a commit's benchmarks in a clone, so that the user's checkout is not touched.
func (c *comparison) build(ctx context.Context, commit, tree string) error {
	hash, err := output(ctx, ".", "git", "rev-parse", "--verify", "--end-of-options", commit+"^{commit}")
	if err != nil {
		return fmt.Errorf("%s is not a commit: %w", commit, err)
	}
	for _, step := range [][]string{
		{"git", "clone", "--quiet", "--shared", "--no-checkout", ".", tree},
		{"git", "-C", tree, "checkout", "--quiet", "--detach", strings.TrimSpace(string(hash))},
		{"go", "-C", tree, "test", "-c", "-o", "bench.exe", "./bench"},
	} {
		if _, err := output(ctx, ".", step[0], step[1:]...); err != nil {
			return err
		}
	}
	return nil
}

// judge names the rows of benchstat's CSV whose time rose significantly, by the threshold or more.
func (c *comparison) judge(table []byte) error {
	const name, change = 0, 5 // columns; the change is "~" unless it is significant
	reader := csv.NewReader(bytes.NewReader(table))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	if err != nil {
		return err
	}
	slower := 0
	for _, row := range rows {
		if len(row) <= change || row[name] == "geomean" {
			continue
		}
		if percent, err := strconv.ParseFloat(strings.TrimSuffix(row[change], "%"), 64); err == nil && percent >= c.threshold {
			fmt.Fprintf(c.stdout, "slower by %.1f%%: %s\n", percent, row[name])
			slower++
		}
	}
	if slower > 0 {
		return fmt.Errorf("%d of the benchmarks got %w", slower, errSlower)
	}
	fmt.Fprintf(c.stdout, "Nothing slowed down by %g%% or more.\n", c.threshold)
	return nil
}

func output(ctx context.Context, dir, program string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Stderr = dir, &stderr
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s%s", command, err, out, &stderr)
	}
	return out, nil
}
