package topology

import (
	"bufio"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"example.org/settle/sim/input"
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	dotStart = lazyPattern(
		`^(?i)(?:\s|(?://|#).*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*(?:strict\s+)?(?:di)?graph(?:\s*"[^"]*"|\s+[^\s{]+)?\s*\{`)
	dotMistake = lazyPattern(`(?s)^(\d+):\d+: error: (.*)`)
)

// parseDOT walks gonum's syntax tree. Its decoder would take a and "a" for two nodes.
func parseDOT(file string, lines []string) (*Graph, error) {
	// The tree has no positions, so the line of a mistake is found by its text.
	lineOf := func(pattern string) int {
		return 1 + slices.IndexFunc(lines, regexp.MustCompile(`^[^#/]*`+pattern).MatchString)
	}
	tree, err := dot.ParseString(strings.Join(lines, "\n") + "\n")
	if err != nil {
		if m := dotMistake().FindStringSubmatch(err.Error()); m != nil {
			line, _ := strconv.Atoi(m[1])
			return nil, input.Errorf(file, min(line, len(lines)), "malformed DOT: %.200s", m[2])
		}
		return nil, input.Errorf(file, lineOf("->"), "malformed DOT: %.200s", err.Error())
	}
	if len(tree.Graphs) > 1 {
		return nil, input.Errorf(file, 0, "the file holds %d graphs; a DOT file must hold one", len(tree.Graphs))
	}
	if tree.Graphs[0].Directed {
		return nil, input.Errorf(file, lineOf("(?i)digraph"),
			"a digraph is directed, and a graph must be undirected; write graph for digraph, and -- for ->")
	}
	d := dotReader{namedGraph: namedGraph{numbers: map[string]int32{}}, subgraphs: map[string][]int32{}}
	if d.statements(tree.Graphs[0].Stmts); d.err != nil {
		line := 0
		if name := `"?` + regexp.QuoteMeta(strings.ToValidUTF8(d.looped, "")) + `"?`; d.looped != "" {
			line = lineOf(`(?:^|\W)` + name + `\s*--\s*` + name + `(?:$|\W)`)
		}
		return nil, input.Errorf(file, line, "%w", d.err)
	}
	return d.graph(file)
}

// dotReader gathers nodes and edges, and stops at its first error.
type dotReader struct {
	namedGraph
	subgraphs map[string][]int32 // the nodes of those that have names
	err       error
	looped    string // the node at fault, if the error is a loop
}

// statements returns the nodes that the statements mention.
func (d *dotReader) statements(statements []ast.Stmt) (nodes []int32) {
	for _, statement := range statements {
		switch s := statement.(type) {
		case *ast.NodeStmt:
			nodes = append(nodes, d.vertex(s.Node)...)
		case *ast.Subgraph:
			nodes = append(nodes, d.vertex(s)...)
		case *ast.EdgeStmt:
			from := d.vertex(s.From)
			nodes = append(nodes, from...)
			for e := s.To; e != nil; e = e.To {
				to := d.vertex(e.Vertex)
				d.joinAll(from, to)
				nodes, from = append(nodes, to...), to
			}
		}
	}
	return nodes
}

func (d *dotReader) joinAll(from, to []int32) {
	for _, j := range from {
		for _, k := range to {
			if d.err != nil {
				return
			}
			if d.err = d.join(j, k); j == k {
				d.looped = d.names[j]
			}
		}
	}
}

// vertex returns the nodes that one end of an edge stands for.
func (d *dotReader) vertex(v ast.Vertex) (nodes []int32) {
	if d.err != nil {
		return nil
	}
	switch v := v.(type) {
	case *ast.Node:
		nodes = make([]int32, 1)
		nodes[0], d.err = d.process(dotName(v.ID))
	case *ast.Subgraph:
		nodes = append(d.statements(v.Stmts), d.subgraphs[dotName(v.ID)]...)
		slices.Sort(nodes)
		if nodes = slices.Compact(nodes); v.ID != "" {
			d.subgraphs[dotName(v.ID)] = nodes
		}
	}
	return nodes
}

var dotEscapes = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "\\\n", "")

// dotName is an identifier without its quotes or angle brackets.
func dotName(id string) string {
	switch {
	case strings.HasPrefix(id, `"`):
		return dotEscapes.Replace(id[1 : len(id)-1])
	case strings.HasPrefix(id, "<"):
		return id[1 : len(id)-1]
	}
	return id
}

// writeDOT lists the nodes first, which fixes their order.
func (g *Graph) writeDOT(out *bufio.Writer) {
	// DOT cannot quote every name that has a backslash.
	named := g.names != nil && !slices.ContainsFunc(g.names, func(name string) bool { return strings.Contains(name, `\`) })
	ids := make([]string, g.N())
	fmt.Fprintln(out, "graph {")
	for j := range ids {
		if ids[j] = strconv.Itoa(j); named {
			ids[j] = `"` + strings.ReplaceAll(g.names[j], `"`, `\"`) + `"`
		}
		fmt.Fprintf(out, "  %s;\n", ids[j])
	}
	for j, k := range g.allEdges() {
		fmt.Fprintf(out, "  %s -- %s;\n", ids[j], ids[k])
	}
	fmt.Fprintln(out, "}")
}
