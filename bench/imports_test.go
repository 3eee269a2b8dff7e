package bench_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// mayImport lists, by top-level folder, what its packages may import from the
// others. A sampler that knew the formula could not test it, and a solver that
// used the sampler's circuits would share their faults.
var mayImport = map[string][]string{
	"sim":     {},
	"exact":   {"results", "sim/network", "sim/topology", "sim/janken", "sim/input"},
	"results": {"sim"},
	"plots":   {"results", "results/fit"},
}

func TestDataFlowsOneWay(t *testing.T) {
	for top, allowed := range mayImport {
		packages := 0
		err := filepath.WalkDir(filepath.Join("..", top), func(dir string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return err
			}
			if sources, _ := filepath.Glob(filepath.Join(dir, "*.go")); len(sources) == 0 {
				return nil
			}
			pkg, err := build.ImportDir(dir, 0)
			packages++
			for _, path := range pkg.Imports {
				ours, isOurs := strings.CutPrefix(path, "example.org/settle/")
				if folder, _, _ := strings.Cut(ours, "/"); isOurs && folder != top && !slices.Contains(allowed, ours) {
					t.Errorf("%s imports %s", dir, ours)
				}
			}
			return err
		})
		if err != nil || packages == 0 {
			t.Errorf("%s: %d packages, %v", top, packages, err)
		}
	}
}
