package bench_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The library's messages name fields of the Go API, which the command turns into its flags.
func TestLibraryNamesNoFlag(t *testing.T) {
	flag, files := regexp.MustCompile(`[" (]--[a-z]`), token.NewFileSet()
	check := func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "slurm": // its flags are those of sbatch
			return fs.SkipDir
		case entry.IsDir() && entry.Name() == "protocoltest": // it reads the flags in tests' own settings
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if text, ok := node.(*ast.BasicLit); ok && flag.MatchString(text.Value) {
				t.Errorf("%v: %s names a flag", files.Position(text.Pos()), text.Value)
			}
		}
		return nil
	}
	for _, dir := range []string{"bench", "exact", "plots", "results", "sim"} {
		if err := filepath.WalkDir(filepath.Join("..", dir), check); err != nil {
			t.Fatal(err)
		}
	}
}
