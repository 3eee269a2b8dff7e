package claimtable

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/settle/results"
	"example.org/settle/sim/input"
)

// provision is a value that a parameter must have at a point, or else a table of claims would be misread.
// An empty cell asks for no value: it is right only where the point lacks the parameter.
type provision struct {
	parameter, value string
	otherwise        error
}

// checkProvisions returns the mistake of the first provision that a point's parameters break.
func checkProvisions(params results.Params, provisions ...[]provision) error {
	for _, p := range slices.Concat(provisions...) {
		if value := params.Get(p.parameter); value != "" && value != p.value {
			return p.otherwise
		}
	}
	return nil
}

// without returns the terms less some parameters.
func (t tableTerms) without(parameters []string) tableTerms {
	t.parameters = slices.DeleteFunc(slices.Clone(t.parameters),
		func(name string) bool { return slices.Contains(parameters, name) })
	return t
}

var numberWords = strings.Fields("two three four five six seven eight nine ten")

// valueOf spells text as a value of a parameter. It returns "" if the text is none.
func (t tableTerms) valueOf(parameter, text string) string {
	words, takesWord := t.words[parameter]
	if !takesWord {
		if i := slices.Index(numberWords, strings.ToLower(text)); i >= 0 {
			return strconv.Itoa(i + 2)
		}
		if number, err := input.ParseNumber(text); err == nil {
			return input.FormatNumber(number.Value)
		}
		return ""
	}
	const shortest = 4 // of a word that is cut short, as "sync" is; but "random" is no random-tree
	text = plainWord(text)
	if slices.Contains(words, text) {
		return text
	}
	for _, word := range words {
		if len(text) >= shortest && parameter != "graph" && strings.HasPrefix(word, text) {
			return word
		}
	}
	return ""
}

var wordsPattern = regexp.MustCompile(`=|[\pL\d_](?:[\pL\d_./-]*[\pL\d])?`)

// settingsIn finds phrases such as "hands=5", "5 hands" and "synchronous daemon", or a parameter's word that stands alone.
func (t tableTerms) settingsIn(text string) (found results.Params) {
	words := wordsPattern.FindAllString(text, -1)
	for _, parameter := range t.parameters {
		var values []string
		if _, takesWord := t.words[parameter]; takesWord {
			values = append(values, strings.Join(words, " "))
		}
		for i, word := range words {
			switch {
			case word != parameter:
			case i+2 < len(words) && words[i+1] == "=":
				values = append(values, words[i+2])
			case i > 0 && len(parameter) > 1 && (i == 1 || !strings.EqualFold(words[i-2], "table")):
				values = append(values, words[i-1])
			}
		}
		for _, text := range values {
			if value := t.valueOf(parameter, text); value != "" {
				found = append(found, results.Param{Name: parameter, Value: value})
			}
		}
	}
	return found
}

// notedSettings finds what the lines above and among the rows say of the parameters.
func (t tableTerms) notedSettings(sheet *input.Sheet) (noted []provision) {
	seen := map[results.Param]bool{}
	for _, note := range sheet.Notes {
		for _, p := range t.settingsIn(note.Text) {
			if !seen[p] && note.Line < sheet.Rows[len(sheet.Rows)-1].Line {
				seen[p], noted = true, append(noted, provision{p.Name, p.Value, input.Errorf(sheet.File, note.Line,
					"the line says %s=%s, but only columns are read; add a column %[1]q, or give %[1]s=%[2]s after the model's name", p.Name, p.Value)})
			}
		}
	}
	return noted
}

// otherNames are what papers call the parameters that take a word.
var otherNames = map[string]*regexp.Regexp{
	"daemon":  regexp.MustCompile(`^(?:sched|strateg|polic|adversar|dae?mon)`),
	"graph":   regexp.MustCompile(`^topolog`),
	"start":   regexp.MustCompile(`^(?:init|start)`),
	"measure": regexp.MustCompile(`^(?:metric|measure$)`),
}

// hintedSettings finds what a row's remarks say of the parameters, by a cell of a few words or by their heading.
func (t tableTerms) hintedSettings(sheet *input.Sheet, row input.Row, remarks []int) (hinted []provision) {
	for _, column := range remarks {
		cell, heading := row.Cells[column], plainHeading(sheet.Header.Cells[column])
		if isMissing(cell) {
			continue
		}
		var found results.Params
		if len(strings.Fields(cell)) <= 2 {
			found = t.settingsIn(cell)
		}
		for _, parameter := range t.parameters {
			_, takesWord := t.words[parameter]
			other := otherNames[parameter]
			misnamed := takesWord && other != nil && other.MatchString(heading) || len(heading) > 3 && len(parameter) > 3 &&
				input.Nearest(heading, []string{parameter}) != "" && (takesWord || strings.HasPrefix(parameter, heading))
			if misnamed && found.Get(parameter) == "" {
				found = append(found, results.Param{Name: parameter, Value: cell})
			}
		}
		for _, p := range found {
			hinted = append(hinted, provision{p.Name, p.Value, sheet.CellErrorf(row, column,
				"%q looks like a value of %s; head the column %[2]q, or remove it", cell, p.Name)})
		}
	}
	return hinted
}

var remarkHeading = regexp.MustCompile(`source|note|remark|comment|ref|paper|author|method`)

// checkTwins refuses two rows that claim different figures at one point, if a column that may be a parameter tells them apart.
func (t tableTerms) checkTwins(sheet *input.Sheet, row, twin input.Row, remarks []int) error {
	for _, column := range remarks {
		cell := row.Cells[column]
		if cell != twin.Cells[column] && len(t.parameters) > 0 &&
			!remarkHeading.MatchString(plainHeading(sheet.Header.Cells[column])) {
			return sheet.CellErrorf(row, column,
				`only %q tells this row from line %d, so the column may be a parameter; head it with one of %s, or "note"`,
				cell, twin.Line, strings.Join(t.parameters, ", "))
		}
	}
	return nil
}
