package slurm

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// functions is the part of the script that every job shares.
//
//go:embed submit.sh
var functions string

// submissions is a format string. It takes the directory, the log folder, the clusters asked for,
// the options of both jobs, and then the options and command of each job.
const submissions = `
cd %s
mkdir -p %s

# Of several clusters, sbatch picks one for the array and names it. The merging job must follow.
cluster=%s
case $cluster in all | *,*) cluster= ;; esac

set -- %s

submit "$@" %s \
	%s
array=$id

submit "$@" --dependency="afterany:$array" ${cluster:+"--clusters=$cluster"} \
	%s \
	%s || take_back

echo "submitted job array $array and merging job $id${cluster:+ on cluster $cluster}"
`

// submitted matches what the script prints last.
var submitted = regexp.MustCompile(`(?m)^submitted job array (\d+) and merging job (\d+)(?: on cluster (.+))?$`)

// Script returns the shell script that submits the job.
func (j Job) Script() (string, error) {
	if err := j.Validate(); err != nil {
		return "", err
	}
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	logs, err := filepath.Abs(j.LogDir)
	if err != nil {
		return "", err
	}
	// Slurm reads a log's path as a pattern, in which % can be escaped and \ cannot.
	if strings.Contains(filepath.ToSlash(logs), `\`) {
		return "", fmt.Errorf("the folder %q has a backslash, so Slurm cannot write its logs there; use another", logs)
	}
	pattern := strings.ReplaceAll(logs, "%", "%%")

	// After a bare "--", --shard would not be read as a flag.
	flags, rest := j.Command, []string(nil)
	if i := slices.Index(j.Command, "--"); i >= 0 {
		flags, rest = j.Command[:i], j.Command[i:]
	}
	shard := fmt.Sprintf(`%s --shard "$SLURM_ARRAY_TASK_ID/%d" %s`, Quote(flags...), j.Shards, Quote(rest...))

	array := fmt.Sprintf("--array=1-%d", j.Shards)
	if j.Throttle > 0 {
		array += fmt.Sprintf("%%%d", j.Throttle)
	}
	clusters := "${SLURM_CLUSTERS:-${SBATCH_CLUSTERS:-}}" // sbatch reads SLURM_CLUSTERS last
	if named, _ := j.checkOptions(); named != "" {        // Validate has seen any error
		clusters = Quote(named)
	}
	return functions + fmt.Sprintf(submissions, Quote(dir), Quote(logs), clusters, Quote(j.arguments()...),
		Quote(array, "--output="+pattern+"/shard-%A-%a.log"), wrap(shard),
		Quote("--output="+pattern+"/merge-%j.out", "--error="+pattern+"/merge-%j.log"), wrap(Quote(j.Command...))), nil
}

// wrap returns the option that makes a shell command a job. The command uses only the CPUs
// that it was given, even where Slurm does not enforce that. It replaces the shell, so that it
// receives Slurm's signal at the time limit.
func wrap(command string) string {
	return Quote(`--wrap=export GOMAXPROCS="$SLURM_CPUS_ON_NODE"; exec ` + strings.TrimSpace(command))
}

var plainWord = regexp.MustCompile(`^[\w%+,./:=@-]+$`)

// Quote returns a line that a POSIX shell reads as the given words, unchanged.
func Quote(words ...string) string {
	quoted := slices.Clone(words)
	for i, text := range words {
		if !plainWord.MatchString(text) {
			quoted[i] = "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
