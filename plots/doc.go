// Package plots draws results as figures that go into a paper untouched, and
// writes a report's whole folder.
//
// [Write] writes every figure and table of a report, with report.html. [Draw]
// lays out one figure, and [Defaults] proposes figures for any set of points.
// The same results always give the same bytes. All functions are safe for
// concurrent use.
//
// Each kind of figure has a function here that builds a chart: panels of gonum plotters, legends and a table of the
// data. The packages under internal do the rest: series groups the points, numeric computes survival
// functions, layout and typeset place everything on the page, picture encodes it, htmlreport writes report.html,
// and outdir keeps the user's own files safe.
package plots
