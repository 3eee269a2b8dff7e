package network

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Domain returns the values that v can take at process j.
func (v Variable) Domain(j int) Domain {
	if v.DomainOf == nil {
		return v.Domains[0]
	}
	return v.Domains[v.DomainOf[j]]
}

// Bounds returns the smallest span that holds v's values at every process.
func (v Variable) Bounds() Span {
	bounds := v.Domains[0].Bounds()
	for _, d := range v.Domains[1:] {
		bounds = bounds.Hull(d.Bounds())
	}
	return bounds
}

// Format writes a value of v as in a configuration: by its name, if it has one.
func (v Variable) Format(value int64) string {
	if 0 <= value && value < int64(len(v.Labels)) {
		return v.Labels[value]
	}
	return strconv.FormatInt(value, 10)
}

// Size is the number of integers in s.
func (s Span) Size() int64 { return s.Hi - s.Lo + 1 }

// Contains reports whether x is in s.
func (s Span) Contains(x int64) bool { return s.Lo <= x && x <= s.Hi }

// Hull returns the smallest span that holds both.
func (s Span) Hull(t Span) Span { return Span{min(s.Lo, t.Lo), max(s.Hi, t.Hi)} }

func (s Span) String() string {
	if s.Lo == s.Hi {
		return strconv.FormatInt(s.Lo, 10)
	}
	return fmt.Sprintf("%d..%d", s.Lo, s.Hi)
}

// Union returns the integers in any of the spans, which may be empty or overlap.
func Union(spans []Span) Domain {
	var d Domain
	for _, s := range slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return cmp.Compare(a.Lo, b.Lo) }) {
		switch last := len(d) - 1; {
		case s.Lo > s.Hi:
		case last >= 0 && s.Lo <= d[last].Hi+1:
			d[last].Hi = max(d[last].Hi, s.Hi)
		default:
			d = append(d, s)
		}
	}
	return d
}

// Size is the number of values in d.
func (d Domain) Size() int64 {
	var size int64
	for _, s := range d {
		size += s.Size()
	}
	return size
}

// Bounds returns the span from d's lowest value to its highest.
func (d Domain) Bounds() Span { return Span{d[0].Lo, d[len(d)-1].Hi} }

// Contains reports whether x is in d.
func (d Domain) Contains(x int64) bool { return d.Index(x) >= 0 }

// At returns the i-th lowest value of d, for i in 0..Size()-1.
func (d Domain) At(i int64) int64 {
	for _, s := range d {
		if i < s.Size() {
			return s.Lo + i
		}
		i -= s.Size()
	}
	panic("network: index past the end of a domain")
}

// Index is the inverse of At. It returns -1 if x is not in d.
func (d Domain) Index(x int64) int64 {
	var below int64
	for _, s := range d {
		if s.Contains(x) {
			return below + x - s.Lo
		}
		below += s.Size()
	}
	return -1
}

// String spells d as a rule file does: "0, 2..5".
func (d Domain) String() string {
	parts := make([]string, len(d))
	for i, s := range d {
		parts[i] = s.String()
	}
	return strings.Join(parts, ", ")
}

// Intersect returns the integers in both spans. Its Lo is above its Hi if there are none.
func (s Span) Intersect(t Span) Span { return Span{max(s.Lo, t.Lo), min(s.Hi, t.Hi)} }

// Missing returns the values of a span that are not in d.
func (d Domain) Missing(span Span) Domain {
	var gaps []Span
	from := span.Lo
	for _, part := range d {
		gaps, from = append(gaps, Span{from, part.Lo - 1}.Intersect(span)), part.Hi+1
	}
	return Union(append(gaps, Span{from, span.Hi}.Intersect(span)))
}
