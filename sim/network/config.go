package network

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.org/settle/sim/input"
)

// FormatConfig is the inverse of ParseConfig.
func (s *System) FormatConfig(c Config) string {
	lists := make([]string, len(s.Vars))
	for i, v := range s.Vars {
		values := make([]string, s.N)
		for j := range values {
			values[j] = s.Format(i, j, c[j*len(s.Vars)+i])
		}
		lists[i] = v.Name + "=" + strings.Join(values, ",")
	}
	return strings.Join(lists, " ")
}

// ParseConfig reads a configuration such as "l=1,3,0,2,2 t=2,0,3,2,0": every variable once, with its value at each
// process. It must keep the invariant.
func (s *System) ParseConfig(text string) (Config, error) {
	lists, err := s.splitConfig(text)
	if err != nil {
		return nil, fmt.Errorf("Sweep.From: %w", err)
	}
	c := make(Config, s.N*len(s.Vars))
	for i, v := range s.Vars {
		words, given := lists[v.Name]
		switch {
		case !given:
			example := v.Name + "=" + s.Format(i, 0, v.Domain(0)[0].Lo) + ",..."
			return nil, fmt.Errorf("Sweep.From gives no values for %s; it needs %d, as in %s", v.Name, s.N, example)
		case len(words) != s.N:
			return nil, fmt.Errorf("Sweep.From gives %d values for %s; it needs n = %d, one for each process",
				len(words), v.Name, s.N)
		}
		for j, word := range words {
			value, ok := s.parse(v, j, word)
			if !ok || !v.Domain(j).Contains(value) {
				allowed := v.Domain(j).String()
				if v.Labels != nil {
					allowed = strings.Join(v.Labels, ", ")
				} else if v.Pointer {
					allowed = fmt.Sprintf("none, or one of its neighbours %v", s.Graph.Neighbours(j))
				}
				return nil, fmt.Errorf("Sweep.From: %s is %s at process %d; it can be %s", v.Name, word, j, allowed)
			}
			c[j*len(s.Vars)+i] = value
		}
	}
	return c, cmp.Or(s.CheckIdentifiers(c, "Sweep.From"), s.CheckInvariant(c, "Sweep.From"))
}

// splitConfig returns the words that follow each variable's name.
func (s *System) splitConfig(text string) (map[string][]string, error) {
	known := make([]string, len(s.Vars))
	for i, v := range s.Vars {
		known[i] = v.Name
	}
	words := strings.FieldsFunc(strings.NewReplacer("=", " = ", "−", "-").Replace(text), func(r rune) bool {
		return r == ',' || r == ';' || unicode.IsSpace(r)
	})
	lists, name := map[string][]string{}, ""
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case i+1 < len(words) && words[i+1] == "=":
			if _, repeated := lists[word]; repeated {
				return nil, fmt.Errorf("%s is given twice", word)
			} else if !slices.Contains(known, word) {
				return nil, fmt.Errorf("unknown variable %q%s", word, input.Suggest(word, known))
			}
			name, lists[word] = word, nil
			i++
		case name == "":
			return nil, fmt.Errorf("%q follows no variable; write each as %s=0,1,0 and part them by spaces", word,
				known[0])
		default:
			lists[name] = append(lists[name], word)
		}
	}
	return lists, nil
}

func (s *System) parse(v Variable, j int, word string) (int64, bool) {
	if v.Pointer {
		neighbour, err := strconv.Atoi(word)
		port := s.Graph.Port(j, neighbour)
		return int64(port) * Truth(err == nil), word == "none" || err == nil && port > 0
	}
	for _, labels := range [][]string{v.Labels, {"false", "true"}} {
		if i := slices.Index(labels, word); i >= 0 {
			return int64(i), true
		}
	}
	value, err := strconv.ParseInt(word, 10, 64)
	return value, err == nil
}

// Format spells a value of a variable at process j. A pointer is spelt as its neighbour's number.
func (s *System) Format(variable, j int, value int64) string {
	switch v := s.Vars[variable]; {
	case !v.Pointer:
		return v.Format(value)
	case value == 0:
		return "none"
	}
	return strconv.Itoa(s.Through(j, value))
}

// CheckIdentifiers returns an error if two processes share an identifier in c. what names c in the message.
func (s *System) CheckIdentifiers(c Config, what string) error {
	for i, v := range s.Vars {
		holders := map[int64]int{}
		for j := 0; v.Identifier && j < s.N; j++ {
			id := c[j*len(s.Vars)+i]
			if other, taken := holders[id]; taken {
				return fmt.Errorf("%s gives the processes %d and %d the same %s, %d", what, other, j, v.Name, id)
			}
			holders[id] = j
		}
	}
	return nil
}
