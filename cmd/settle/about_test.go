package main

import (
	"os/exec"
	"runtime/debug"
	"strings"
	"testing"
)

func TestEveryLinkedModuleHasANotice(t *testing.T) {
	var printed strings.Builder
	if code := settle(t.Context(), []string{"notices"}, &printed, &printed); code != exitDone {
		t.Fatalf("exit %d: %s", code, &printed)
	}
	modules, err := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}").Output()
	if err != nil || len(modules) == 0 {
		t.Fatalf("go list names no module: %v", err)
	}
	for module := range strings.FieldsSeq(string(modules) + " Go") {
		if !strings.Contains(printed.String(), "\n"+module+": ") {
			t.Fatalf("%s has no notice; run go generate ./cmd/settle", module)
		}
	}
	for _, text := range []string{"The FreeType Project LICENSE", "SIL OPEN FONT LICENSE", "Bigelow & Holmes"} {
		if !strings.Contains(printed.String(), text) {
			t.Errorf("the notices lack %q", text)
		}
	}
}

func TestVersionShowsAModifiedCheckout(t *testing.T) {
	for modified, want := range map[string]string{"false": " (0123456789ab)", "true": " (0123456789ab, modified)"} {
		got := checkout([]debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef"},
			{Key: "vcs.modified", Value: modified}})
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
