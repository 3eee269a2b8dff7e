package results

import (
	"encoding/json"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func parsed(t *testing.T, text string) Number {
	t.Helper()
	n, err := ParseNumber(text)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestNumberString(t *testing.T) {
	for want, n := range map[string]Number{
		"":                  Float(math.NaN()),
		"0":                 Float(math.Copysign(0, -1)),
		"inf":               Inf(),
		"1.5":               Float(1.4999999999999998),
		"0.333333333333333": Rat(big.NewRat(1, 3)),
		"9007199254740991":  Float(1<<53 - 1),
		"2.7e+1760":         parsed(t, "2.7e1760"),
		"-4e-400":           parsed(t, "-4e-400"),
		// 2^10000 is 1.99506311688075838...e3010.
		"1.99506311688076e+3010": Ldexp(1, 10000),
	} {
		if got := n.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNumberPastFloat64(t *testing.T) {
	n := Rat(new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(1760), nil)))
	if math.Abs(n.Log10()-1760) > 1e-9 || !n.IsFinite() || n.Cmp(Inf()) >= 0 ||
		n.Cmp(Float(math.MaxFloat64)) <= 0 || BigFloat(n.Big()) != n {
		t.Errorf("10^1760 is %v, with logarithm %v", n, n.Log10())
	}
}

func survivesJSON(t *testing.T, n Number) {
	t.Helper()
	data, err := json.Marshal(n)
	var back Number
	if err != nil || json.Unmarshal(data, &back) != nil || back != n {
		t.Fatalf("%#v came back through %s as %#v (%v)", n, data, back, err)
	}
}

func TestNumberSurvivesJSON(t *testing.T) {
	for _, n := range []Number{{}, Inf(), Float(math.Inf(-1)), Float(0), Float(math.MaxFloat64),
		Float(5e-324), Float(1e23), Ldexp(1, 1024)} {
		survivesJSON(t, n)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for _, reach := range []int{60, 1100, 100_000_000} {
		for range 3000 {
			survivesJSON(t, Ldexp(random.NormFloat64(), random.IntN(2*reach)-reach))
		}
	}
}

func TestParseNumberRefuses(t *testing.T) {
	for _, text := range []string{"NaN", "1e999999999999", "0x10", "1p3", "1/2", "1,5", " 1", "e"} {
		if n, err := ParseNumber(text); err == nil {
			t.Errorf("%q reads as %v", text, n)
		}
	}
}

func FuzzParseNumber(f *testing.F) {
	for _, text := range []string{"2.7e+1760", "-inf", "0.1", "1e-99999999"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if n, err := ParseNumber(text); err == nil {
			survivesJSON(t, n)
			n.Round(6)
			n.RoundTo(n)
		}
	})
}

func TestRounding(t *testing.T) {
	for _, c := range [][3]string{
		{"1142.90323925", "1.109", "1142.9"},
		{"1.49996", "0.00087", "1.49996"},
		{"1.5", "0.00087", "1.50000"},
		{"9.99996", "0.0999", "10.00"},
		{"123456.7", "1234", "123500"},
		{"-0.001", "0.1", "0.00"},
		{"1.23456e12", "3e9", "1.2346e+12"},
		{"0.1", "1e-30", "0.100000000000000"},
		{"17.09190001", "", "17.0919"},
		{"2", "0", "2"},
		{"12345678", "", "12345678"},
		{"2.71828182e1760", "", "2.71828e+1760"},
		{"inf", "1", "inf"},
	} {
		if got := parsed(t, c[0]).RoundTo(parsed(t, c[1])).String(); got != c[2] {
			t.Errorf("%s ± %s rounds to %s, want %s", c[0], c[1], got, c[2])
		}
	}
}
