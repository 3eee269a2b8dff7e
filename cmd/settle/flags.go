package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.org/settle/bench"
	"example.org/settle/bench/slurm"
	"example.org/settle/results"
	"example.org/settle/results/store"
	"example.org/settle/sim/input"
)

const (
	maxWorkers     = 4096
	defaultMaxTime = time.Hour
)

type flags struct {
	sweep   bench.Sweep
	seed    uint64
	workers uint64
	format  results.Format

	maxTime time.Duration
	dryRun  bool
	out     string
	shard   store.Shard

	job         slurm.Job
	printScript bool
}

// value is a flag that a function parses.
type value struct {
	kind, text string
	set        func(string) error
}

func (v *value) String() string { return v.text }
func (v *value) Type() string   { return v.kind }

func (v *value) Set(text string) error {
	v.text = text
	return v.set(text)
}

func parsed[T any](target *T, kind, byDefault string, parse func(string) (T, error)) *value {
	return &value{kind, byDefault, func(text string) (err error) {
		*target, err = parse(text)
		return err
	}}
}

func count[N uint64 | int](target *N, low, high uint64) *value {
	return parsed(target, "N", "", func(text string) (N, error) {
		n, err := bench.ParseCount(text, low, high)
		return N(n), err
	})
}

// addChoice adds a flag that takes one of some words, and completes them.
func addChoice[W ~string](command *cobra.Command, target *W, name, about string, words ...string) {
	command.Flags().Var(parsed(target, "WORD", "", func(text string) (W, error) {
		if !slices.Contains(words, text) {
			return "", errors.New("it is one of " + strings.Join(words, ", "))
		}
		return W(text), nil
	}), name, about+": "+strings.Join(words, ", "))
	// This fails only for a flag that is missing or has a completion already.
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

func (c *cli) addFormat(command *cobra.Command) {
	c.format = results.Text
	addChoice(command, &c.format, "format", "how to print results", "table", "csv", "json", "latex")
}

func (c *cli) addStart(f *pflag.FlagSet) {
	f.StringVar(&c.sweep.From, "from", "", "start a protocol from this `CONFIG`, such as 'l=1,3,0,2,2 t=2,0,3,2,0'")
	c.addUnchecked(f)
}

func (c *cli) addObserving(f *pflag.FlagSet) {
	f.Var(parsed(&c.sweep.Observe, "EXPR", "", notBlank), "observe",
		"measure this in place of the time, such as 'count(privileged)' or a game's players")
	f.Var(parsed(&c.sweep.At, "TIMES", "", notBlank), "at",
		"with --observe: after so many steps, such as 5 or 0..20,end (default end)")
}

func notBlank(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("it is empty")
	}
	return text, nil
}

func (c *cli) addUnchecked(f *pflag.FlagSet) {
	f.BoolVar(&c.sweep.Unchecked, "unchecked", false, "take parameter values that the protocol rules out")
}

func (c *cli) addSeed(f *pflag.FlagSet) {
	c.seed = bench.DefaultSeed
	f.Var(count(&c.seed, 0, math.MaxUint64), "seed", "the seed of all trials (default 1)")
}

func (c *cli) addSolving(f *pflag.FlagSet, byDefault string) {
	f.Var(count(&c.sweep.MaxStates, 1, bench.MaxStates), "max-states",
		"the most states that the exact solver may explore (default "+byDefault+")")
	c.addWorkers(f)
}

func (c *cli) addTail(f *pflag.FlagSet) {
	f.StringVar(&c.sweep.Tail, "tail", "", "give P(time > T) for each of these `TIMES`, such as 100 or 10..50:10")
}

func (c *cli) addWorkers(f *pflag.FlagSet) {
	f.Var(count(&c.workers, 1, maxWorkers), "workers", "the cores to use; no result depends on it (default all)")
}

func (c *cli) addSampling(f *pflag.FlagSet) {
	f.Var(count(&c.sweep.Trials, 1, bench.MaxTrials), "trials",
		"trials a point (default 1e6, or down to 1000, or 100 on a graph, to keep a point near 1e9 steps)")
	f.Var(parsed(&c.sweep.Precision, "SHARE", "", bench.ParsePrecision), "precision",
		"choose the trials so that the mean's interval is this narrow, such as 0.1%")
	c.addSeed(f)
	f.Var(count(&c.sweep.MaxSteps, 1, bench.MaxSteps), "max-steps",
		"stop a trial after this many steps (default none if it surely ends, else far past a pilot's longest)")
	f.BoolVar(&c.sweep.NoExact, "no-exact", false, "simulate only")
	c.maxTime = defaultMaxTime
	f.Var(parsed(&c.maxTime, "TIME", "1h", parseMaxTime), "max-time",
		"refuse a run estimated to take longer, such as 90s or 12h; 0 for no limit")
	f.BoolVar(&c.dryRun, "dry-run", false, "print the points and the estimated time, and simulate nothing")
}

func (c *cli) addFolder(f *pflag.FlagSet, about string) {
	f.Var(parsed(&c.out, "DIR", "", parseFolder), "out", about)
	f.Var(parsed(&c.shard, "i/N", "", store.ParseShard), "shard", "do only part i of N, into the shared --out")
	f.Var(count(&c.job.Shards, 1, store.MaxShards), "slurm", "submit to Slurm as this many shards, and a job that merges them")
	f.Var(count(&c.job.Throttle, 1, store.MaxShards), "throttle", "with --slurm: the most shards that run at once")
	f.StringVar(&c.job.Partition, "partition", "", "with --slurm: the partition's `NAME`")
	f.StringVar(&c.job.Time, "time", "", "with --slurm: each task's `LIMIT`, as sbatch spells it")
	f.StringVar(&c.job.Account, "account", "", "with --slurm: the account's `NAME`")
	f.Var(count(&c.job.CPUs, 1, maxWorkers), "cpus", "with --slurm: the cores of each task")
	f.StringArrayVar(&c.job.Options, "sbatch", nil,
		"with --slurm: any other `OPTION` of sbatch, such as --sbatch=--mem=4G; repeatable")
	f.BoolVar(&c.printScript, "print-script", false, "with --slurm: print the script, and submit nothing")
}

var slurmFlags = []string{"slurm", "throttle", "partition", "time", "account", "cpus", "sbatch", "print-script"}

// parseFolder refuses an empty name, as an unset variable gives: the run would store nothing.
func parseFolder(name string) (string, error) {
	if name == "" {
		return "", errors.New("the folder's name is empty")
	}
	return name, nil
}

// parseMaxTime reads a duration such as 90m, or plain seconds.
func parseMaxTime(text string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit < 0 {
		return 0, errors.New("it is a time such as 90s, 20m or 48h, or 0 for no limit")
	}
	return limit, nil
}

func suggestFlag(command *cobra.Command, err error) error {
	unknown, found := errors.AsType[*pflag.NotExistError](err)
	if !found || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	var names []string
	command.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	return fmt.Errorf("%w%s", err, input.Suggest("--"+unknown.GetSpecifiedName(), names))
}

// argv returns the words of the command as it was given, without the named flags.
func argv(command *cobra.Command, without ...string) []string {
	words := append([]string{command.Name()}, command.Flags().Args()...)
	command.Flags().VisitAll(func(f *pflag.Flag) {
		switch text := f.Value.String(); {
		case !f.Changed || slices.Contains(without, f.Name):
		case f.Value.Type() == "bool" && text == "true":
			words = append(words, "--"+f.Name)
		case f.Value.Type() == "bool":
		default:
			words = append(words, "--"+f.Name, text)
		}
	})
	return words
}

// commandLine spells a settle command for a POSIX shell.
func commandLine(args ...string) string { return "settle " + slurm.Quote(args...) }
