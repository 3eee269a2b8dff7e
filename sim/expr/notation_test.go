package expr

import (
	"strings"
	"testing"
)

var notationParameters = []string{"n", "k", "p", "C"}

func TestNotationOfPapers(t *testing.T) {
	for _, c := range [][2]string{ // as it is written, and in plain form
		{"n(n-1)/2", "n*(n-1)/2"},
		{"n (n-1)^2 k!", "n * (n-1)^2 * k!"},
		{"-2n + (n-1)(n+1)", "-2*n + (n-1)*(n+1)"},
		{"4n^{2}/27", "4*n^2/27"},
		{"2^{2n} + 2^(n-1)(n+1) + n²(n-1)", "2^(2*n) + 2^(n-1)*(n+1) + n^2*(n-1)"},
		{"n^2 log(n) + 1/2*n k", "n^2*log(n) + 1/2*n*k"},
		{"n!/(k!(n-k)!)", "n!/(k!*(n-k)!)"},
		{"2e^n + 2e-1 + 1e3n", "2*e^n + 0.2 + 1000*n"},
		{"c = n-k; 4kpc^2/n", "c = n-k; 4*k*p*c^2/n"},
		{"c = 2; c(n-1) + sum(i in 1..n, i(i+1))", "c = 2; c*(n-1) + sum(i in 1..n, i*(i+1))"},
		{"C(n, 2)", "C(n, 2)"},
		{"n log n + nlogn + nlog2(n) + ln n - 1", "n*log(n) + n*log(n) + n*log2(n) + ln(n) - 1"},
		{"log n / log log n", "log(n) / log(log(n))"},
		{`log_2 n + log₂(n) + \log_{k} n + log_10(n)^2`, "log(n, 2) + log(n, 2) + log(n, k) + log(n, 10)^2"},
		{"½n × 2ⁿ⁻¹ ÷ n¹⁰ − √(2πn)", "1/2*n * 2^(n-1) / n^10 - sqrt(2*pi*n)"},
		{"𝑛\u2062(𝑛−1)", "n*(n-1)"},
		{`$\frac{n(n-1)}{2} \cdot \left(\tfrac{3}{2}\right)^n$`, "n*(n-1)/2 * (3/2)^n"},
		{`\frac{1}{2}n^2\log n + \sqrt{n}\,\pi`, "1/2*n^2*log(n) + sqrt(n)*pi"},
		{`\lfloor n/2 \rfloor ⌈n/2⌉ \binom{n}{2}`, "floor(n/2) * ceil(n/2) * binom(n, 2)"},
		{` \(n\div2\) `, "n/2"},
		{`n H_n + H_{n-1} + \max\{n, 2\}`, "n*H(n) + H(n-1) + max(n, 2)"},
		{`n\sum_{i=1}^{n-1} i(i+1)/2`, "n * sum(i in 1..n-1, i*(i+1)/2)"},
		{"S(1) = 0; S(m) = m(m-1) + S(m-1)", "S(1) = 0; S(m) = m*(m-1) + S(m-1); S(n)"},
		{"T(m, k) = m + k", "T(m, k) = m + k; T(n, k)"},
		{"T(k) = 2k", "T(k) = 2*k; T(k)"},
		{"ab = 2; e(m) := ab m; e(n);", "ab = 2; e(m) = ab*m; e(n)"},
	} {
		if got, want := spell(t, c[0]), spell(t, c[1]); got != want {
			t.Errorf("%s is read as %s; want %s", c[0], got, want)
		}
	}
}

// spell prints the value of a formula, and its definitions of S, T and e.
func spell(t *testing.T, text string) string {
	t.Helper()
	f, err := ParseFormula(text, notationParameters)
	if err != nil {
		t.Errorf("%s: %v", text, err)
		return ""
	}
	spelt := f.value.String()
	for _, name := range []string{"S", "T", "e"} {
		for _, c := range f.definitions[name] {
			spelt += "; " + c.head.String() + " = " + c.body.String()
		}
	}
	return spelt
}

func TestAmbiguousNotationIsRefused(t *testing.T) {
	for want, texts := range map[string][]string{
		"write a / (b*c) or (a / b)*c": {"1/2n", "1/2 n", "1/n(n-1)", "1/nk", "n^2/2 log n", `1/2\sqrt{n}`, "n!/k!(n-k)!"},
		"where the exponent":           {"2^2n", "n^2(n-1)", "2^n(n-1)", "2^nk", "2 ^ 2 n", "e^-2n", "H_2n"},
		"where the argument of":        {"log n^2", "log 2n", "log n/2", "log n!", "√n/2", `\log{n}^2`, "log n(n-1)", "log n²"},
		"write log(n)^2 or log(log(":   {"log^2 n", "log²(n)"},
		"where the term ends":          {`\sum_{k=1}^n k + 1`},
		"both a number and a function": {"C(n-1)", "H = 2; H(n)"},
		"an operator is missing befor": {"n 2", "1 000", "(n-1)2", "2 1/2", "n²2"},
		"with its uncertainty":         {"24.34(2)"},
		"a number before a fraction":   {"2½", `2\frac{1}{2}`},
		"a number is written":          {"2e-n", "0x10"},
		"write ^23":                    {"n²³"},
		"the line before":              {"c = 2\nn + c"},
		"write ; between definitions":  {"S(1) = 0, S(m) = m", "0,5n"},
		"unknown name":                 {"nn", "nx", "log2n"},
		`did you mean "n"`:             {"N(N-1)/2"},
		"or floor(n / 2)":              {"[n/2]"},
		"or C(n, 2)":                   {`{n \choose 2}`},
		"cube root":                    {`\sqrt[3]{n}`},
		"braces are missing":           {`\frac12`},
		"write E(n-1)":                 {"E_{n-1}"},
		"is no list":                   {"(n+1)[n]"},
		"has no member":                {"(n+1).x"},
		"it is unclear what":           {"S(0) = 0; S(m) = n/m + S(m-1)", "T(a, b) = a + b"},
		"(column 21)":                  {"S(1) = 0; S(m) = 1/2m"},
	} {
		for _, text := range texts {
			if _, err := ParseFormula(text, notationParameters); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s gives %v; want %q", text, err, want)
			}
		}
	}
}

func TestInEndsAChain(t *testing.T) {
	for text, want := range map[string]string{ // at n = 4
		"0 < n in {4}": "1", "0 < n in {1}": "0", "4 != n in 0..n": "0", "0 < n not in {1}": "1", "5 < n not in {1}": "0",
		"1 < 2 < n in 3..5": "1", "(0 < n) in {1}": "1", "n in {4} == 1": "1", "pow(n, 2) == 16 in {16}": "1",
	} {
		if got, err := evaluate(t.Context(), text, 4); err != nil || got.Exact.RatString() != want {
			t.Errorf("%s = %v, %v; want %s", text, got.Exact, err, want)
		}
	}
}
