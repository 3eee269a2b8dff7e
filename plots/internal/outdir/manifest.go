package outdir

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// manifestFile lists the files that were written, as sha256sum does.
const manifestFile = ".written"

// manifest maps each file to the hashes that it may have. There are two while the file is being replaced.
type manifest map[string][]string

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func readManifest(dir string) (manifest, error) {
	name := filepath.Join(dir, manifestFile)
	text, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	m, entry := manifest{}, regexp.MustCompile(`^([0-9a-f]{64})  (.+)$`)
	for line := range strings.Lines(string(text)) {
		if parts := entry.FindStringSubmatch(strings.TrimSpace(line)); parts != nil && filepath.IsLocal(parts[2]) {
			m[parts[2]] = append(m[parts[2]], parts[1])
		}
	}
	if len(m) == 0 && len(text) > 0 {
		return nil, fmt.Errorf("%s is not settle's list of the files that it wrote; move it, or use another folder",
			name)
	}
	return m, nil
}

func (m manifest) text() (text []byte) {
	for _, file := range slices.Sorted(maps.Keys(m)) {
		for _, hash := range m[file] {
			text = fmt.Appendf(text, "%s  %s\n", hash, file)
		}
	}
	return text
}

func (m manifest) appendTo(dir string) error {
	file, err := os.OpenFile(filepath.Join(dir, manifestFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(m.text())
	return cmp.Or(err, file.Close())
}

// Unhashed reports whether a file was written by release 0.1.0, which recorded no hash for its report, so that
// edits cannot be detected. Such a file contains the given mark, in a folder whose manifest lists no file of its
// type.
func (d *Dir) Unhashed(file, mark string) bool {
	for other := range d.listed {
		if filepath.Ext(other) == filepath.Ext(file) {
			return false
		}
	}
	text, err := os.ReadFile(d.locate(file))
	return err == nil && len(d.listed) > 0 && strings.Contains(string(text), mark)
}

// MoveAside renames a file to a name that nothing has.
func (d *Dir) MoveAside(file, tag string) error {
	return os.Rename(d.locate(file), d.locate(d.Beside(file, tag)))
}
