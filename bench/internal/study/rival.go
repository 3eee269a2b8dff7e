package study

import "example.org/settle/bench/internal/sweep"

// Against returns a claim with its Than read as a user writes it. If that begins with a model, as "herman p=0.4"
// does, it becomes the claim's Rival, which load finds.
func Against(c Claim, load func(name string) (*Model, error)) (Claim, error) {
	name, params := sweep.CutModel(c.Than)
	if name == "" {
		return c, nil
	}
	m, err := load(name)
	c.Than, c.Rival = "", &Sweep{Model: m, Params: params, Place: c.Place}
	return c, c.Place.Wrap("than", err)
}
