package study

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/sweep"
	"example.org/settle/results"
)

// mentionsN matches the name n. If a sweep holds it twice, as in "n=10 p=1/n", each n has a game of its own.
var mentionsN = regexp.MustCompile(`(?:^|[^\pL_])n\b`)

// Growth says how the mean grows with n, in a sentence for each game that the parameters
// name. It is empty for a protocol, and wherever the growth does not follow from the table.
func (m *Model) Growth(ctx context.Context, params string) (sentences []string, err error) {
	const mostSentences = 8
	if m.definition.Describe().Source == nil || len(mentionsN.FindAllString(params, 2)) > 1 {
		return nil, nil
	}
	points, _, err := sweep.Points(ctx, m.definition, withPlayers(params), model.Settings{})
	for _, p := range points {
		if p.Growth == nil || p.Growth() == "" {
			continue
		}
		name := p.Without(p.Params, func(parameter model.Parameter, _ results.Param) bool { return parameter.Name == "n" })
		sentence := fmt.Sprintf("For %v, %s.", results.Point{Model: p.Name(), Params: name}, p.Growth())
		if slices.Contains(sentences, sentence) {
			continue
		} else if len(sentences) == mostSentences {
			return append(sentences, "The growth of further games is not shown."), nil
		}
		sentences = append(sentences, sentence)
	}
	return sentences, err
}
