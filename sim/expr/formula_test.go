package expr

import (
	"context"
	"errors"
	"math/big"
	"strings"
	"testing"
	"time"
)

// Equations (12), (13) and (1) of the five-hand paper.
const (
	threeHands = "E(1) = 0; E(n) = (3^(n-1) + sum(m in 1..n-1, C(n,m)*E(m))) / (2^n - 2)"
	fourHands  = "E(0) = E(1) = 0; E(n) = (4^(n-1) + sum(m in 1..n-1, C(n,m)*(2^(n-m) - 1)*E(m))) / (3^n - 2*2^n + 1)"
	fiveHands  = "E(1) = 0; E(n) = (5^(n-1) + sum(m in 1..n-1, C(n,m)*(3^(n-m) - 2^(n-m) + 1)*E(m))) / (4^n - 2*3^n + 2*2^n - 2)"
)

func at(n int64) map[string]*big.Rat {
	return map[string]*big.Rat{"n": big.NewRat(n, 1), "p": big.NewRat(3, 10)}
}

func evaluate(ctx context.Context, text string, n int64) (Value, error) {
	f, err := ParseFormula(text, []string{"n", "p", "k"})
	if err != nil {
		return Value{}, err
	}
	return f.Eval(ctx, at(n))
}

func TestExactValues(t *testing.T) {
	for text, want := range map[string]string{ // at n = 4
		"n*(n-1)/2": "6", "0.1 + 0.2 == p": "1", "-7 % 3": "2", "(7/2) mod 1": "1/2", "2^-n": "1/16", "0^0": "1",
		"floor(-7/2)": "-4", "ceil(7/2)": "4", "abs(1-n)": "3", "min(3, n, 2) + max(1, 2)": "4",
		"n!": "24", "C(n, 5) + C(n, -1) + C(50, 25)": "126410606437752", "H(n)": "25/12",
		"C(10, 7) + C(10, 4) + C(10, 5) + C(10, 10)": "583",
		"sqrt(9/4) + 4^(3/2)":                        "19/2", "log2(1/8) + log10(1000) + log(81, 3) + ln(1)": "4",
		"floor(log(8)/log(2))": "3", "ceil(sqrt(2)^2)": "2", "sqrt(2)^2 == 2": "1", "floor(-pi)": "-4",
		"floor(10^100 * sqrt(2)) % 1000": "727", // the 98th to 100th decimals of the root of 2
		"count(i in 1..100, prime(i))":   "25", "gcd(12, 18) + even(n) + odd(n)": "7",
		"sum(i in 1..0, 1/0)": "0", "product(i in 1..n, i)": "24", "sum(i in {1..3, 2..n, 1/2}, i)": "21/2",
		"sum(i in 1/2..7/2, i)": "6", "max(i in 1..n, i*(n-i))": "4", "all(i in 1..n, i < 5) and not any(i in 1..n, i > 4)": "1",
		"n > 4 ? 1/0 : 3": "3", "5/2 in 1..3": "0", "[5, 6][n-3]": "6",
		"c = n - 1; c*c": "9", "F(0) = 0; F(1) = 1; F(i) = F(i-1) + F(i-2); F(100)": "354224848179261915075",
		"T(a, 0) = a; T(a, b) = T(a+1, b-1); T(n, 3)": "7", "E(n) = n + E(n-1); E(0) = 0": "10",
		"f(n) = n; g(m) = f(2*m) + n; g(1)": "6", "S(0) = 0; S(i) = S(i-1) + 1; S(50000)": "50000",
		threeHands: "45/14",
	} {
		if got, err := evaluate(t.Context(), text, 4); err != nil || got.Exact == nil || got.Exact.RatString() != want {
			t.Errorf("%s = %v, %v; want %s", text, got.Exact, err, want)
		}
	}
}

func TestRoundedValues(t *testing.T) {
	for _, c := range []struct {
		text string
		n    int64
		want string
	}{
		{"pi", 0, "3.14159265358979323846264338328"},
		{"e", 0, "2.71828182845904523536028747135"},
		{"log(n)", 2, "0.693147180559945309417232121458"},
		{"n^(1/3)", 2, "1.25992104989487316476721060728"},
		{"exp(-n)*exp(n)", 740, "1"},
		{"(exp(10^-n) - 1) * 10^n", 300, "1"},
		{"sqrt(2)^2 - 2", 0, "0"},
		{"(3/2)^n / 3 * (2/3)^(n-1)", 10000, "0.5"},
		{"sum(i in 0..n, C(n,i) * (-1)^i * sqrt(2)^i) / (1 - sqrt(2))^n", 500, "1"}, // loses 1270 bits
		{"(1 + 1/n)^n * exp(-n*log(1 + 1/n))", 1e9, "1"},
	} {
		got, err := evaluate(t.Context(), c.text, c.n)
		if err != nil || got.Exact != nil || got.Float.Text('g', 30) != c.want {
			t.Errorf("%s = %v (exactly %v), %v; want %s", c.text, got.Float, got.Exact, err, c.want)
		}
	}
}

func TestRecurrencesOfThePaper(t *testing.T) {
	for _, c := range []struct {
		text  string
		n     int64
		want  string
		exact bool
	}{
		{threeHands, 20, "1143", true}, {fourHands, 20, "82.67", true}, {fiveHands, 20, "19.14", true}, // Table 6
		{fiveHands + "; (E(n) / ((5/4)^n / 5) - 1) * 10^6 > 1.5", 80, "1", true},
		{threeHands + "; E(n) / ((3/2)^n / 3)", 200, "1", false},
	} {
		got, err := evaluate(t.Context(), c.text, c.n)
		if err != nil || got.Float.Text('g', 4) != c.want || (got.Exact != nil) != c.exact {
			t.Errorf("%s at %d = %v, %v; want %s", c.text, c.n, got.Float, err, c.want)
		}
	}
}

func TestAValueDoesNotDependOnEarlierOnes(t *testing.T) {
	const text = "E(0) = 1; E(n) = p*E(n-1) + 1/(2^(20*n) + 1)"
	shared, err := ParseFormula(text, []string{"n", "p"})
	if err != nil {
		t.Fatal(err)
	}
	for _, n := range []int64{60, 5, 59, 20, 61} {
		other := at(n)
		other["p"] = big.NewRat(1, 2)
		if n == 20 {
			if _, err := shared.Eval(t.Context(), other); err != nil {
				t.Fatal(err)
			}
		}
		got, err := shared.Eval(t.Context(), at(n))
		want, _ := evaluate(t.Context(), text, n)
		if err != nil || got.Float.Cmp(want.Float) != 0 || (got.Exact != nil) != (n <= 20) {
			t.Errorf("at n = %d: %v, %v; alone it is %v", n, got, err, want)
		}
	}
}

// pollCounter measures work, as an evaluation asks its context for an error at a steady rate.
type pollCounter struct {
	context.Context
	polls int
}

func (c *pollCounter) Err() error {
	c.polls++
	return nil
}

func TestASweepSharesItsRecurrence(t *testing.T) {
	f, err := ParseFormula(fiveHands, []string{"n"})
	if err != nil {
		t.Fatal(err)
	}
	sweep, alone := &pollCounter{Context: t.Context()}, &pollCounter{Context: t.Context()}
	var got Value
	for n := range int64(150) {
		if got, err = f.Eval(sweep, at(n+1)); err != nil {
			t.Fatal(err)
		}
	}
	want, err := evaluate(alone, fiveHands, 150)
	if err != nil || got.Float.Cmp(want.Float) != 0 || sweep.polls > 2*alone.polls {
		t.Errorf("the sweep gives %v for work %d; its last point alone %v, %v for %d", got.Float, sweep.polls, want.Float, err, alone.polls)
	}
}

func TestTooMuchWorkIsRefusedEarly(t *testing.T) {
	const pollsAtLimit = maxWork / (1 << 12)
	for _, text := range []string{"sum(i in 1..n, sum(m in 1..n, i*m))", "sum(i in 1..20*n, sum(m in 1..20*n, 1))", fiveHands} {
		ctx := &pollCounter{Context: t.Context()}
		if _, err := evaluate(ctx, text, 50_000); !errors.Is(err, errWork) || float64(ctx.polls) > pollsAtLimit/5 {
			t.Errorf("%s gives %v after %d polls", text, err, ctx.polls)
		}
	}
	// Its first term is dear and the rest are not.
	if got, err := evaluate(t.Context(), "S(0) = 0; S(i) = S(i-1) + 1; sum(i in 0..n, S(n-i))", 20_000); err != nil || got.Exact.RatString() != "200010000" {
		t.Errorf("got %v, %v", got.Exact, err)
	}
}

func TestFormulaMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"N^2": `did you mean "n"`, "sqr(n)": `did you mean "sqrt"`, "pi(n)": "pi*(...)", "k": "no value here",
		"1/(n-4)": "division by zero", "1/(sqrt(2)^2 - 2)": "division by zero", "log(0)": "not a real", "(-8)^(1/3)": "not a real",
		"n % 0": "above 0", "(1/2)!": "whole numbers", "C(n)": "takes 2 arguments", "sum(n)": "sum(i in 1..n, term)",
		"n ? 1 : 2": "true or false", "n = 1 ? 0 : n": "write ==", "1..n": "is a set", "E[n]": "E(n)", "1; 2": "must come last",
		"E(n) = E(n-1) + 1": "base case", "E(n) = E(n)": "itself", "E(1) = 0": "only base cases", "E(1) = 0; E(1) = 1; 2": "twice",
		"E(n+1) = E(n)": "number or a name", "E(n) = 1/(n-2) + E(n-1)": "at E(2): division by zero", "min(i in 1..0, i)": "empty",
		"sum(i in [1, n], i)": "write 1..n for a range",
		"9^9^9^9":             "limit", "exp(10^9)": "limit", "(10^9)!": "whole numbers from 0", "sum(i in 1..10^30, 1)": "limit", "prime(2^100000 + 1)": "limit",
	} {
		if _, err := evaluate(t.Context(), text, 4); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v; want %q", text, err, want)
		}
	}
}

func TestEvalStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, text := range []string{threeHands, "H(10^7)"} {
		if _, err := evaluate(ctx, text, 3000); !errors.Is(err, context.Canceled) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func FuzzFormula(f *testing.F) {
	for _, seed := range []string{threeHands, "floor(log2(n)) + pi^e % 2", "c = H(n); min(i in {1, 2..c}, C(n, i)!)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		if got, err := evaluate(ctx, text, 5); err == nil && (got.Float == nil || got.Float.IsInf()) {
			t.Errorf("%q = %v", text, got.Float)
		}
	})
}

func BenchmarkRecurrence(b *testing.B) {
	for name, text := range map[string]string{"three": threeHands, "five": fiveHands} {
		b.Run("hands="+name+"/n=1000", func(b *testing.B) {
			for b.Loop() {
				if _, err := evaluate(b.Context(), text, 1000); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
