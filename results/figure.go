package results

import "errors"

// FigureKind is what a figure shows.
type FigureKind string

// The kinds of figure.
const (
	Growth       FigureKind = "growth"       // a quantity against a parameter
	Distribution FigureKind = "distribution" // the histogram and the survival curve together
	Histogram    FigureKind = "histogram"
	Survival     FigureKind = "survival"
	Cumulative   FigureKind = "cumulative"
	HeatMap      FigureKind = "heatmap"   // a quantity over two parameters
	SpaceTime    FigureKind = "spacetime" // a trace, with time along x
	OnGraph      FigureKind = "graph"     // a trace on its graph, with a panel for each step
	Lines        FigureKind = "lines"     // Curves alone, with markers
)

// IsDistribution reports whether the kind shows the distribution of the time.
func (k FigureKind) IsDistribution() bool {
	return k == Distribution || k == Histogram || k == Survival || k == Cumulative
}

// IsTrace reports whether the kind shows one trial.
func (k FigureKind) IsTrace() bool { return k == SpaceTime || k == OnGraph }

// Scale is the scale of an axis. The empty one is chosen to suit the data.
type Scale string

// The scales.
const (
	Linear Scale = "linear"
	Log    Scale = "log"
)

// Fit is the form of the function fitted to a growth curve. The empty one fits the best of the forms to each
// series that has points with no exact value.
type Fit string

// The fits.
const (
	NoFit       Fit = "none"
	PowerLaw    Fit = "power"       // a·x^b
	Exponential Fit = "exponential" // a·e^(bx)
	Logarithmic Fit = "logarithmic" // b·ln x
	NLogN       Fit = "n-log-n"     // b·x·ln x
	BestFit     Fit = "best"        // whichever of these suits the points best
)

// Figure describes a figure and holds its data. A study file decodes into the
// fields that have a toml key.
//
// Title, XLabel, YLabel and the labels of curves take ^{...}, _{...}, $italics$
// and Greek such as \alpha. All other text is drawn as it stands.
type Figure struct {
	Name    string     `toml:"name" json:"name"` // of its files
	Kind    FigureKind `toml:"kind" json:"kind"`
	Title   string     `toml:"title" json:"title,omitzero"`     // drawn above it; papers seldom want one
	Caption string     `toml:"caption" json:"caption,omitzero"` // for the report and LaTeX

	// Main puts it at the head of the report.
	Main bool `toml:"main" json:"main,omitzero"`

	// X is the parameter along the x axis; by default the one that varies most. In a study it may be a formula.
	X string `toml:"x" json:"x,omitzero"`
	// Y is a heat map's second parameter, or the variable that a trace is coloured by. In a study's growth figure it
	// is a formula.
	Y  string   `toml:"y" json:"y,omitzero"`
	Of Quantity `toml:"of" json:"of,omitzero"` // what a growth curve or heat map shows

	// Steps lists the steps that a trace on its graph shows; by default as many as fit, evenly spaced.
	Steps []int `toml:"steps" json:"steps,omitempty"`

	XLabel string `toml:"x_label" json:"x_label,omitzero"`
	YLabel string `toml:"y_label" json:"y_label,omitzero"`
	XScale Scale  `toml:"x_scale" json:"x_scale,omitzero"`
	YScale Scale  `toml:"y_scale" json:"y_scale,omitzero"` // of the colours, in a heat map
	XRange Range  `toml:"x_range" json:"x_range,omitempty"`
	YRange Range  `toml:"y_range" json:"y_range,omitempty"` // of the colours, in a heat map

	Height float64     `toml:"height" json:"height,omitzero"` // of a panel's frame, in mm
	Legend LegendPlace `toml:"legend" json:"legend,omitzero"`

	Fit       Fit   `toml:"fit" json:"fit,omitzero"`
	Residuals *bool `toml:"residuals" json:"residuals,omitempty"` // by default, where a fifth of the means have one
	Columns   int   `toml:"columns" json:"columns,omitzero"`      // 1 or 2; by default the style's

	// Unasked marks a figure that no user described. A character that the fonts lack is then no error.
	Unasked bool `toml:"-" json:"-"`

	// Points that differ in more than X form separate series, named by what differs.
	Points []Point `toml:"-" json:"points,omitempty"`
	Curves []Curve `toml:"-" json:"curves,omitempty"` // formulas over a growth curve, or the series of Lines
	Trace  *Trace  `toml:"-" json:"trace,omitempty"`

	Series []SeriesStyle `toml:"-" json:"series,omitempty"` // in the order of the legend
	Panels []Panel       `toml:"-" json:"panels,omitempty"` // these have their own Curves

	// XFormula gives the place along x: of a point, while X still says along which parameter a series runs; or of a
	// time, in a distribution. YFormulas stand in for Of. A study makes all three from its formulas.
	XFormula  *Formula  `toml:"-" json:"-"`
	YFormulas []Formula `toml:"-" json:"-"`
	Overlays  []Overlay `toml:"-" json:"-"`
}

// Width returns the columns that the figure spans, or 0 if the style decides. Panels span two by default.
func (f Figure) Width() int {
	if f.Columns == 0 && len(f.Panels) > 1 {
		return 2
	}
	return f.Columns
}

// Curve is a formula already evaluated, or any series of values.
type Curve struct {
	Label  string `json:"label"`
	Values []XY   `json:"values"`
	// Model and Params, if set, name the series whose colour the curve takes:
	// the first that has this model and these values.
	Model  string `json:"model,omitzero"`
	Params Params `json:"params,omitempty"`
}

// XY is one value of a curve.
type XY struct {
	X float64 `json:"x"`
	Y Number  `json:"y"`
}

// Validate checks the description, and not the data.
func (f Figure) Validate() error {
	return errors.Join(
		oneOf("kind", f.Kind, Growth, Distribution, Histogram, Survival, Cumulative, HeatMap, SpaceTime, OnGraph, Lines),
		oneOf("of", f.Of, Mean, Variance, MaxMean, WorstCase),
		oneOf("x_scale", f.XScale, Linear, Log),
		oneOf("y_scale", f.YScale, Linear, Log),
		oneOf("fit", f.Fit, NoFit, PowerLaw, Exponential, Logarithmic, NLogN, BestFit),
		oneOf("columns", f.Columns, 1, 2),
		f.XRange.validate("x_range", f.XScale),
		f.YRange.validate("y_range", f.YScale),
		within("height", f.Height, 15, 250, "mm"),
		oneOf("legend", f.Legend, TopLeft, TopRight, BottomLeft, BottomRight, Above, NoLegend),
	)
}
