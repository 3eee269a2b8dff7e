package slurm

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// option is an option of sbatch under its full name, without the dashes.
type option struct {
	name, value string
}

// ErrArray refuses a user's own --array. Use [Job.Throttle] to limit the tasks that run at once.
var ErrArray = errors.New("the shards are the array")

var (
	errNoID    = errors.New("sbatch then prints no job ID, which the merging job needs")
	errLogs    = errors.New("the logs go to files of their own, and are never overwritten")
	errOneTask = errors.New("a task is one process on one node; ask for more CPUs or more shards")
)

// reserved gives the reason why a job cannot take an option.
var reserved = map[string]error{
	"array":      ErrArray,
	"dependency": errors.New("the merging job depends on the array, and sbatch keeps only one list"),
	"wrap":       errors.New("each job runs the command that is submitted"),
	"chdir":      errors.New("the jobs run in the present directory, where the command's files are"),
	"wait":       errors.New("the merging job must be queued before the array ends"),

	"output": errLogs, "error": errLogs, "open-mode": errLogs,
	"nodes": errOneTask, "ntasks": errOneTask,
	"quiet": errNoID, "test-only": errNoID, "help": errNoID, "usage": errNoID, "version": errNoID,
}

// The names below are those of sbatch(1).
var (
	shortNames = map[rune]string{
		'A': "account", 'a': "array", 'B': "extra-node-info", 'b': "begin", 'C': "constraint", 'c': "cpus-per-task",
		'D': "chdir", 'd': "dependency", 'e': "error", 'F': "nodefile", 'G': "gpus", 'H': "hold", 'h': "help",
		'i': "input", 'J': "job-name", 'k': "no-kill", 'L': "licenses", 'M': "clusters", 'm': "distribution",
		'N': "nodes", 'n': "ntasks", 'O': "overcommit", 'o': "output", 'p': "partition", 'Q': "quiet", 'q': "qos",
		'S': "core-spec", 's': "oversubscribe", 't': "time", 'V': "version", 'v': "verbose", 'W': "wait",
		'w': "nodelist", 'x': "exclude",
	}
	needValue = strings.Fields(`account acctg-freq array batch bb bbf begin chdir cluster-constraint clusters comment
		constraint container core-spec cores-per-socket cpu-freq cpus-per-gpu cpus-per-task deadline delay-boot
		dependency distribution error exclude export export-file extra-node-info gid gpu-bind gpu-freq gpus
		gpus-per-node gpus-per-socket gpus-per-task gres gres-flags hint input job-name kill-on-invalid-dep licenses
		mail-type mail-user mcs-label mem mem-bind mem-per-cpu mem-per-gpu mincpus network nodefile nodelist nodes
		ntasks ntasks-per-core ntasks-per-gpu ntasks-per-node ntasks-per-socket open-mode output partition power
		prefer priority profile qos reservation signal sockets-per-node switches thread-spec threads-per-core time
		time-min tmp uid wait-all-nodes wckey wrap`)
	longNames = slices.Concat(needValue, strings.Fields(`contiguous exclusive get-user-env help hold ignore-pbs nice
		no-kill no-requeue overcommit oversubscribe parsable propagate quiet reboot requeue spread-job test-only usage
		use-min-nodes verbose version wait`))
)

// fullName expands an abbreviated long option, if only one option begins that way. It leaves other names alone:
// sbatch refuses an ambiguous one, and a site or a newer Slurm may have options of its own.
func fullName(name string) string {
	if name == "cluster" { // a second name that sbatch has for it
		return "clusters"
	}
	matches := slices.DeleteFunc(slices.Clone(longNames), func(full string) bool { return !strings.HasPrefix(full, name) })
	if len(matches) == 1 {
		return matches[0]
	}
	return name
}

// parseOptions reads one argument as sbatch does, by the rules of getopt_long(3): --name=value with
// the name cut short or not, or a run of letters of which the last may have a value, as in -vHp4.
func parseOptions(word string) ([]option, error) {
	oneWord := fmt.Errorf("%q is not an option of sbatch: write it with its value as one word, such as --mem=4G", word)
	if long, isLong := strings.CutPrefix(word, "--"); isLong {
		name, value, hasValue := strings.Cut(long, "=")
		name = fullName(name)
		// With no value, sbatch would take the next argument for it.
		if name == "" || strings.Contains(name, " ") || !hasValue && slices.Contains(needValue, name) {
			return nil, oneWord
		}
		return []option{{name, value}}, nil
	}
	letters, isShort := strings.CutPrefix(word, "-")
	if !isShort || letters == "" {
		return nil, oneWord
	}
	var options []option
	for i, letter := range letters {
		name := shortNames[letter]
		if name == "no-kill" || slices.Contains(needValue, name) {
			value := letters[i+1:]
			if value == "" && name != "no-kill" {
				return nil, oneWord
			}
			return append(options, option{name, value}), nil
		}
		options = append(options, option{name: name})
	}
	return options, nil
}

// ownOptions returns the options that settle itself gives both jobs, except the default name and --requeue.
func (j Job) ownOptions() []option {
	options := []option{
		{"open-mode", "append"}, {"nodes", "1"}, {"ntasks", "1"},
		{"partition", j.Partition}, {"time", j.Time}, {"account", j.Account},
	}
	if j.CPUs > 0 {
		options = append(options, option{"cpus-per-task", strconv.Itoa(j.CPUs)})
	}
	return slices.DeleteFunc(options, func(o option) bool { return o.value == "" })
}

// checkOptions refuses any of the user's options that would undo the job's own, and returns
// the value of the last --clusters among them.
func (j Job) checkOptions() (clusters string, err error) {
	own := j.ownOptions()
	for _, word := range j.Options {
		options, err := parseOptions(word)
		if err != nil {
			return "", err
		}
		for _, o := range options {
			set := slices.IndexFunc(own, func(ours option) bool { return ours.name == o.name })
			switch {
			case slices.Contains(own, o):
			case reserved[o.name] != nil:
				return "", fmt.Errorf("%q: sbatch's --%s cannot be used: %w", word, o.name, reserved[o.name])
			case set >= 0:
				return "", fmt.Errorf("%q: sbatch's --%s is set to %s already; give it once", word, o.name, own[set].value)
			case o.name == "clusters":
				clusters = o.value
			}
		}
	}
	return clusters, nil
}

// arguments returns the options that both jobs are given. Of two that disagree, sbatch keeps the later.
func (j Job) arguments() []string {
	words := []string{"--job-name=settle", "--requeue"}
	for _, o := range j.ownOptions() {
		words = append(words, "--"+o.name+"="+o.value)
	}
	return append(words, j.Options...)
}
