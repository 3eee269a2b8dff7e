package topology

import (
	"bufio"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/encoding/graph6"

	"example.org/settle/sim/input"
)

// A graph6 line holds n and then a bit for each pair (0,1), (0,2), (1,2), (0,3) ..., six bits to a character.
// gonum checks a line, but scans all of it again for each pair that it is asked about, so the bits are read here.
const (
	graph6Zero      = '?'
	maxGraph6Writes = 20_000 // processes, which take 33 MB
)

func outsideGraph6(c rune) bool { return c < graph6Zero || c > '~' }

// looksLikeGraph6 reports whether lines, of which the first is not blank, are graph6 or one of its relatives.
func looksLikeGraph6(lines []string) bool {
	first := strings.TrimSpace(lines[0])
	return strings.HasPrefix(first, ">>") || !slices.ContainsFunc(lines, func(line string) bool {
		return !isBlank(line) && strings.ContainsFunc(strings.TrimLeft(strings.TrimSpace(line), ":;&"), outsideGraph6)
	}) && (graph6.IsValid(graph6.Graph(first)) || strings.ContainsAny(first, ":&"))
}

func parseGraph6(file string, lines []string) ([]*Graph, error) {
	var graphs []*Graph
	for i, line := range lines {
		if line = strings.TrimPrefix(strings.TrimSpace(line), ">>graph6<<"); isBlank(line) {
			continue
		}
		g, err := ParseGraph6(line)
		if err != nil {
			return nil, input.Errorf(file, i+1, "%w", err)
		}
		g.line, graphs = i+1, append(graphs, g)
	}
	if graphs == nil {
		return nil, input.Errorf(file, 0, "the file holds no graph")
	}
	return graphs, nil
}

// ParseGraph6 reads one line of graph6.
func ParseGraph6(line string) (*Graph, error) {
	switch {
	case line == "":
		return nil, errors.New("the line is empty")
	case line[0] == ':' || line[0] == ';' || strings.HasPrefix(line, ">>sparse6<<"):
		return nil, errors.New("the line is sparse6, which is not read; nauty's copyg -g turns it into graph6")
	case line[0] == '&' || strings.HasPrefix(line, ">>digraph6<<"):
		return nil, errors.New("the line is digraph6, and a graph must be undirected")
	case strings.ContainsFunc(line, outsideGraph6):
		return nil, fmt.Errorf("%.40q is not graph6, which has only the characters from ? to ~", line)
	case !graph6.IsValid(graph6.Graph(line)):
		return nil, fmt.Errorf("%.40q is not graph6: its length does not fit the number of processes that it gives", line)
	}
	n := graph6.Graph(line).Nodes().Len()
	var edges [][2]int32
	j, rowStart := 1, 0
	for i, c := range []byte(line[len(line)-(n*(n-1)/2+5)/6:]) {
		for c -= graph6Zero; c != 0; {
			top := bits.Len8(c) - 1
			c ^= 1 << top
			pair := 6*i + 5 - top
			for ; pair >= rowStart+j; j++ {
				rowStart += j
			}
			if j >= n {
				return nil, fmt.Errorf("%.40q is not graph6: it has bits set past its last pair of processes", line)
			}
			if edges = append(edges, edge(pair-rowStart, j)); len(edges) > MaxEdges {
				return nil, errTooManyEdges
			}
		}
	}
	return New(n, edges)
}

func (g *Graph) writeGraph6(out *bufio.Writer) error {
	n := g.N()
	if n > maxGraph6Writes {
		return fmt.Errorf("graph6 takes a bit for each pair, so it is written for up to %d processes, not %d; "+
			"write an edge list or DOT", maxGraph6Writes, n)
	}
	line := []byte{byte(n)}
	if n > 62 {
		line = []byte{63, byte(n >> 12), byte(n >> 6 & 63), byte(n & 63)}
	}
	head := len(line)
	line = append(line, make([]byte, (n*(n-1)/2+5)/6)...)
	for k, j := range g.allEdges() {
		pair := j*(j-1)/2 + k
		line[head+pair/6] |= 32 >> (pair % 6)
	}
	for i := range line {
		line[i] += graph6Zero
	}
	_, err := out.Write(append(line, '\n'))
	return err
}
