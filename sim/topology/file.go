package topology

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.org/settle/sim/input"
)

// Format is a kind of graph file.
type Format int

// The formats that are read and written.
const (
	EdgeList Format = iota
	DOT
	Graph6
)

// Parse reads the graphs of a file, whose name gives its extension and goes into messages.
// Only a graph6 file holds more than one. Every error is an *input.Error.
func Parse(file, text string) ([]*Graph, error) {
	lines := input.Lines(text)
	first := slices.IndexFunc(lines, func(line string) bool { return !isBlank(line) })
	if first < 0 {
		return nil, input.Errorf(file, 0, "the file is empty, or holds only comments")
	}
	extension := strings.ToLower(filepath.Ext(file))
	read := parseEdgeList
	switch {
	case extension == ".dot" || extension == ".gv" || dotStart().MatchString(strings.ReplaceAll(text, "\r", "\n")):
		read = parseDOT
	case slices.Contains([]string{".g6", ".graph6", ".s6", ".d6"}, extension) || looksLikeGraph6(lines[first:]):
		return parseGraph6(file, lines)
	}
	if name := foreignFormat(lines, first); name != "" {
		return nil, input.Errorf(file, first+1, "the file looks like %s; save it as an edge list, DOT or graph6", name)
	}
	g, err := read(file, lines)
	if err != nil {
		return nil, err
	}
	return []*Graph{g}, nil
}

// isBlank reports whether a line is empty or a comment.
func isBlank(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#' || line[0] == '%' || strings.HasPrefix(line, "//")
}

// foreignFormat names a well-known format that is not read, or returns "".
func foreignFormat(lines []string, first int) string {
	for _, format := range [][2]string{
		{"%%matrixmarket", "Matrix Market"}, {"<?xml", "XML"}, {"<graphml", "GraphML"}, {"graph [", "GML"},
		{"*vertices", "Pajek"}, {"p edge ", "DIMACS"}, {"{", "JSON"},
	} {
		for _, line := range []string{lines[0], lines[first]} {
			if strings.HasPrefix(strings.ToLower(line), format[0]) {
				return format[1]
			}
		}
	}
	return ""
}

// Write writes the graph so that Parse reads the same edges back. Only DOT keeps the names of the processes.
func (g *Graph) Write(w io.Writer, format Format) error {
	out := bufio.NewWriter(w)
	switch format {
	case EdgeList:
		g.writeEdgeList(out)
	case DOT:
		g.writeDOT(out)
	case Graph6:
		if err := g.writeGraph6(out); err != nil {
			return err
		}
	default:
		return fmt.Errorf("unknown graph format %d", format)
	}
	return out.Flush()
}

// namedGraph gathers a file's processes, in order of first appearance, and its edges.
type namedGraph struct {
	numbers map[string]int32
	names   []string
	edges   [][2]int32
}

func (b *namedGraph) process(name string) (int32, error) {
	j, known := b.numbers[name]
	if !known {
		if len(b.names) == MaxProcesses {
			return 0, fmt.Errorf("the graph has more than the limit of %d processes", MaxProcesses)
		}
		j = int32(len(b.names))
		b.numbers[name], b.names = j, append(b.names, strings.Clone(name))
	}
	return j, nil
}

func (b *namedGraph) join(j, k int32) error {
	if j == k {
		return loopError(b.names[j])
	}
	if len(b.edges) == 2*MaxEdges { // each may be listed both ways
		return errTooManyEdges
	}
	b.edges = append(b.edges, [2]int32{j, k})
	return nil
}

// graph numbers the processes. Names that are all whole numbers go in their order.
func (b *namedGraph) graph(file string) (*Graph, error) {
	if !slices.ContainsFunc(b.names, func(name string) bool { return !isWhole(name) }) {
		slices.SortStableFunc(b.names, func(x, y string) int {
			u, _ := whole(x)
			v, _ := whole(y)
			return cmp.Compare(u, v)
		})
		renumbered, plain := make([]int32, len(b.names)), true
		for j, name := range b.names {
			renumbered[b.numbers[name]], plain = int32(j), plain && name == strconv.Itoa(j)
		}
		for i, e := range b.edges {
			b.edges[i] = [2]int32{renumbered[e[0]], renumbered[e[1]]}
		}
		if plain {
			b.names = nil
		}
	}
	g, err := Named(len(b.numbers), b.edges, b.names)
	if err != nil {
		return nil, input.Errorf(file, 0, "%w", err)
	}
	return g, nil
}

// number reads a number in decimal notation.
func number(text string) (float64, bool) {
	if strings.ContainsFunc(text, func(c rune) bool { return (c < '0' || c > '9') && !strings.ContainsRune("+-.eE", c) }) {
		return 0, false
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil
}

// whole reads a whole number, which a script may have written as 1.0 or 1.000e+00.
func whole(text string) (int64, bool) {
	x, ok := number(text)
	if ok && math.Abs(x) >= 1<<53 {
		k, err := strconv.ParseInt(text, 10, 64)
		return k, err == nil
	}
	return int64(x), ok && x == math.Floor(x)
}

func isWhole(text string) bool {
	_, ok := whole(text)
	return ok
}

func isNumber(text string) bool {
	_, ok := number(text)
	return ok
}
