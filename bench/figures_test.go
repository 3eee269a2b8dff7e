package bench

import (
	"fmt"
	"strings"
	"testing"
)

// Each figure starts on line 5, with the key to blame on line 7.
func TestFiguresRefuseWhatTheyWouldDrop(t *testing.T) {
	const (
		solved  = `model = "janken", params = "hands=3,4 n=2,3,5", simulate = false`
		daemons = `model = "dijkstra", params = "n=4 daemon=central,distributed"`
		trace   = "\nkind = 'spacetime'\nmodel = 'dijkstra'\nparams = 'n=4'"
	)
	for _, c := range []struct{ sweep, keys, cause string }{
		{solved, "kind = 'lines'", "there is no curve"},
		{solved, "residuals = true", "nothing to measure from"},
		{solved, `title = '$\mathbb{E}$'`, `has \mathbb`},
		{solved, `x_label = '\frac{1}'`, `\frac{...}{...}`},
		{solved, `y_label = "\theta"`, "single quotes"},
		{solved, `curve = { formula = "n", label = '\hat n' }`, `has \hat`},
		{solved, "y = 'hands'", "reads none of mean"},
		{solved, "x = 'm'", `unknown name "m"`},
		{solved, "x = 'n'\nkind = 'survival'", "a formula in its time"},
		{solved, "x = 'time^2'\nkind = 'survival'", "must shift the time"},
		{solved, "x = 'mean - time'\nkind = 'cumulative'", "must shift the time"},
		{solved, "x_scale = 'log'\nx = 'time - n'\nkind = 'survival'", "shifted time"},
		{solved, "x = '1/(n-3)'", "no value at janken hands=3 n=3"},
		{solved, "y = 'mean/(n-3)'", "no value at janken hands=3 n=3"},
		{solved, "y = 'maen - n'", `did you mean "mean"`},
		{solved, "of = ['mean', 'mean']", "twice"},
		{solved, "of = ['mean', 'variance']\nkind = 'heatmap'", "goes on a growth figure"},
		{solved, "of = 'variance'\ny = 'mean'", "either of or y"},
		{solved, "curve = { formula = 'n' }\nx = 'mean'", "parameters alone"},
		{solved, "curve = { formula = 'x' }\nkind = 'distribution'", "a curve goes on"},
		{solved, "x_range = [3, 1]", "the lower first"},
		{solved, "x_range = 3", "two numbers"},
		{solved, "x_range = ['a', 3]", "x_range: "},
		{solved, "y_range = [0, 3]\ny_scale = 'log'", "no place"},
		{solved, "y_range = [1, 1.000000000001]", "nine digits"},
		{solved, "y_range = [0, 1]\nkind = 'distribution'", "means nothing"},
		{solved, "x_range = [0, 1]\nkind = 'heatmap'", "means nothing"},
		{solved, "height = 2", "from 15 to 250 mm"},
		{solved, "legend = 'left'", "must be one of"},
		{solved, "legend = 'top-left'\nkind = 'heatmap'", "no room inside"},
		{solved, "series = { colour = 'mauve' }", "#d55e00"},
		{solved, `series = { label = '\hat n' }`, `has \hat`},
		{solved, "series = { only = 'hands=9', label = 'nine' }", "no point has"},
		{solved, "series = [{ label = 'all' }, { only = 'hands=3', label = 'three' }]", "earlier entry"},
		{solved, "series = { y = 'variance', label = 'v' }", "fits no series"},
		{solved, "series = { label = 'a' }\nkind = 'heatmap'", "means nothing"},
		{solved, "series = { label = 'a' }" + trace, "means nothing"},
		{solved, "panel = { only = 'hands=9' }", "no point has"},
		{solved, "panel = [{}, {}, {}, {}, {}]", "room for 4"},
		{solved, "panel = [{}, {}]\nkind = 'distribution'", "means nothing"},
		{`model = "dijkstra", params = "n=4,30"`, "y = 'variance/n'", "none for dijkstra n=30"},
		{`model = "dijkstra", params = "n=4", exact = false`, "of = ['mean', 'max_mean']", "none for dijkstra n=4"},
		{solved, "of = 'variance'\nkind = 'histogram'", "means nothing"},
		{solved, "fit = 'power'\nkind = 'heatmap'", "means nothing"},
		{solved, "residuals = true\nkind = 'lines'\ncurve = { formula = 'n' }", "means nothing"},
		{solved, "y_label = 'chance'\nkind = 'distribution'", "both panels"},
		{solved, "x_scale = 'log'\nkind = 'heatmap'", "not evenly spaced"},
		{solved, "y = 'n'\nx = 'n'\nkind = 'heatmap'", "two parameters"},
		{solved, "fit = 'power'\nx = 'hands'", "3 values of hands"},
		{solved, "max_steps = 10", "give it to the sweep"},
		{solved, "only = 'n=2'" + trace, "means nothing"},
		{solved, "curve = { formula = 'n' }" + trace, "means nothing"},
		{solved, "y_scale = 'log'" + trace, "a row for each process"},
		{daemons, "curve = { formula = 'n' }\nx = 'daemon'", "needs a number along x"},
		{daemons, "fit = 'power'", "needs a number along x"},
		{`model = "dijkstra", params = "n=4 faults=0..2"`, "x_scale = 'log'", "faults=0"},
		{`model = "dijkstra", params = "n=4,30"`, "of = 'variance'", "none for dijkstra n=30"},
		{`model = "dijkstra", params = "n=4", exact = false`, "of = 'worst_case'\nkind = 'heatmap'", "none for dijkstra n=4"},
	} {
		study, err := ParseStudy("s.toml", fmt.Sprintf("trials = 10\nsweep = [{ %s }]\n\n\n[[figure]]\nname = 'f'\n%s\n",
			c.sweep, c.keys))
		if err == nil {
			_, err = Runner{}.Study(t.Context(), study)
		}
		if !IsRefusal(err) || !strings.HasPrefix(err.Error(), "s.toml:7: ") || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%q gives %v; want line 7 and %q", c.keys, err, c.cause)
		}
	}
}

func TestModelsAlongX(t *testing.T) {
	study, err := ParseStudy("s.toml", `sweep = [{ model = "janken", params = "n=3" }, { model = "coin", params = "n=3" }]
figure = [{ name = "f", sweep = ["janken", "coin"], x = "model" }]`)
	if err == nil {
		err = Runner{}.Validate(t.Context(), study)
	}
	if err != nil {
		t.Error(err)
	}
}
