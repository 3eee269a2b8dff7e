package network

import (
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
			values[j] = v.Format(c[j*len(s.Vars)+i])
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
			example := v.Name + "=" + v.Format(v.Domain(0)[0].Lo) + ",..."
			return nil, fmt.Errorf("Sweep.From gives no values for %s; it needs %d, as in %s", v.Name, s.N, example)
		case len(words) != s.N:
			return nil, fmt.Errorf("Sweep.From gives %d values for %s; it needs n = %d, one for each process",
				len(words), v.Name, s.N)
		}
		for j, word := range words {
			value, ok := v.parse(word)
			if !ok || !v.Domain(j).Contains(value) {
				allowed := v.Domain(j).String()
				if v.Labels != nil {
					allowed = strings.Join(v.Labels, ", ")
				}
				return nil, fmt.Errorf("Sweep.From: %s is %s at process %d; it can be %s", v.Name, word, j, allowed)
			}
			c[j*len(s.Vars)+i] = value
		}
	}
	return c, s.CheckInvariant(c, "Sweep.From")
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

func (v Variable) parse(word string) (int64, bool) {
	for _, labels := range [][]string{v.Labels, {"false", "true"}} {
		if i := slices.Index(labels, word); i >= 0 {
			return int64(i), true
		}
	}
	value, err := strconv.ParseInt(word, 10, 64)
	return value, err == nil
}
