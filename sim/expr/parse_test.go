package expr

import (
	"strings"
	"testing"
)

func TestParseReadsAsPapersDo(t *testing.T) {
	for text, want := range map[string]string{
		"not x == y and z":            "(not (x == y)) and z",
		"!a || b && !(c = d)":         "(not a) or (b and (not (c == d)))",
		"a == b == c":                 "a == b == c",
		"(a == b) == c":               "(a == b) == c",
		"1 <= k < n ≠ 4":              "1 <= k < n != 4",
		"(x + 1) mod n":               "(x + 1) % n",
		"-2^n":                        "- (2 ^ n)",
		"2**3^2":                      "2 ^ (3 ^ 2)",
		"n!*2 + (n-1)!":               "(factorial(n) * 2) + factorial(n - 1)",
		"n != 3":                      "n != 3",
		"x not in {0, 2..n-2}":        "not (x in {0, 2..(n - 2)})",
		"left.left.l[i] + right.f(i)": "left.left.l[i] + right.f(i)",
		"if a then not b else c + 1":  "a ? (not b) : (c + 1)",
		"a ? b : c ? .5 : 1e3":        "a ? b : (c ? 0.5 : 1000)",
		"count(i in 1..k, not x)":     "count(i in (1..k), not x)",
		"[3, 1, 2][j]":                "({3, 1, 2})[j]",
		"4·n²/27 − グー":                "((4 * (n ^ 2)) / 27) - グー",
		"x != left.x in 0..n":         "x != left.x in (0..n)",
		"0 < x not in {1, 2}":         "0 < x not in {1, 2}",
		"(x != y) in 0..n":            "(x != y) in (0..n)",
		"x in 0..2 == y":              "(x in (0..2)) == y",
		"a + not b == c or d":         "(a + (not (b == c))) or d",
		"2^-n*3 - +1_000":             "((2 ^ (- n)) * 3) - 1000",
		"n!==6 or 1...5":              "(factorial(n) == 6) or (1..0.5)",
		"1..e-n":                      "1..(e - n)",
		"2n + 2(x+1)(x-1)":            "(2 * n) + ((2 * (x + 1)) * (x - 1))",
		"n(n-1)^2 + f(n)^2":           "(n * ((n - 1) ^ 2)) + (f(n) ^ 2)",
		"count(x) + first(i)":         "count(x) + first(i)",
		"any(q in near, q.x == x)":    "any(q in near, q.x == x)",
		"first(q in near, q.free).x":  "(first(q in near, q.free)).x",
		"l[1].parent.l[i].g(a)[2]":    "(((l[1]).parent.l[i]).g(a))[2]",
		"nil + let + matches":         "(nil + let) + matches",
		"123456789012345678901234.10": "123456789012345678901234.1",
	} {
		if tree, err := Parse(text, "n", "count", "first"); err != nil || tree.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", text, tree, err, want)
		}
	}
}

func TestParseNamesTheMistake(t *testing.T) {
	for text, want := range map[string]string{
		"":                  "empty",
		"n // 2":            "floor(a / b)",
		"{0 n-1}":           `missing before "n" (column 4)`,
		"x == 1\n  y == 2":  `missing before "y" (column 3 of its line 2)`,
		"(x == 1) (y == 2)": `missing before "("`,
		"a !b":              `missing before "b"`,
		"é − 1/2n":          "write a / (b*c) or (a / b)*c (column 8)",
		"0x10":              "a number is written", "x == 0.x": "a number is written", "2_n": "a number is written",
		"a in S == b in T":                "a second in needs brackets",
		"a < b in S == c":                 "must end at its set",
		"x.":                              "ends too soon",
		strings.Repeat("not ", 300) + "x": "limit of 200",
		"a b":                             `missing before "b"`,
		"x + 1 mod n":                     "needs brackets",
		"x mod n - 1":                     "needs brackets",
		"(a + b":                          `")" is missing`,
		"a + b]":                          `unexpected "]"`,
		"a +":                             "ends too soon",
		"a + * b":                         `unexpected "*"`,
		"a & b":                           `unexpected "&"`,
		"s == 'idle'":                     "names go without",
		"1 + if a then b else c":          "put brackets",
		"a ? : b":                         "value is missing",
		"n!!":                             "double factorial",
		`\mathbb{E}`:                      `\mathbb has no meaning`,
		"(1, 2)":                          "a set is written",
		"1e999999999":                     "limit",
		strings.Repeat("(", 300) + "1" + strings.Repeat(")", 300):     "limit of 200",
		strings.Repeat("- ", 6000) + "1+" + strings.Repeat("1", 9000): "limit of 20000",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.40q) gives %v; want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"not left.l[i] == 1 < 2", "if a then {1..2} else [1][j]", "-n!^2 mod 3", "0 < x not in 1..k", `2n²\frac{f(x).y}{√n}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tree, err := Parse(text)
		if err != nil || len(text) > 90 { // a longer one may be spelt past the limit of nesting
			return
		}
		if again, err := Parse(tree.String()); err != nil || again.String() != tree.String() {
			t.Errorf("%q is spelt %q, which reads as %v, %v", text, tree, again, err)
		}
	})
}
