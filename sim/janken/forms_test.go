package janken

import (
	"strings"
	"testing"
)

// The game of the well is not the same when every win is read as a loss.
const well = ",rock,paper,scissors,well\nrock,0,-1,1,-1\npaper,1,0,-1,1\nscissors,-1,1,0,-1\nwell,1,-1,1,0\n"

// respell returns the well with other cells for a win, a loss and a draw.
func respell(win, loss, draw string) string {
	return strings.NewReplacer("-1", loss, "1", win, "0", draw).Replace(well)
}

// layouts writes a table of cells that hold no comma in each of the ways that cells are parted.
func layouts(table string) []string {
	lines := strings.Split(strings.TrimSpace(table), "\n")
	var markdown, aligned string
	for i, line := range lines {
		markdown += "| " + strings.ReplaceAll(line, ",", " | ") + " |\n"
		if i == 0 {
			markdown += strings.Repeat("|---", strings.Count(line, ",")+1) + "|\n"
		}
		for cell := range strings.SplitSeq(line, ",") {
			aligned += strings.Repeat(" ", 10-len([]rune(cell))) + cell
		}
		aligned += "\n"
	}
	return []string{table, "My game\n\n" + table, strings.ReplaceAll(table, ",", ";"), strings.ReplaceAll(table, ",", "\t"), markdown, aligned}
}

func TestFormsOfTheWell(t *testing.T) {
	var texts []string
	for _, table := range []string{
		well, respell("win", "lose", "draw"), respell("Win", "LOSS", "Tie"), respell("W", "L", "D"), respell("w", "l", "t"),
		respell("+", "-", "0"), respell("+", "−", "-"), respell("W", "L", ""), respell("1", "-1", ""), respell("+1", "-1", "—"),
		respell("1", "-1", "-"), respell("1", "-1", "x"), respell("1", "-1", "NA"), respell("○", "×", "△"), respell("2", "0", "1"),
		strings.NewReplacer("rock", "D", "paper", "L", "scissors", "T", "well", "W").Replace(respell("W", "L", "T")),
		respell("TRUE", "FALSE", "FALSE"), respell("yes", "no", ""),
		"hand,loses\nrock,paper\npaper,scissors\nscissors,rock\nwell,paper\nrock,well\nscissors,well\n",
		"hand,wins,loses\nrock,scissors,well\npaper,rock,scissors\nscissors,paper,well\nwell,rock,paper\n",
		"0,-1,1,-1\n1,0,-1,1\n-1,1,0,-1\n1,-1,1,0\n",
		"T,L,W,L\nW,T,L,W\nL,W,T,L\nW,L,W,T\n",
		"-,-1,1,-1\n1,-,-1,1\n-1,1,-,-1\n1,-1,1,-\n",
		"r,p,s,w\n0,-1,1,-1\n1,0,-1,1\n-1,1,0,-1\n1,-1,1,0\n",
		"0,1,2,3\n0,-1,1,-1\n1,0,-1,1\n-1,1,0,-1\n1,-1,1,0\n",
		"r,0,-1,1,-1\np,1,0,-1,1\ns,-1,1,0,-1\nw,1,-1,1,0\n",
		",V1,V2,V3,V4\n1,0,-1,1,-1\n2,1,0,-1,1\n3,-1,1,0,-1\n4,1,-1,1,0\n",
		"winner,loser\nrock,scissors\npaper,rock\npaper,well\nscissors,paper\nwell,rock\nwell,scissors\n",
		"Loser,Winner\nscissors,rock\nrock,paper\nwell,paper\npaper,scissors\nrock,well\nscissors,well\n",
		"rock,scissors\npaper,rock\npaper,well\nscissors,paper\nwell,rock\nwell,scissors\n",
		"hand,beats,beats\nrock,scissors,\npaper,rock,well\nscissors,paper,\nwell,rock,scissors\n",
		"hand,loses_to,\nrock,paper,well\npaper,scissors,\nscissors,rock,well\nwell,paper,\n",
		"rock,beats,scissors\npaper,beats,rock,well\nscissors,beats,paper\nwell,beats,rock,scissors\n",
	} {
		texts = append(texts, layouts(table)...)
	}
	texts = append(texts,
		respell(`"1,-1"`, `"-1,1"`, `"0,0"`), respell("(1,-1)", "(-1,1)", "(0,0)"), respell(`"(2, 0)"`, `"(0, 2)"`, `"(1, 1)"`),
		respell(`"2,0"`, `"0,2"`, `"1,1"`), respell("(1;-1)", "(-1;1)", ""),
		"(0, 0) (-1, 1) (1, -1) (-1, 1)\n(1, -1) (0, 0) (-1, 1) (1, -1)\n(-1, 1) (1, -1) (0, 0) (-1, 1)\n(1, -1) (-1, 1) (1, -1) (0, 0)\n",
		respell(`"1,0"`, `"0,0"`, `"0,5"`), // decimals
		"d,c,b,a,\nL,W,L,T,a\nW,L,T,W,b\nL,T,W,L,c\nT,W,L,W,d\n",
		"[[0, -1, 1, -1], [1, 0, -1, 1], [-1, 1, 0, -1], [1, -1, 1, 0]]",
		"[[ 0 -1  1 -1]\n [ 1  0 -1  1]\n [-1  1  0 -1]\n [ 1 -1  1  0]]\n",
		"hand,r,p,s,v\nr,tie,p,r,v\np,p,tie,s,p\ns,r,s,tie,v\nv,v,p,v,tie\n",
		"beats,beats,hand\nscissors,,rock\nrock,well,paper\npaper,,scissors\nrock,scissors,well\n",
		",-1,1,-1\n1,,-1,1\n-1,1,,-1\n1,-1,1,\n",
		"rock paper scissors well\nrock T L W L\npaper W T L W\nscissors L W T L\nwell W L W T\n",
		"rock beats scissors\npaper beats rock, well\nscissors beats paper\nwell beats rock and scissors\n",
		"Rock, paper, scissors and the well\n\n- Rock beats Scissors (crushes them).\n- Paper covers Rock; Paper covers Well.\n"+
			"- Scissors cuts Paper.\n- Well beats rock, and beats scissors.\n",
		"rock: scissors\npaper: rock, well\nscissors: paper\nwell: [rock, scissors]\n",
		"rock > scissors, paper > rock, well\nscissors loses to well and beats paper\nwell beats: rock scissors\n",
		",hand,beats\n0,rock,scissors\n1,paper,\"rock, well\"\n2,scissors,paper\n3,well,rock;scissors\n",
	)
	want := must(Parse("f", well)).Fingerprint()
	for _, text := range texts {
		if g, err := Parse("f", text); err != nil || g.Fingerprint() != want {
			t.Errorf("%s\nreads as %v, %v", text, g, err)
		}
	}
}

func TestListsTakeWeights(t *testing.T) {
	g := must(Parse("f", "hand,beats,weight\nrock,scissors,2\npaper,rock,1\nscissors,paper,1\n"))
	if g.Fingerprint() != must(Parse("f", weighted)).Fingerprint() {
		t.Errorf("got %v", g)
	}
}

func TestFormsThatAreRefused(t *testing.T) {
	const rps = "rock beats scissors\npaper beats rock\nscissors beats paper\n"
	for text, want := range map[string]string{
		respell("yes", "no", "same"):                           `f:2: column "rock": "same" is not an outcome`,
		respell("yes", "yes", "no"):                            `f:2: column "paper": "yes" is a win, so line 3 must have a loss`,
		respell("3/1", "1/3", "2/2"):                           `"2/2" may be a pair of payoffs or a fraction`,
		",a,b,Total\na,0,1,1\nb,0,0,0\nTotal,0,1,1\n":          `f:4: "Total" looks like a row of totals`,
		",a,b,c\na,T,L,W\nb,W,T,lsoe\nc,L,W,T\n":               `f:3: column "c": "lsoe" is not an outcome`,
		",a,b,c\na,T,L,W\nb,W,T,W\nc,L,W,T\n":                  `f:3: column "c": "W" is a win, so line 4 must have a loss`,
		",a,b,c\na,T,L,W\nb,W,T,L\n":                           `column "c" has no row`,
		",a,b,c\na,0,-,1\nb,1,0,-1\nc,-1,1,0\n":                `f:2: column "b": "-" is not a number`,
		",a,b,c\na,,0,1\nb,1,2,0\nc,0,1,3\n":                   `f:2: column "a": the cell is blank`,
		";a;b\na;0,0;1,0\nb;0,1;0,0\n":                         `f:2: column "b": "1,0" may be a pair of payoffs or one number; write (1,0) or 1.0`,
		",a,b\na,0,0,1,0\nb,0,1,0,0\n":                         "f:2: the row has 5 cells",
		",a,b\na,\"1,0\",\"0,1\"\nb,\"0,1\",\"1,0\"\n":         `f:2: column "a": "1,0" is a pair of payoffs`,
		",a,b\na,(0,0),(1,0)\nb,(0,2),(0,0)\n":                 "must have its reverse",
		",a,b\na,\"0,0\",\"2,1\"\nb,\"0,3\",\"0,0\"\n":         `f:2: column "b": "2,1" may be a pair`,
		"0,-1,1\n1,0,-1\n":                                     "f:1:",
		"0,1,2,3\n1,0,-1,1\n2,1,0,-1\n3,-1,1,0\n":              "scores or the hands' numbers",
		rps + "rock beats paper\n":                             `f:4: "rock" against "paper" is a win here, but not on line 2`,
		rps + "rock beats rock\n":                              "cannot beat itself",
		rps + "well beats rock, scisors\npaper beats well\n":   `f:4: "scisors" is named only here`,
		"well swallows rock\n" + rps + "paper beats well\n":    `f:1: "well swallows rock" is not of the form`,
		rps + "well swallows rock\n":                           `f:4: "well swallows rock" is not of the form`,
		"from,to\nrock,scissors\npaper,rock\nscissors,paper\n": `"from" is named only here`,
		"winner,loser,score\na,b,2\nb,c,1\nc,a,1\n":            `f:2: column "score": "2" has no known meaning`,
		"winner,loser\na,b\n,c\nb,c\n":                         `f:3: ",c" is a single cell`,
		"winner,loser\na,b\nb,c\nc a\n":                        `f:4: "c a" is a single cell`,
		"hand,beats,weakness\na,b,c\nb,c,a\nc,a,b\n":           `column "weakness"`,
	} {
		if g, err := Parse("f", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, %v; want %q", text, g, err, want)
		}
	}
}
