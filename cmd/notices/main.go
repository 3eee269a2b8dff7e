// Notices gathers the licences of all that the settle program links, on any of its platforms,
// into NOTICES.txt in the present directory. go generate ./cmd/settle runs it.
package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

const preface = `settle includes the code and fonts of others, under the notices below.

This software is based in part on the work of the FreeType Team (www.freetype.org), used under the FreeType License.
It includes SVGo (github.com/ajstarks/svgo), unchanged, under CC BY 4.0.
`

var licenceName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice)`)

// elsewhere gives patterns for the notices that a module keeps under other names.
var elsewhere = map[string]string{
	"github.com/golang/freetype": "licenses/ftl.txt",
	"golang.org/x/image":         "font/gofont/ttfs/README",
	"gonum.org/v1/gonum":         "THIRD_PARTY_LICENSES/*",
}

func main() {
	text, err := gather()
	if err == nil {
		err = os.WriteFile("NOTICES.txt", []byte(text), 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// gather prints each text once, below the names of the files that hold it.
func gather() (string, error) {
	modules, err := linkedModules()
	if err != nil {
		return "", err
	}
	var texts []string
	names := map[string][]string{}
	for _, module := range slices.Sorted(maps.Keys(modules)) {
		files, err := noticeFiles(module, modules[module])
		if err != nil {
			return "", err
		}
		for _, file := range files {
			text, err := readText(filepath.Join(modules[module], file))
			if err != nil {
				return "", err
			}
			if names[text] == nil {
				texts = append(texts, text)
			}
			names[text] = append(names[text], module+": "+file)
		}
	}
	var all strings.Builder
	all.WriteString(preface)
	rule := strings.Repeat("=", 80)
	for _, text := range texts {
		fmt.Fprintf(&all, "\n%s\n%s\n%[1]s\n\n%[3]s\n", rule, strings.Join(names[text], "\n"), text)
	}
	return all.String(), nil
}

// linkedModules returns the folder of each module but settle's own, and of Go's library.
func linkedModules() (map[string]string, error) {
	const format = `{{if .Standard}}Go {{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Dir}}{{end}}`
	modules := map[string]string{}
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, processor := range []string{"amd64", "arm64"} {
			list := exec.Command("go", "list", "-deps", "-f", format, "example.org/settle/cmd/settle")
			list.Env, list.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor), os.Stderr
			output, err := list.Output()
			if err != nil {
				return nil, err
			}
			for line := range strings.Lines(string(output)) {
				module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
				modules[module] = dir
			}
		}
	}
	return modules, nil
}

// noticeFiles returns the paths of a module's notices within its folder.
func noticeFiles(module, dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, entry := range entries {
		if !entry.IsDir() && licenceName.MatchString(entry.Name()) {
			files = append(files, entry.Name())
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s has no licence in %s", module, dir)
	}
	if pattern, listed := elsewhere[module]; listed {
		more, err := fs.Glob(os.DirFS(dir), pattern)
		if err != nil || len(more) == 0 {
			return nil, fmt.Errorf("%s no longer has %s", module, pattern)
		}
		files = append(files, more...)
	}
	return files, nil
}

func readText(file string) (string, error) {
	data, err := os.ReadFile(file)
	if err == nil && !utf8.Valid(data) { // FreeType's licence is in Latin-1
		data, err = charmap.ISO8859_1.NewDecoder().Bytes(data)
	}
	return string(bytes.Trim(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), "\n")), err
}
