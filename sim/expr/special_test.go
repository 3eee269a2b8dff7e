package expr

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mathext"
)

func valueOf(t *testing.T, text string) (float64, error) {
	t.Helper()
	f, err := ParseFormula(text, nil)
	if err != nil {
		t.Fatal(err)
	}
	v, err := f.Eval(t.Context(), nil)
	if err != nil {
		return 0, err
	}
	x, _ := v.Float.Float64()
	return x, nil
}

func TestSpecialFunctionsAgreeWithLibraries(t *testing.T) {
	for name, reference := range map[string]func(float64) float64{
		"sin": math.Sin, "cos": math.Cos, "gamma": math.Gamma,
		"zeta": func(s float64) float64 { return mathext.Zeta(s, 1) },
	} {
		for _, x := range []float64{-7.25, 0.125, 1.5, 3, 6.25, 100.5} {
			if name == "zeta" && x < 1 {
				continue // mathext stops at the pole
			}
			got, err := valueOf(t, fmt.Sprintf("%s(%v)", name, x))
			if want := reference(x); err != nil || math.Abs(got/want-1) > 1e-12 {
				t.Errorf("%s(%v) = %v, %v; want %v", name, x, got, err, want)
			}
		}
	}
}

func TestSpecialFunctionsHaveThirtyDigits(t *testing.T) {
	for _, identity := range []string{
		"cos(pi/3) == 1/2", "sin(-pi/6) == -1/2", "sin(1e30)^2 + cos(1e30)^2 == 1", "sin(2*pi) == 0",
		"gamma(1/2)^2 == pi", "gamma(1/3) * gamma(2/3) == 2*pi/sqrt(3)", "gamma(6) == 120",
		"zeta(2) == pi^2/6", "zeta(-1) == -1/12", "zeta(0) == -1/2", "zeta(-2) == 0", "zeta(5000) == 1",
		"abs(zeta(1/2) + 1.4603545088095868) < 1e-15",
	} {
		if holds, err := valueOf(t, identity); holds != 1 {
			t.Errorf("%s fails: %v", identity, err)
		}
	}
	for text, cause := range map[string]string{"gamma(-2)": "pole", "zeta(1)": "pole", "zeta(1e9)": "from -100000"} {
		if _, err := valueOf(t, text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives %v; want %q", text, err, cause)
		}
	}
}
