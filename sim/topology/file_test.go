package topology

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"example.org/settle/sim/input"
)

func TestFormsOfOneGraph(t *testing.T) {
	want, _ := New(4, [][2]int32{{0, 1}, {1, 2}, {2, 0}, {2, 3}})
	for text, names := range map[string]string{
		"0 1\n1 2\n2 0\n2 3\n1 0":                                                     "",
		"% note\r\n2\t3\r\n0\t1\r\n1 2\r\n2\t0 # last\r\n":                            "",
		"My graph\n\nSource;Target;Weight\n10;20;1,5\n20;30;2\n30;10;1\n30;100;1\n;;": "10|20|30|100",
		",source,target\n0,0,1\n1,1,2\n2,2,0\n3,2,3":                                  "",
		",0,1\n0,0,1\n1,1,2\n2,2,0\n3,2,3":                                            "",
		"\"from\" \"to\"\n\"1\" 0 1\n\"2\" 1 2\n\"3\" 2 0\n\"4\" 2 3":                 "",
		"left,right\n0.0,1\n1.0,2\n2.000e+00,0\n2,3":                                  "",
		"0 1 {}\n1 2 {'weight': 2, 'a': 1}\n2 0 {}\n2 3 {}":                           "",
		"0 1 0.5\n1 2 2\n2 0 1\n2 3 1":                                                "",
		"```\n0,1\n１,2\n2,0\n2,3\n```":                                                "",
		"(0, 1)\n(1, 2)\n(2, 0)\n(2, 3)":                                              "",
		"|u|v|\n|-|-|\n|0|1|\n|1|2|\n|2|0|\n|2|3|":                                    "",
		"z -- y\ny--x\nx - z\nx -- w;":                                                "z|y|x|w",
		"u-v\nv-c\nc-u\nc-d":                                                          "u|v|c|d",
		"u v\nv c\nc u\nc d":                                                          "u|v|c|d",
		"New York,\"Rome, NY\"\n\"Rome, NY\",c\nc,New York\nc,d":                      "New York|Rome, NY|c|d",
		"/* x */ strict graph G {\nnode [shape=box]; a -- \"b\" -- c:n [w=1]\nsubgraph s {c} -- {\"a\" d} } // end": "a|b|c|d",
		"graph{3--2--1--0--2}": "",
		"Cx\n":                 "",
		">>graph6<<Cx":         "",
	} {
		graphs, err := Parse("g.txt", text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if g := graphs[0]; g.Digest() != want.Digest() || strings.Join(g.Names(), "|") != names {
			t.Errorf("%q: %v, names %q", text, g.adjacent, g.Names())
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing\n":                       "g: the file is empty",
		"source,target":                     "g:1: the file has no edges",
		"0 1\n1 1":                          `g:2: the edge joins "1" to itself`,
		"a -> b":                            "g:1: the edge has a direction",
		"0 1 2\n1 2 3":                      "g:1: the line has 3 cells",
		"0 1 1\n1 0 1\n1 1 0":               "g:1: the table looks like an adjacency matrix",
		",a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0": "adjacency matrix",
		"4 3\n0 1\n1 2\n2 3":                `g:1: "4 3" could be a count`,
		"4\n0 1\n1 2\n2 3":                  `g:1: "4" could be a count`,
		"Person,Friend\na,b\nb,c":           "g:1: \"Person Friend\" is joined to nothing",
		"from,to\n1,2,1\n2,3,5\n3,4,2":      "g:2: the line has 3 cells",
		"0,1\n#DIV/0!,2":                    "g:2:",
		"from,to\n0,\n1,":                   "g:2: the file has no edges",
		"from,to,weight\n0,1,0":             "g:2: the weight is 0",
		"Source,Target,Type\n0,1,Directed":  "g:2: the edge's type is directed",
		"0,1\n1,2\n2,NaN":                   "g:3:",
		"0,1\n1,\"2":                        "g:2: a quote",
		"\ndigraph { a -> b }":              "g:2: a digraph",
		"graph {\na -> b }":                 "g:2: malformed DOT",
		"graph {\na -- b\nb -- ;\n}":        "g:3: malformed DOT",
		"graph {\na -- b\nb -- \"b\"\n}":    "g:3: the edge joins",
		"graph {}":                          "from 1 to",
		"Cx\nCxx":                           "g:2: \"Cxx\" is not graph6",
		":Fa@x^":                            "sparse6",
		"&DI?AO?":                           "digraph6",
	} {
		_, err := Parse("g", text)
		if _, ok := errors.AsType[*input.Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
}

func TestGraph6HoldsMany(t *testing.T) {
	graphs, err := Parse("g.g6", "IheA@GUAo\nA?\n")
	if err != nil || len(graphs) != 2 || graphs[0].Edges() != 15 || graphs[0].Diameter() != 2 || graphs[1].Connected() {
		t.Error(graphs, err)
	}
}

func TestWrittenGraphsReadBack(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	graphs, _ := Parse("g", "\"a \"\"b\"\"\",node\nnode,é")
	graphs = append(graphs, assemble(1, nil), Ring(70))
	for range 300 {
		graphs = append(graphs, drawGnp(r, Shape{N: 3 + r.IntN(8), Degree: 0.1 + 1.9*r.Float64()}))
	}
	for _, g := range graphs {
		for _, format := range []Format{EdgeList, DOT, Graph6} {
			var text strings.Builder
			if err := g.Write(&text, format); err != nil {
				t.Fatal(err)
			}
			back, err := Parse("g", text.String())
			if err != nil || back[0].Digest() != g.Digest() ||
				format == DOT && strings.Join(back[0].Names(), "|") != strings.Join(g.Names(), "|") {
				t.Fatalf("%q: %v", text.String(), err)
			}
		}
	}
}
