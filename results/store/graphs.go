package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Graph is a stored graph.
type Graph struct {
	N int `json:"n"`
	// Edges is unsigned LEB128 integers. For each process j in turn: how many of its neighbours
	// are above j, and then the step from j to the first of them and from each to the next.
	Edges []byte   `json:"edges"`
	Names []string `json:"names,omitempty"` // of the processes
	Line  int      `json:"line,omitzero"`   // in a graph6 file
}

// graphs is the graphs that go by one name in a request.
type graphs []Graph

func (g graphs) validate() error {
	if len(g) == 0 {
		return errors.New("it holds no graph")
	}
	return nil
}

func (s *Store) graphsPath(digest string) string {
	return filepath.Join(s.dir, "graphs-"+filepath.Base(digest)+".json")
}

// PutGraphs stores some graphs under a digest of them, unless they are there. They get a file
// of their own, so that all plans and shards share one copy, which is read only when it is needed.
func (s *Store) PutGraphs(digest string, encode func() []Graph) error {
	if _, err := os.Stat(s.graphsPath(digest)); err == nil {
		return nil
	}
	return writeFile(s.graphsPath(digest), graphs(encode()))
}

// Graphs gives decode what [Store.PutGraphs] stored. An error from it means that the file is damaged.
func (s *Store) Graphs(digest string, decode func([]Graph) error) error {
	stored, err := readFile[graphs](s.graphsPath(digest))
	if err != nil {
		return err
	}
	if err := decode(stored); err != nil {
		return &DamagedError{s.graphsPath(digest), fmt.Errorf("its graphs cannot be read: %w", err)}
	}
	return nil
}
