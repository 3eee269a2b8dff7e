package bench

import (
	"example.org/settle/bench/internal/catalog"
	"example.org/settle/bench/internal/model/gotrial"
	"example.org/settle/bench/internal/study"
	"example.org/settle/results"
	"example.org/settle/sim"
)

// Model is a game, a protocol or a trial written in Go, with its parameters still open. It is immutable
// and safe for concurrent use. It has the methods Name, Parameters, Choices, Rules, Script and WithGraph.
type Model = study.Model

// Load returns a built-in model by its name, or reads a game's file or a protocol's .toml file.
func Load(name string) (*Model, error) { return study.Load(name) }

// ModelNames lists the built-in models.
func ModelNames() []string { return catalog.Names() }

// ModelTable describes the built-in models.
func ModelTable() (results.Table, error) { return catalog.Table() }

// Custom describes a model whose trial is written in Go.
type Custom struct {
	Name string
	// Version must change whenever Trial does, so that stored trials are not mixed with new ones.
	Version string
	// Parameters names the numbers that a sweep must set.
	Parameters []string
	// Trial returns the function that plays one trial at the given parameters, or an
	// error if the model rules them out. Nothing caps such a trial: it must end by itself,
	// and can say that it gave up. One that outlasts a sweep's MaxSteps counts as unfinished.
	Trial func(params map[string]float64) (sim.Func, error)
	// Law, if not nil, returns the exact law at the given parameters, or nil where it is
	// not known. A law needs a Mean. A Variance sharpens its test, and with a PMF the whole distribution is tested.
	Law func(params map[string]float64) *results.Law
}

// Model returns the model, ready for a [Sweep].
func (c Custom) Model() *Model { return study.InGo((*gotrial.Model)(&c)) }
