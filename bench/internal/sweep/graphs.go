package sweep

import (
	"context"

	"example.org/settle/bench/internal/graphs"
	"example.org/settle/bench/internal/model"
)

// Graphs returns the graphs that a text such as "graph=grid n=4..100" names, and a note on what its ranges passed over.
func Graphs(ctx context.Context, text string) (all []model.GraphChoice, note string, err error) {
	points, note, err := Points(ctx, bare{}, text, model.Settings{Graphs: graphs.Scope{Library: new(graphs.Library)}})
	for i := 0; i < len(points) && err == nil; i++ {
		all = append(all, model.GraphChoice{})
		all[i], err = model.OneGraph(points[i].Settings)
	}
	return all, note, err
}

// bare is a graph with no protocol on it. Its points only have names.
type bare struct{}

func (bare) Describe() model.Description {
	return model.Description{Name: "a graph", Parameters: append(model.Numeric("n"), model.GraphParameters()...)}
}

func (bare) At(s model.Settings) (*model.Point, error) {
	c, err := model.OneGraph(s)
	return &model.Point{Params: c.Params, Unused: c.Unused(s)}, err
}
