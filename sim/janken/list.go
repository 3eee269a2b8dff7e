package janken

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.org/settle/sim/input"
)

// list is a game that is written as who beats whom. Two hands that it does not compare draw.
type list struct {
	file     string
	matches  []match
	named    map[string]bool   // the lower-case names in the matches
	weights  map[string]Weight // by lower-case name; nil if the list gives none
	subjects []string          // the name that begins each row or sentence
}

func newList(file string) *list { return &list{file: file, named: map[string]bool{}} }

// match says how one hand fares against others.
type match struct {
	line    int
	hand    string
	outcome outcome
	others  string // one name, or several with spaces between them
}

const (
	winVerbs = `beats?|defeats?|wins? (?:against|over)|crushes|cuts|covers|smashes|poisons|decapitates|eats|disproves|` +
		`vapori[sz]es|blunts|wraps|breaks`
	lossVerbs = `loses? (?:to|against)|(?:is )?(?:beaten|defeated) by`
	drawVerbs = `(?:ties|draws)(?: with| against)?`
	verbs     = `(?i:\b(?:(` + winVerbs + `)|(` + lossVerbs + `)|(` + drawVerbs + `))\b:?|(-?>|→)|(<))`
)

var (
	verbPattern      = regexp.MustCompile(`[\s,;|"]*` + verbs + `[\s,;|"]*`)
	separatorPattern = regexp.MustCompile(`[,;\t|&、]|\.(?:\s|$)|(?i)\band\b`)
	// asidePattern matches a list item's bullet or number, and words in brackets.
	asidePattern = regexp.MustCompile(`^\s*(?:[-*•]|\d+[.)])\s+| \([\pL ]*\)`)
	// keyPattern matches the start of a line such as "rock: scissors, lizard".
	keyPattern = regexp.MustCompile(`(?m)^([\pL "'-]+):`)

	handHeading  = regexp.MustCompile(`^(?:winners?|wins|(?:winning )?(?:hand|move|gesture|weapon))$`)
	loserHeading = regexp.MustCompile(`^(?:losers?|losing (?:hand|move)|loses|` + winVerbs + `)(?:[ .]?\d+)?$`)
	lossHeading  = regexp.MustCompile(`^(?:` + lossVerbs + `)(?:[ .]?\d+)?$`)
	drawHeading  = regexp.MustCompile(`^(?:` + drawVerbs + `)$`)
)

func cutNames(text string) (names []string) {
	for _, name := range separatorPattern.Split(text, -1) {
		if name = strings.Trim(name, " \t\"'*[]"); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func cutWords(text string) []string { return strings.Fields(strings.Join(cutNames(text), " ")) }

func (l *list) add(line int, hand string, o outcome, others []string) {
	for _, other := range others {
		l.matches = append(l.matches, match{line, hand, o, other})
		l.named[strings.ToLower(hand)], l.named[strings.ToLower(other)] = true, true
	}
}

// readSentences reads lines such as "rock beats scissors, lizard". It returns nil unless half the lines are such.
func readSentences(file, text string) (*list, error) {
	l := newList(file)
	var strays []input.Note
	sentences := 0
	for i, line := range input.Lines(text) {
		line = strings.TrimSpace(asidePattern.ReplaceAllString(line, ""))
		if strings.HasPrefix(line, "#") || strings.Trim(line, "-=+:|,;` \t") == "" {
			continue
		}
		if l.addSentence(i+1, line) {
			sentences++
		} else {
			strays = append(strays, input.Note{Line: i + 1, Text: line})
		}
	}
	if sentences == 0 || sentences < len(strays) {
		return nil, nil
	}
	for _, stray := range strays {
		// A title may name the hands. But if its second word is like "swallows", it is a sentence
		// with an unknown verb.
		words := cutWords(stray.Text)
		among := stray.Line > l.matches[0].line && stray.Line < l.matches[len(l.matches)-1].line
		hasVerb := len(words) > 2 && !l.names(words[1]) && (l.names(words[0]) || strings.HasSuffix(words[1], "s"))
		if among || hasVerb && slices.ContainsFunc(words, l.names) {
			return nil, input.Errorf(file, stray.Line, `%.60q is not of the form "rock beats scissors, lizard", `+
				`"rock loses to paper" or "rock ties with well"`, stray.Text)
		}
	}
	return l, nil
}

func (l *list) names(hand string) bool {
	return l.named[strings.ToLower(hand)]
}

// checkNotes refuses a line that was skipped for having only one cell, if it looks like a row
// in which a name or a separator is missing.
func (l *list) checkNotes(notes []input.Note) error {
	for _, note := range notes {
		words := cutWords(note.Text)
		alone := len(words) == 1 && strings.HasPrefix(strings.TrimLeft(note.Text, `"`), words[0]) // a hand that beats none
		if len(l.matches) == 0 || note.Line < l.matches[0].line || len(words) == 0 || alone {
			continue
		}
		if !slices.ContainsFunc(words, func(word string) bool { return !l.names(word) }) {
			return input.Errorf(l.file, note.Line,
				"%q is a single cell; each row needs a hand, and then in other cells those that it meets", note.Text)
		}
	}
	return nil
}

// addSentence adds the matches in a line, and reports whether it could read the line. A verb's subject is
// the last name before it, unless the previous subject carries on: "rock beats scissors and loses to paper".
func (l *list) addSentence(line int, text string) bool {
	found := verbPattern.FindAllStringSubmatchIndex(text, -1)
	if found == nil {
		return false
	}
	subject := cutNames(text[:found[0][0]])
	if len(subject) != 1 {
		return false
	}
	more := newList(l.file)
	more.subjects = subject
	for i, verb := range found {
		hand, end := more.subjects[len(more.subjects)-1], len(text)
		if i+1 < len(found) {
			end = found[i+1][0]
		}
		others := cutNames(text[verb[1]:end])
		goesOn := strings.HasSuffix(text[:end], " and") || strings.HasPrefix(text[end:], ",")
		if end < len(text) && !goesOn && len(others) > 0 {
			more.subjects, others = append(more.subjects, others[len(others)-1]), others[:len(others)-1]
		}
		if len(others) == 0 {
			return false
		}
		for group, o := range []outcome{win, loss, draw, win, loss} { // as the groups of verbs
			if verb[2*group+2] >= 0 {
				more.add(line, hand, o, others)
			}
		}
	}
	maps.Copy(l.named, more.named)
	l.matches, l.subjects = append(l.matches, more.matches...), append(l.subjects, more.subjects...)
	return true
}

// readColumns reads rows under a header such as winner,loser or hand,beats,beats.
// It returns nil if there is no such header.
func readColumns(file string, rows []input.Row) (*list, error) {
	const titleLines = 5
	for at, header := range rows[:min(len(rows), titleLines)] {
		subject, roles := rolesOf(header.Cells)
		if subject < 0 || len(roles) == 0 {
			continue
		}
		l := newList(file)
		for _, row := range rows[at+1:] {
			if len(row.Cells) <= subject || row.Cells[subject] == "" {
				return nil, input.Errorf(file, row.Line, "column %q: the cell is empty, and needs the name of a hand",
					header.Cells[subject])
			}
			l.subjects = append(l.subjects, row.Cells[subject])
		}
		// A score table may have a column of remarks headed "beats", and "rock,beats,paper" is a sentence.
		isHand := func(heading string) bool { return indexFold(l.subjects, heading) >= 0 }
		if len(l.subjects) == 0 || slices.ContainsFunc(header.Cells, isHand) {
			return nil, nil
		}
		return l, l.addRows(header, rows[at+1:], subject, roles)
	}
	return nil, nil
}

// rolesOf reads a header. It returns the column of each row's own hand, and that hand's
// outcome against the hands in each other column.
func rolesOf(header []string) (subject int, roles map[int]outcome) {
	subject, roles = -1, map[int]outcome{}
	for column, heading := range header {
		switch heading = strings.ReplaceAll(strings.ToLower(heading), "_", " "); {
		case heading == "wins" && subject >= 0: // hand,wins,loses
			roles[column] = win
		case heading == "loses" && subject >= 0 && !strings.HasPrefix(strings.ToLower(header[subject]), "win"):
			roles[column] = loss
		case loserHeading.MatchString(heading):
			roles[column] = win
		case lossHeading.MatchString(heading):
			roles[column] = loss
		case drawHeading.MatchString(heading):
			roles[column] = draw
		case handHeading.MatchString(heading), subject < 0 && len(roles) == 0 && heading != "":
			subject = column
		}
	}
	if _, second := roles[1]; subject < 0 && second && header[0] == "" {
		subject = 0
	}
	return subject, roles
}

func (l *list) addRows(header input.Row, rows []input.Row, subject int, roles map[int]outcome) error {
	for _, row := range rows {
		hand, heading, o, listing := row.Cells[subject], "", draw, false
		for column, cell := range row.Cells {
			if column < len(header.Cells) && header.Cells[column] != "" { // a blank heading repeats the last
				heading = header.Cells[column]
				o, listing = roles[column]
			}
			switch {
			case column == subject || heading == "" || isBlank(cell) && indexFold(l.subjects, cell) < 0:
			case listing:
				l.add(row.Line, hand, o, cutNames(cell))
			case isWeight(heading):
				if err := l.addWeight(hand, cell); err != nil {
					return input.Errorf(l.file, row.Line, "column %q: %w", heading, err)
				}
			case input.IsFigure(cell) || indexFold(l.subjects, cell) >= 0:
				return input.Errorf(l.file, row.Line, `column %q: %q has no known meaning; a list's columns are headed `+
					`"winner" and "loser", or "hand", "beats", "loses to", "ties" and "weight"`, heading, cell)
			}
		}
	}
	return nil
}

// readBareList reads rows that have no header, each a hand and then those that it beats.
// It returns nil unless most of the beaten hands also begin a row.
func readBareList(file string, rows []input.Row) *list {
	l := newList(file)
	for _, row := range rows {
		if len(row.Cells) < 2 || row.Cells[0] == "" || indexFold(row.Cells[1:], row.Cells[0]) >= 0 ||
			slices.ContainsFunc(row.Cells, input.IsFigure) {
			return nil
		}
		l.subjects = append(l.subjects, row.Cells[0])
		l.add(row.Line, row.Cells[0], win, cutNames(strings.Join(row.Cells[1:], ",")))
	}
	known := 0
	for _, m := range l.matches {
		if _, isOutcome := outcomeOf(m.others); !isOutcome && indexFold(l.subjects, m.others) >= 0 {
			known++
		}
	}
	if 2*known <= len(l.matches) {
		return nil
	}
	return l
}
