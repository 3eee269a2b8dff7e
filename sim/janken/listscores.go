package janken

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"example.org/settle/sim/input"
)

// maxListLines leaves room to state every match from both sides.
const maxListLines = 2 * MaxHands * MaxHands

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

func (l *list) addWeight(hand, cell string) error {
	weight, err := ParseWeight(cell)
	if err != nil {
		return err
	}
	old, found := l.weights[strings.ToLower(hand)]
	if weight.number != nil && weight.number.Sign() < 0 || found && old.text != weight.text {
		return fmt.Errorf("the weight of %q is %s; a hand has one weight, of 0 or more", hand, cell)
	}
	if l.weights == nil {
		l.weights = map[string]Weight{}
	}
	l.weights[strings.ToLower(hand)] = weight
	return nil
}

// mention is where and how often a list names a hand.
type mention struct{ line, times int }

// hands lists the hands, those that begin a row first. It also splits each match against several hands
// into matches against one.
func (l *list) hands() (hands []string, mentions []mention, err error) {
	name := func(hand string) int {
		i := indexFold(hands, hand)
		if i < 0 && len(hands) == MaxHands {
			err = input.Errorf(l.file, 0, "%q is one hand more than the limit of %d", hand, MaxHands)
			return 0
		} else if i < 0 {
			i, hands, mentions = len(hands), append(hands, hand), append(mentions, mention{})
		}
		return i
	}
	for _, hand := range l.subjects {
		i := name(hand)
		if mentions[i].times++; err != nil {
			return nil, nil, err
		}
	}
	subjects := slices.Clone(hands)
	var single []match
	for _, m := range l.matches {
		others := strings.Fields(m.others)
		if slices.ContainsFunc(others, func(word string) bool { return indexFold(subjects, word) < 0 }) ||
			indexFold(subjects, m.others) >= 0 {
			others = []string{m.others}
		}
		for _, m.others = range others {
			i, j := name(m.hand), name(m.others)
			if err != nil {
				return nil, nil, err
			}
			mentions[i].line, mentions[j] = m.line, mention{m.line, mentions[j].times + 1}
			single = append(single, m)
		}
	}
	l.matches = single
	return hands, mentions, nil
}

// scores turns the list into a table of 1, 0 and -1.
func (l *list) scores() (t scoreTable, err error) {
	var mentions []mention
	if t.hands, mentions, err = l.hands(); err != nil {
		return t, err
	}
	stated := make([][]int, len(t.hands)) // the line that gives each score
	for i := range t.hands {
		stated[i], t.scores = make([]int, len(t.hands)), append(t.scores, make([]*big.Rat, len(t.hands)))
		for j := range t.hands {
			t.scores[i][j] = draw.score()
		}
		stated[i][i] = -1
	}
	for _, m := range l.matches {
		i, j := indexFold(t.hands, m.hand), indexFold(t.hands, m.others)
		if stated[i][j] != 0 && t.scores[i][j].Cmp(m.outcome.score()) != 0 {
			if i == j {
				return t, input.Errorf(l.file, m.line, "%q cannot beat itself", m.hand)
			}
			return t, input.Errorf(l.file, m.line, "%q against %q is a %v here, but not on line %d",
				m.hand, m.others, m.outcome, stated[i][j])
		}
		t.scores[i][j], t.scores[j][i], stated[i][j], stated[j][i] = m.outcome.score(), (-m.outcome).score(), m.line, m.line
	}
	for i, hand := range t.hands {
		// A typo would otherwise add a hand that draws with all the others.
		if j := slices.Index(stated[i], 0); j >= 0 && mentions[i].times == 1 {
			return t, input.Errorf(l.file, mentions[i].line,
				"%q is named only here; mend its spelling, or say how it fares against %q%s",
				hand, t.hands[j], input.Suggest(hand, slices.Delete(slices.Clone(t.hands), i, i+1)))
		}
		weight := WeightOf(big.NewRat(1, 1))
		if l.weights != nil {
			if weight = l.weights[strings.ToLower(hand)]; weight.text == "" {
				return t, input.Errorf(l.file, mentions[i].line, "%q has no weight, though other hands have", hand)
			}
		}
		t.weights = append(t.weights, weight)
	}
	return t, nil
}
