package folder

import (
	"encoding/json"
	"sync"

	"example.org/settle/bench/internal/graphs"
	"example.org/settle/bench/internal/study"
	"example.org/settle/results/store"
)

// Library returns an empty library of graphs that falls back on the folder's copies.
func (f *Folder) Library() *graphs.Library {
	if f.Store == nil {
		return new(graphs.Library)
	}
	digests := sync.OnceValue(f.graphDigests)
	return &graphs.Library{Copy: func(name string) (set graphs.Set, err error) {
		if digest := digests()[name]; digest != "" {
			err = f.Store.Graphs(digest, func(stored []store.Graph) (err error) {
				set, err = graphs.Decode(stored)
				return err
			})
		}
		return set, err
	}}
}

// graphDigests gives what each name of a graph meant in the latest plan, or else in all plans that have it.
func (f *Folder) graphDigests() map[string]string {
	digests := map[string]string{}
	add := func(plan store.Plan, decides bool) {
		var request struct {
			Graphs map[string]string `json:"graphs"`
		}
		_ = json.Unmarshal(plan.Request, &request) // a request that cannot be read has no copies
		for name, digest := range request.Graphs {
			if other, found := digests[name]; found && other != digest && !decides {
				digest = ""
			}
			digests[name] = digest
		}
	}
	for _, plan := range f.Store.Plans() {
		add(plan, false)
	}
	if latest, err := f.Store.Latest(); err == nil {
		add(*latest, true)
	}
	return digests
}

// KeepGraphs stores a copy of the graphs that a study has named.
func KeepGraphs(in *store.Store, s *study.Study) error {
	for digest, set := range study.GraphCopies(s) {
		if err := in.PutGraphs(digest, set.Encode); err != nil {
			return err
		}
	}
	return nil
}
