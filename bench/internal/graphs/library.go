// Package graphs finds the graph that a sweep names: one of a family, of a file, or of a Go program.
// It builds, reads and hashes each of them once for a study.
package graphs

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.org/settle/sim/input"
	"example.org/settle/sim/topology"
)

const (
	// maxFileBytes has room for the most edges that a graph can have, with long names.
	maxFileBytes = 256 << 20
	// maxHeld bounds the processes and edges of all the graphs of a study.
	maxHeld = 100_000_000
)

// Graph is a graph with its digest.
type Graph struct {
	*topology.Graph
	ID   string
	Line int // in a graph6 file
}

// Set is the graphs that go by one name. Only a graph6 file gives more than one.
type Set []Graph

// SetOf returns the set of one graph.
func SetOf(g *topology.Graph) Set { return Set{{Graph: g, ID: g.Digest()}} }

// Digest identifies a set by its graphs, their lines and the names of their processes.
func (s Set) Digest() string {
	hash := sha256.New()
	for _, g := range s {
		fmt.Fprintf(hash, "%s %d %q\n", g.ID, g.Line, g.Names())
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}

// Library holds the graphs of one study. Its zero value is ready, and it is safe for concurrent use.
type Library struct {
	// Copy, if not nil, returns a stored copy of the set of some name, or nil. It stands in for a file that is gone.
	Copy func(name string) (Set, error)
	// CopiesFirst takes a stored copy whatever has become of its source, as a report must.
	CopiesFirst bool

	mutex   sync.Mutex
	sets    map[string]Set
	sources map[string]string // of the sets of which a folder keeps a copy
	held    int
	notes   []string
}

// open returns the set of a name, and makes it the first time. An empty source marks one that needs no copy.
func (l *Library) open(name, source string, build func() (Set, error)) (set Set, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if set = l.sets[name]; set != nil {
		if l.sources[name] != source {
			return nil, fmt.Errorf("two different graphs are named %q; rename one", name)
		}
		return set, nil
	}
	copied := source != "" && l.Copy != nil
	if copied && l.CopiesFirst {
		set, err = l.Copy(name)
	}
	if set == nil && err == nil {
		set, err = build()
	}
	if copied && errors.Is(err, fs.ErrNotExist) {
		if stored, failure := l.Copy(name); stored != nil || failure != nil {
			set, err = stored, failure
			l.notes = append(l.notes, source+" is not there, so the folder's copy of it is used")
		}
	}
	if err != nil {
		return nil, err
	}
	for _, g := range set {
		l.held += g.N() + g.Edges()
	}
	if l.held > maxHeld {
		return nil, fmt.Errorf("the graphs together have more than the limit of %d processes and edges; "+
			"take fewer at a time", maxHeld)
	}
	if l.sets == nil {
		l.sets, l.sources = map[string]Set{}, map[string]string{}
	}
	if l.sets[name] = set; source != "" {
		l.sources[name] = source
	}
	return set, nil
}

// Copies returns the sets so far of which a folder keeps a copy: all but those of the fixed families.
func (l *Library) Copies() map[string]Set {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	copies := map[string]Set{}
	for name := range l.sources {
		copies[name] = l.sets[name]
	}
	return copies
}

// Notes says where a copy has stood in for a file.
func (l *Library) Notes() []string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.notes)
}

// Scope says what the names of graphs mean in a sweep.
type Scope struct {
	Library *Library       // if nil, each graph is made anew
	Dir     string         // that files are found in; empty for the working directory
	Given   map[string]Set // by a Go program
}

func (s Scope) open(name, source string, build func() (Set, error)) (Set, error) {
	if s.Library == nil {
		return build()
	}
	return s.Library.open(name, source, build)
}

// FamilyNames lists the families, the ring first.
func FamilyNames() (names []string) {
	for _, f := range topology.Families() {
		names = append(names, f.Name)
	}
	return names
}

// Build returns a family's graph of a resolved shape.
func (s Scope) Build(f topology.Family, shape topology.Shape) (Graph, error) {
	name, source := fmt.Sprintf("%s n=%d width=%d", f.Name, shape.N, shape.Width), ""
	if f.Random {
		name, source = fmt.Sprintf("%s n=%d degree=%g instance=%d", f.Name, shape.N, shape.Degree, shape.Instance), f.Name
	}
	set, err := s.open(name, source, func() (Set, error) {
		g, err := f.Build(shape)
		if err != nil {
			return nil, err
		}
		return SetOf(g), nil
	})
	if err != nil {
		return Graph{}, err
	}
	return set[0], nil
}

// read returns the graphs of a name that is no family's.
func (s Scope) read(name string) (Set, error) {
	if set := s.Given[name]; set != nil {
		return s.open(name, set[0].ID, func() (Set, error) { return set, nil })
	}
	path := name
	if s.Dir != "" && !filepath.IsAbs(name) {
		path = filepath.Join(s.Dir, filepath.FromSlash(name))
	}
	set, err := s.open(name, path, func() (Set, error) { return readFile(path) })
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, `./\`) {
		known := append(FamilyNames(), slices.Sorted(maps.Keys(s.Given))...)
		err = fmt.Errorf("unknown graph %q: it is no family and no file%s", name, input.Suggest(name, known))
	}
	return set, err
}

func readFile(path string) (set Set, err error) {
	text, err := input.ReadFileUpTo(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	all, err := topology.Parse(path, text)
	for _, g := range all {
		set = append(set, Graph{g, g.Digest(), g.Line()})
	}
	return set, err
}

var withLine = regexp.MustCompile(`^(.+):(\d{1,9})$`)

// Split cuts a name such as all6.g6:17 into the file and the line, which is -1 if there is none.
func Split(name string) (file string, line int) {
	parts := withLine.FindStringSubmatch(name)
	if parts == nil {
		return name, -1
	}
	line, _ = strconv.Atoi(parts[2]) // it has at most nine digits
	return parts[1], line
}

// Members returns a name for each graph of a file of many, and else nil.
func (s Scope) Members(name string) (names []string, err error) {
	_, isFamily := topology.FamilyNamed(name)
	if _, line := Split(name); isFamily || line >= 0 {
		return nil, nil
	}
	set, err := s.read(name)
	if len(set) > 1 {
		for _, g := range set {
			names = append(names, fmt.Sprintf("%s:%d", name, g.Line))
		}
	}
	return names, err
}

// Find returns the one graph of a name that is no family's.
func (s Scope) Find(name string) (Graph, error) {
	file, line := Split(name)
	set, err := s.read(file)
	if err != nil {
		return Graph{}, err
	}
	i, found := slices.BinarySearchFunc(set, line, func(g Graph, line int) int { return g.Line - line })
	switch {
	case line < 0 && len(set) == 1:
		return set[0], nil
	case line < 0:
		return Graph{}, fmt.Errorf("%s holds %d graphs; name one by its line, as in %[1]s:%[3]d", file, len(set), set[0].Line)
	case set[0].Line == 0:
		return Graph{}, fmt.Errorf("%s is one graph, and no graph6 file; leave out :%d", file, line)
	case !found:
		return Graph{}, fmt.Errorf("%s has no graph on line %d; its last is on line %d", file, line, set[len(set)-1].Line)
	}
	return set[i], nil
}
