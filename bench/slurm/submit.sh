#!/bin/sh
# Run this with sh on a login node. It submits a job array that plays the shards,
# and a job that then plays whatever they left undone, merges and reports.
set -eu

# These would make the merging job an array, move the logs, or keep the ID back.
unset SBATCH_ARRAY_INX SBATCH_ERROR SBATCH_OUTPUT SBATCH_TEST_ONLY SBATCH_WAIT
# These would make scancel pass over the array, or ask first.
unset SCANCEL_ACCOUNT SCANCEL_INTERACTIVE SCANCEL_NAME SCANCEL_PARTITION SCANCEL_QOS SCANCEL_STATE SCANCEL_USER SCANCEL_WCKEY
# Ctrl-C stops sbatch but not this script, which may have an array to take back.
trap : HUP INT TERM

# find_job reads sbatch's reply, and prints "ID" or "ID;cluster" for each line that may name the job.
# A site's own sbatch may add lines, which go to standard error, or ignore --parsable.
find_job() {
	awk '{ gsub(/\033\[[0-9;]*m|\r/, "") }
		match($0, /Submitted batch job [1-9][0-9]*( on cluster [^ ]+)?/) {
			split(substr($0, RSTART, RLENGTH), word, " ")
			named = named word[4] (word[7] == "" ? "" : ";" word[7]) "\n"
			next
		}
		NF == 1 && $1 ~ /^[1-9][0-9]*(;[A-Za-z0-9_.-]+)?$/ { bare = bare $1 "\n"; next }
		NF { print | "cat >&2" }
		END { printf "%s", (named != "" ? named : bare) }'
}

# take sets id from "ID" or "ID;cluster", and cluster too if that names one.
take() {
	id=${1%%;*}
	case $1 in *\;*) cluster=${1#*;} ;; esac
}

# queued succeeds if Slurm knows "ID" or "ID;cluster" as a job of this user.
queued() (
	take "$1"
	unset SQUEUE_ACCOUNT SQUEUE_LICENSES SQUEUE_NAMES SQUEUE_PARTITION SQUEUE_QOS
	squeue ${cluster:+"--clusters=$cluster"} --jobs="$id" --user="$(id -u)" --states=all --all --noheader --format=%F \
		</dev/null 2>/dev/null | grep -qx "$id"
)

# submit runs sbatch, and sets id and cluster from its reply.
submit() {
	reply=$(sbatch --parsable "$@" </dev/null) || { [ -z "$reply" ] || printf '%s\n' "$reply" >&2; return 1; }
	# shellcheck disable=SC2046 # one word for each line
	set -- $(printf '%s\n' "$reply" | find_job)
	if [ $# = 0 ]; then
		echo "sbatch gave no job ID. If squeue --me shows that it queued the job, cancel that" >&2
		return 1
	fi
	job=$1
	if [ $# -gt 1 ]; then
		job=
		for line; do if queued "$line"; then job=$line; fi; done
		if [ -z "$job" ]; then
			job=$line
			echo "sbatch printed $*, and squeue lists none of them; the last is taken for the job's ID" >&2
		fi
	fi
	take "$job"
}

# take_back cancels the array, which must not run with no job to merge it.
take_back() {
	if scancel ${cluster:+"--clusters=$cluster"} "$array" </dev/null; then
		echo "array $array is cancelled, since the job to merge it could not be submitted" >&2
	else
		echo "array $array has no job to merge it; stop it with: scancel ${cluster:+--clusters=$cluster }$array" >&2
	fi
	exit 1
}
