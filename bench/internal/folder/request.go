package folder

import (
	"encoding/json"
	"fmt"

	"example.org/settle/bench/internal/study"
	"example.org/settle/results/store"
)

// Origin returns what a study must share with the other requests in its folder.
func Origin(s *study.Study) store.Origin {
	return store.Origin{Seed: s.Seed, Models: study.Fingerprints(s)}
}

// Admit refuses a study that conflicts with the folder. It returns the study with each built-in
// model under the digest that the folder knows it by. A user's file gets no such help: if its
// digest has changed, so may have the way that it is read.
func (f *Folder) Admit(s *study.Study) (*study.Study, error) {
	if f.Store == nil {
		return s, nil
	}
	s = study.Clone(s)
	for _, plan := range f.Store.Plans() {
		for name, digest := range study.Fingerprints(s) {
			if stored, has := plan.Models[name]; has && stored != digest {
				adopt(s, plan, func(m *study.Model) bool { return m.Name() == name && study.IsBuiltin(m) })
			}
		}
	}
	return s, f.Store.Check(Origin(s))
}

// Latest returns the plan that was begun last, and its study. If other is not nil, it takes that study's
// place, with the stored seed and overrides. The study's models have the digests that the plan stores.
func (f *Folder) Latest(other *study.Study) (*store.Plan, *study.Study, error) {
	plan, err := f.Store.Latest()
	if err != nil {
		return nil, nil, err
	}
	s, err := requestOf(*plan)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the request that %s holds: %s", f.Path, err.Error())
	}
	if stored := s; other != nil {
		s = study.Clone(other)
		s.Seed, s.Command = stored.Seed, stored.Command
		if stored.Overrides != nil {
			s.Override(*stored.Overrides)
		}
	}
	if err := study.Validate(s); err != nil {
		return nil, nil, err
	}
	adopt(s, *plan, func(*study.Model) bool { return true })
	return plan, s, f.Store.Check(Origin(s))
}

func requestOf(plan store.Plan) (*study.Study, error) {
	s := new(study.Study)
	return s, json.Unmarshal(plan.Request, s)
}

// adopt gives a model the digest that a plan stores for it, if may allows that and the rules are the same.
// So a change in how rules are fingerprinted leaves no stored result behind.
func adopt(s *study.Study, plan store.Plan, may func(*study.Model) bool) {
	stored, err := requestOf(plan)
	if err != nil {
		return
	}
	today, adopted := study.Fingerprints(stored), map[*study.Model]*study.Model{}
	for _, sweep := range study.AllSweeps(s) {
		m := sweep.Model
		if digest, has := today[m.Name()]; has && may(m) && digest == study.Definition(m).Describe().Fingerprint {
			if adopted[m] == nil {
				adopted[m] = study.KnownAs(m, plan.Models[m.Name()])
			}
			sweep.Model = adopted[m]
		}
	}
}
