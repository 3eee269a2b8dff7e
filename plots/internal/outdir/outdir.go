// Package outdir writes output into a folder that may hold the user's own files too.
//
// A manifest lists the hash of every file that was written. A file that is not listed, or
// whose hash has changed, is the user's: it is never replaced or removed.
package outdir

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Dir is a folder of output. File names are relative to it, with slashes. It is safe for concurrent use.
type Dir struct {
	path   string
	inputs map[string]bool // the hashes of the files that the command read
	listed manifest        // what earlier commands wrote

	mu      sync.Mutex
	written manifest
}

// Open reads a folder's manifest, and changes nothing. A file that holds one of
// the given texts is an input of the command, and so counts as the user's.
func Open(dir string, inputs []string) (*Dir, error) {
	d := &Dir{path: dir, inputs: map[string]bool{}, written: manifest{}}
	for _, text := range inputs {
		d.inputs[hashOf([]byte(text))] = true
	}
	var err error
	d.listed, err = readManifest(dir)
	return d, err
}

func (d *Dir) locate(file string) string { return filepath.Join(d.path, filepath.FromSlash(file)) }

const edited = "was edited"

// WhyKept says why a file may not be replaced. It is empty if the file is absent, or is as it was written.
func (d *Dir) WhyKept(file string) string {
	info, err := os.Lstat(d.locate(file))
	if err != nil { // if it is out of reach, so is every name beside it, and writing says why
		return ""
	}
	if info.Mode().IsRegular() {
		data, err := os.ReadFile(d.locate(file))
		switch hash := hashOf(data); {
		case err != nil:
		case d.inputs[hash]:
			return "is an input of this command"
		case slices.Contains(d.listed[file], hash):
			return ""
		case d.listed[file] != nil:
			return edited
		}
	}
	return "was not written by settle"
}

// CheckFolder fails if the name of a file's folder is taken by something that is no folder.
func (d *Dir) CheckFolder(file string) error {
	folder := filepath.Dir(d.locate(file))
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, and the results need a folder of that name; move it, or use another folder", folder)
	}
	return nil
}

// Beside returns the first of NAME.TAG.EXT, NAME.TAG2.EXT and so on that holds none of the user's files.
func (d *Dir) Beside(file, tag string) string {
	stem, extension := strings.TrimSuffix(file, path.Ext(file)), path.Ext(file)
	name := stem + "." + tag + extension
	for i := 2; d.WhyKept(name) != ""; i++ {
		name = fmt.Sprint(stem, ".", tag, i, extension)
	}
	return name
}

// NewTag marks a file that was written beside one of the user's.
const NewTag = "new"

// Write writes a file. If the user's file has its name, it goes beside that one.
func (d *Dir) Write(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(d.locate(file)), 0o777); err != nil {
		return err
	}
	if !holds(d.locate(file), data) && d.WhyKept(file) != "" {
		file = d.Beside(file, NewTag)
	}
	// The entry comes first, so that a kill leaves no file of ours unlisted.
	d.mu.Lock()
	d.written[file] = []string{hashOf(data)}
	err := manifest{file: d.written[file]}.appendTo(d.path)
	d.mu.Unlock()
	if err != nil {
		return err
	}
	return Replace(d.locate(file), data)
}

// Finish removes what earlier commands wrote and this one did not, unless it has become the user's.
func (d *Dir) Finish() error {
	kept := maps.Clone(d.written)
	for file, hashes := range d.listed {
		if d.written[file] != nil {
			continue
		}
		switch d.WhyKept(file) {
		case edited:
			kept[file] = hashes // it is ours again if the edit is undone
		case "":
			if err := os.Remove(d.locate(file)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return Replace(filepath.Join(d.path, manifestFile), kept.text())
}

// holds reports whether a file already has exactly this content.
func holds(name string, data []byte) bool {
	old, err := os.ReadFile(name)
	return err == nil && bytes.Equal(old, data)
}

// Replace writes a file atomically: whatever stops it, the old file or the whole new one remains. The temporary
// file has a fixed name, so that the next run overwrites one that a killed run left behind.
func Replace(name string, data []byte) error {
	if holds(name, data) {
		return nil
	}
	draft := filepath.Join(filepath.Dir(name), "."+filepath.Base(name)+".settle-draft")
	err := os.WriteFile(draft, data, 0o666)
	if err == nil {
		err = os.Rename(draft, name)
	}
	if err != nil && !holds(name, data) { // a run of the same command may have renamed the draft
		_ = os.Remove(draft)
		return err
	}
	return nil
}
