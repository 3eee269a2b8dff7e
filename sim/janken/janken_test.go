package janken

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestFirstRowsOfThePaper(t *testing.T) {
	for hands, want := range map[int][]int64{3: {2, 1, 4}, 4: {2, 1, 2, 4}, 5: {4, 2, 1, 16, 8}} {
		if got := must(Janken(hands)).Scores[0]; !slices.Equal(got, want) {
			t.Errorf("%d hands: %v, want %v", hands, got, want)
		}
	}
}

func TestOneHandWinsAmongAPrimeNumber(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, hands := range []int{3, 5, 13, 31, 61} {
		g := must(Janken(hands))
		if !g.DrawsIfAllShow() {
			t.Errorf("%d hands: no draw when all show", hands)
		}
		for range 500 {
			if shown := r.Perm(hands)[:1+r.IntN(hands-1)]; len(g.Round(shown)) != 1 {
				t.Fatalf("%d hands: %v gives %v", hands, shown, g.Round(shown))
			}
		}
	}
}

func TestParametersOutOfRange(t *testing.T) {
	for _, hands := range []int{-3, 2, 18, 67} {
		if _, err := Janken(hands); err == nil {
			t.Errorf("%d hands are allowed", hands)
		}
	}
	for p, never := range map[int64]bool{0: true, 2: true, 3: false, -1: false} {
		if _, err := Coin(big.NewRat(p, 2)); err == nil || errors.Is(err, ErrNeverEnds) != never {
			t.Errorf("p = %d/2 gives %v", p, err)
		}
	}
}

func TestRoundAndThrow(t *testing.T) {
	if stay := must(Janken(3)).Round([]int{0, 1, 0, 1}); !slices.Equal(stay, []int{1, 3}) {
		t.Errorf("paper does not beat rock: %v stay", stay)
	}
	coin, r, heads := must(Coin(big.NewRat(3, 10))), rand.New(rand.NewPCG(1, 1)), 0.0
	if stay := coin.Round([]int{1, 0}); !slices.Equal(stay, []int{1}) {
		t.Errorf("heads does not beat tails: %v stay", stay)
	}
	const throws = 10_000
	for range throws {
		heads += float64(1 - coin.Thrower(r)())
	}
	if math.Abs(heads-0.3*throws) > 4*math.Sqrt(0.21*throws) {
		t.Errorf("%v heads in %d throws", heads, throws)
	}
}

const weighted = ",rock,paper,scissors,weight\nrock,0,-1,1,2\npaper,1,0,-1,1\nscissors,-1,1,0,1\n"

func TestFormsOfOneTable(t *testing.T) {
	const want = "[rock paper scissors] [[1 0 2] [2 1 0] [0 2 1]] [1/2 1/4 1/4]"
	for _, text := range []string{
		weighted,
		"paper,rock,notes,hand,scissors,weight\n-1,0,heavy,rock,1,2\n0,1,,paper,-1,1\n1,-1,sharp,scissors,0,1\n",
		"My game;;\r\n\r\nhand;Scissors;Weight;rock;paper\r\nrock;0,75;50%;0,5;0,25\r\n;;\r\npaper;0,25;25%;0,75;0,5\r\nscissors;0,5;25%;0,25;0,75\r\n",
		"\trock\tpaper\tscissors\nrock\t0\t−1e3\t1e3\npaper\t1e3\t0\t−1e3\nscissors\t−1e3\t1e3\t0\nweights\t1/3\t1/6\t1/6\n",
		",rock,paper,scissors,well,weight\nrock,0,-1,1,-9,2\npaper,1,0,-1,1,1\nwell,1,-1,1,0,0\nscissors,-1,1,0,-1,1\n",
		"rock,paper,scissors,weight\nrock,0,-1,1,2\npaper,1,0,-1,1\nscissors,-1,1,0,1\n", // as R writes it
	} {
		if g, err := Parse("f", text); err != nil || fmt.Sprint(g.Hands, g.Scores, g.Chances) != want {
			t.Errorf("%q reads as %v, %v", text, g, err)
		}
	}
}

func TestHandsNamedByNumbers(t *testing.T) {
	g, err := Parse("f", "Title\n,1,2\n1,0,1\n2,-1,0\n")
	if err != nil || !slices.Equal(g.Hands, []string{"1", "2"}) || !slices.Equal(g.Round([]int{0, 1}), []int{0}) {
		t.Errorf("got %v, %v", g, err)
	}
}

func TestScoresAreSummedExactly(t *testing.T) {
	g := must(Parse("f", ",a,b,c\na,0,0.1,0.2\nb,0,0,0.3\nc,0,0,0\n"))
	if winners := g.Round([]int{0, 1, 2}); !slices.Equal(winners, []int{0, 1}) {
		t.Errorf("0.1 + 0.2 does not tie with 0.3: %v win", winners)
	}
}

func TestWordsToTheRightNeedNoHeading(t *testing.T) {
	want := must(Parse("f", ",a,b,c\na,0,-1,1\nb,1,0,1\nc,-1,-1,0\n")).Fingerprint()
	for _, text := range []string{
		"c,b,a,\n1,-1,0,a\n1,0,1,b\n0,-1,-1,c\n",
		",a,b,c,\na,0,-1,1,weak\nb,1,0,1,strong\nc,-1,-1,0,weakest\n",
		",a,b,c\na,0,-1,1\nb,1,0,1,strong\nc,-1,-1,0\n",
	} {
		if g, err := Parse("f", text); err != nil || g.Fingerprint() != want {
			t.Errorf("%q gives %v, %v", text, g, err)
		}
	}
}

func TestFingerprint(t *testing.T) {
	of := func(old, changed string) string {
		return must(Parse("f", strings.ReplaceAll(weighted, old, changed))).Fingerprint()
	}
	if same := of("rock", "rock"); of("rock", "グー") != same || of(",2\n", ",3\n") == same || of("rock,0,-1", "rock,0,-2") == same {
		t.Error("the fingerprint must follow the scores and weights, and not the names")
	}
}

func TestTableMistakes(t *testing.T) {
	for text, want := range map[string]string{
		",a,b\na,0,0\nb,0,0\n":                                        "never ends",
		",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n":                         "between two players is a draw",
		",a,b,weight\na,0,1,1\nb,-1,0,0\n":                            `all players throw "a"`,
		",a,b,weight\na,0,1,0\nb,-1,0,0\n":                            "no hand has a weight",
		",a,b,weight\na,0,1,1\nb,-1,0,-2\n":                           `f:3: the weight of "b" is -2`,
		",rock,paper\nrock,0,1\npapr,-1,0\n":                          `f:3: a row must begin with the name of a hand, and "papr" heads no column; did you mean "paper"?`,
		",a,b,c\na,0,1,1\nb,-1,0,1\n":                                 `f:1: column "c" has no row`,
		",a,b\na,0,1,5*\nb,-1,0\n":                                    "f:2: the row has 4 cells",
		",a,a\na,0,1\na,-1,0\n":                                       "two columns",
		",a,b\na,0,1\na,-1,0\n":                                       "two rows",
		",a,b\na,0,\nb,-1,0\n":                                        `f:2: column "b": the cell is empty`,
		",a,b\na,0,NaN\nb,-1,0\n":                                     "not a number",
		",a,b\na,0,1e30\nb,1e-30,0\n":                                 "round them",
		strings.Repeat(",h", 102) + "\nh" + strings.Repeat(",1", 102): "limit of 101",
	} {
		if _, err := Parse("f", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v; want %q", text, err, want)
		}
	}
}

func TestExamples(t *testing.T) {
	for file, want := range map[string][3]string{ // two hands, and the winner
		"lizard-spock": {"Spock", "lizard", "lizard"}, "well": {"rock", "well", "well"}, "weighted": {"paper", "rock", "paper"},
	} {
		g := must(Parse(file, string(must(os.ReadFile("../../examples/"+file+".csv")))))
		hand := func(i int) Hand { return Hand(slices.Index(g.Hands, want[i])) }
		if !slices.Equal(g.AppendWinners(nil, []Hand{hand(0), hand(1)}), []Hand{hand(2)}) {
			t.Errorf("%s: %s does not win", file, want[2])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(weighted)
	f.Add("a beats b, c; b > c")
	f.Add("hand,beats,weight\na,b,1\nb,,2")
	f.Add("   a  b\na     W\nb  L")
	f.Add("|(0,0)|1,0|\n|0,1|-|")
	f.Add("x;a;b\na;0;0,5\nb;1/3;0\nweight;1;2")
	f.Fuzz(func(t *testing.T, text string) {
		g, err := Parse("f", text)
		if err != nil {
			return
		}
		total := new(big.Rat)
		for i, chance := range g.Chances {
			if total.Add(total, chance); chance.Sign() <= 0 || len(g.Scores[i]) != len(g.Hands) || slices.Min(g.Scores[i]) < 0 {
				t.Errorf("hand %d of %v", i, g)
			}
		}
		if total.RatString() != "1" {
			t.Errorf("the chances sum to %v", total)
		}
	})
}
