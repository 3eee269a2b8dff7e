package main

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the outputs that the manual shows")

const skipLines = "..."

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\S*)(?: file=(\\S+))?\n(.*?)^```$")
	shownRun    = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?:[^$\n].*)?\n)*)`)
)

// TestDocs runs the manual's console blocks, page by page, in a folder that has the examples.
// A block with file=NAME writes that file. Output shown after a command must be what it prints,
// with or without its messages; "..." stands for any lines.
func TestDocs(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the manual's commands need a POSIX shell")
	}
	root := filepath.Join("..", "..")
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			folder := t.TempDir()
			if err := os.CopyFS(filepath.Join(folder, "examples"), os.DirFS(filepath.Join(root, "examples"))); err != nil {
				t.Fatal(err)
			}
			revised := fencedBlock.ReplaceAllStringFunc(string(text),
				func(block string) string { return runBlock(t, folder, block) })
			if *update && revised != string(text) {
				if err := os.WriteFile(page, []byte(revised), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// runBlock returns the block with the outputs that its commands gave.
func runBlock(t *testing.T, folder, block string) string {
	parts := fencedBlock.FindStringSubmatch(block)
	language, file, body := parts[1], parts[2], parts[3]
	if file != "" {
		if err := os.WriteFile(filepath.Join(folder, file), []byte(body), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if language != "console" || body == "" {
		return block
	}
	return strings.Replace(block, body, shownRun.ReplaceAllStringFunc(body, func(run string) string {
		parts := shownRun.FindStringSubmatch(run)
		command, shown := parts[1], linesOf(parts[2])
		if strings.HasPrefix(command, "go ") {
			return run
		}
		stdout, all := runShown(t, folder, command, len(shown) > 0)
		if len(shown) == 0 || matches(shown, stdout) || matches(shown, all) {
			return run
		}
		if !*update {
			t.Errorf("$ %s\nprints\n%s\nbut the manual shows\n%s", command, strings.Join(all, "\n"), parts[2])
		}
		if !slices.ContainsFunc(shown, func(line string) bool { return strings.HasPrefix(line, "settle:") }) {
			all = stdout
		}
		return "$ " + command + "\n" + strings.Join(refresh(shown, all), "\n") + "\n"
	}), 1)
}

// runShown runs a command. One that is refused must show why, and none may fail.
func runShown(t *testing.T, folder, command string, showsOutput bool) (stdout, all []string) {
	var both bytes.Buffer
	shell := exec.CommandContext(t.Context(), "sh", "-c", command)
	shell.Dir, shell.Env, shell.Stdout, shell.Stderr = folder, append(os.Environ(), quickExit), &both, &both
	err := shell.Run()
	if code := shell.ProcessState.ExitCode(); code < 0 || code > exitRefused || code == exitRefused && !showsOutput {
		t.Errorf("$ %s\n%v\n%s", command, err, &both)
	}
	all = linesOf(both.String())
	return slices.DeleteFunc(slices.Clone(all), func(line string) bool { return strings.HasPrefix(line, "settle: ") }), all
}

func linesOf(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimRight(text, "\n ")) {
		lines = append(lines, strings.TrimRight(line, "\r\n "))
	}
	return lines
}

func matches(shown, lines []string) bool {
	pattern := "^"
	for _, line := range shown {
		if line == skipLines {
			pattern += "(?:.*\n)*"
		} else {
			pattern += regexp.QuoteMeta(line + "\n")
		}
	}
	return regexp.MustCompile(pattern + "$").MatchString(strings.Join(lines, "\n") + "\n")
}

// refresh replaces each line shown between skips by the later line of the output that begins most like it.
func refresh(shown, lines []string) (fresh []string) {
	if !slices.Contains(shown, skipLines) {
		return lines
	}
	for i, line := range shown {
		if line != skipLines && len(lines) > 0 {
			best := 0
			for k := 1; i > 0 && shown[i-1] == skipLines && k < len(lines); k++ {
				if commonPrefix(line, lines[k]) > commonPrefix(line, lines[best]) {
					best = k
				}
			}
			line, lines = lines[best], lines[best+1:]
		}
		fresh = append(fresh, line)
	}
	return fresh
}

func commonPrefix(a, b string) (length int) {
	a, b = strings.Join(strings.Fields(a), " "), strings.Join(strings.Fields(b), " ")
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

func TestShownOutputIsCompared(t *testing.T) {
	lines := []string{"head", "1 a", "2 b", "tail"}
	for shown, want := range map[string]bool{"head|1 a|2 b|tail": true, "head|...": true, "...|2 b|...": true,
		"head|1 a": false, "...|2 c|...": false} {
		if got := matches(strings.Split(shown, "|"), lines); got != want {
			t.Errorf("matches(%q) = %t", shown, got)
		}
	}
	if got := refresh([]string{"...", "2 c", "end"}, lines); !slices.Equal(got, []string{"...", "2 b", "tail"}) {
		t.Errorf("refresh gave %q", got)
	}
}
