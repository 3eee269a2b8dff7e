package study

import (
	"maps"
	"regexp"

	"example.org/settle/bench/internal/graphs"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/sim/topology"
)

var graphName = regexp.MustCompile(`^[\pL\pN_.-]+$`)

// WithGraph returns a copy of a protocol whose sweeps can name a graph, as in "graph=mine".
func (m *Model) WithGraph(name string, g *topology.Graph) (*Model, error) {
	_, isFamily := topology.FamilyNamed(name)
	switch {
	case !m.definition.Describe().Parameter("graph").NamesGraph:
		return nil, refusal.Errorf("%s takes no graph: only a protocol runs on one", m.Name())
	case isFamily || !graphName.MatchString(name):
		return nil, refusal.Errorf("%q cannot name a graph: a name is letters, digits, _, - and dots, and is no family's", name)
	case g == nil:
		return nil, refusal.Errorf("the graph %s is nil", name)
	}
	with := *m
	with.graphs.Given = map[string]graphs.Set{}
	maps.Copy(with.graphs.Given, m.graphs.Given)
	with.graphs.Given[name] = graphs.SetOf(g)
	return &with, nil
}

// Beside returns a copy of a model whose sweeps find their graphs' files in a folder.
func Beside(m *Model, dir string) *Model {
	beside := *m
	beside.graphs.Dir = dir
	return &beside
}

// Sharing returns a copy of a study whose sweeps all take their graphs from one library.
func Sharing(s *Study, library *graphs.Library) *Study {
	s = Clone(s)
	for _, sweep := range AllSweeps(s) {
		sweep.library = library
	}
	return s
}

// NoteGraphs records in a study the graphs that its library holds, once its points have been listed.
func NoteGraphs(s *Study, library *graphs.Library) {
	s.Graphs, s.copies = map[string]string{}, map[string]graphs.Set{}
	for name, set := range library.Copies() {
		s.Graphs[name] = set.Digest()
		s.copies[s.Graphs[name]] = set
	}
}

// GraphCopies returns the graphs that [NoteGraphs] recorded, by their digests.
func GraphCopies(s *Study) map[string]graphs.Set { return s.copies }
