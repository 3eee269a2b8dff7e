package results

import (
	"errors"
	"fmt"
	"slices"
)

// TableLayout describes a table of points. A study file decodes into it.
type TableLayout struct {
	Name    string `toml:"name" json:"name"` // of its files
	Caption string `toml:"caption" json:"caption,omitzero"`
	// Columns picks and orders the columns that follow the parameters, from those of
	// RunTable, ExactTable and TailTable. Here mean and survival are always the simulated ones. By default they are
	// trials, mean, stderr, exact_mean and verdict; if all points are tails, survival takes the place of mean.
	Columns []string `toml:"columns" json:"columns,omitempty"`
	// Across names a parameter whose values stand side by side, each over its own copy of Columns.
	Across string `toml:"across" json:"across,omitzero"`
	// Digits is the significant digits that people see of an exact value: six by default.
	Digits int `toml:"digits" json:"digits,omitzero"`
}

// Validate checks the description, and not the data.
func (l TableLayout) Validate() error {
	_, err := l.fields(nil)
	return errors.Join(err, within("digits", float64(l.Digits), 1, maxDigits, "digits"))
}

// fields returns the columns that the layout picks, or an error for a name that is unknown or repeated.
func (l TableLayout) fields(points []Point) ([]field[Point], error) {
	names := l.Columns
	if len(names) == 0 {
		names = []string{"trials", "mean", "stderr", "exact_mean", "verdict"}
		if len(points) > 0 && !slices.ContainsFunc(points, func(p Point) bool { return !p.Tail }) {
			names = []string{"trials", "survival", "stderr", "exact_survival", "verdict"}
		}
	}
	known := append(runFields(points), exactFields()[1:]...) // the exact mean is there already
	known = append(known, longestField())
	for _, f := range tailFields() {
		if !slices.ContainsFunc(known, func(k field[Point]) bool { return k.Name == f.Name }) {
			known = append(known, shown(f.Name, func(p Point) Cell { return cellIf(p.Tail, f.cell(p)) }))
		}
	}
	var fields []field[Point]
	for i, name := range names {
		k := slices.IndexFunc(known, func(f field[Point]) bool { return f.Name == name })
		if k < 0 || slices.Contains(names[:i], name) {
			all := joined(known, ", ", func(f field[Point]) string { return f.Name })
			return nil, &FieldError{"columns", fmt.Sprintf("has %q, but each must be a different one of %s", name, all)}
		}
		fields = append(fields, field[Point]{
			Column{Name: name, Setting: known[k].Setting},
			func(p Point) Cell { return l.roundExact(name, known[k].cell(p)) },
		})
	}
	return fields, nil
}

// roundExact applies the layout's Digits to the columns that hold exact values.
func (l TableLayout) roundExact(name string, cell Cell) Cell {
	switch {
	case (name == "exact_mean" || name == "exact_survival") && l.Digits > 0:
		return NumberCell(cell.Value).withDigits(l.Digits)
	case name == string(Variance) || name == string(MaxMean):
		return cell.withDigits(l.Digits)
	}
	return cell
}

// Build returns the table of the given points.
func (l TableLayout) Build(points []Point) (Table, error) {
	if err := l.Validate(); err != nil {
		return Table{}, err
	}
	fields, _ := l.fields(points)
	// What every point shares, such as its trials, stands once however many groups there are.
	shared := func(f field[Point]) bool {
		return l.Across != "" && f.Setting && !slices.ContainsFunc(points, func(p Point) bool {
			return f.cell(p) != f.cell(points[0])
		})
	}
	repeated := slices.DeleteFunc(slices.Clone(fields), shared)
	once := slices.DeleteFunc(fields, func(f field[Point]) bool { return !shared(f) })
	t := pointTable(points, slices.Concat(quantityField(points), once, repeated)...)
	if l.Across != "" {
		if names := paramNames(points); !slices.Contains(names, l.Across) && l.Across != "model" {
			return Table{}, &FieldError{"across",
				fmt.Sprintf("is %q, but must be model or one of %s", l.Across, listed(names))}
		}
		across, keys := slices.Index(append([]string{"model"}, paramNames(points)...), l.Across), len(t.Columns)-len(repeated)
		if l.Across == "graph" {
			across, keys = t.moveFollowers(across, keys)
		}
		if t = t.pivot(across, keys); l.Across == "graph" {
			t = t.withoutEmpty(paramNames(points))
		}
	}
	t.Name, t.Caption = l.Name, l.Caption
	t.noteQuantities(points)
	t.noteSampling(points, slices.Contains(l.Columns, "ci_low") || slices.Contains(l.Columns, "ci_high"))
	return t, nil
}

// moveFollowers moves out of the first keys columns those that only follow the one at index across, as a width
// follows the graph. They would part rows that belong together. It returns the new across and keys.
func (t Table) moveFollowers(across, keys int) (int, int) {
	distinct := func(without ...int) int {
		seen := map[string]bool{}
		for _, row := range t.Rows {
			identity := slices.Clone(row[:keys])
			for _, column := range without {
				identity[column] = Cell{}
			}
			seen[fmt.Sprintf("%#v", identity)] = true
		}
		return len(seen)
	}
	// Followers can hide each other, so all that tell no two rows apart are set aside, and the needless ones put back.
	var followers []int
	for column := keys - 1; column > 0; column-- {
		if column != across && distinct(append(followers, column)...) == distinct() {
			followers = append(followers, column)
		}
	}
	fewest := distinct(append(followers, across)...)
	for i := len(followers) - 1; i >= 0; i-- {
		if others := slices.Delete(slices.Clone(followers), i, i+1); distinct(append(others, across)...) == fewest {
			followers = others
		}
	}
	for _, column := range followers {
		if keys--; column < across {
			across--
		}
		moveTo(t.Columns, column, keys)
		for _, row := range t.Rows {
			moveTo(row, column, keys)
		}
	}
	return across, keys
}

// withoutEmpty drops the columns of some names that hold nothing, such as the width of a path.
func (t Table) withoutEmpty(names []string) Table {
	for i := len(t.Columns) - 1; i >= 0; i-- {
		filled := slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[i].Text != "" })
		if !filled && slices.Contains(names, t.Columns[i].Name) {
			t.Columns = slices.Delete(t.Columns, i, i+1)
			for r, row := range t.Rows {
				t.Rows[r] = slices.Delete(row, i, i+1)
			}
		}
	}
	return t
}

// moveTo moves an item of a list to a later index.
func moveTo[T Column | Cell](list []T, from, to int) {
	item := list[from]
	copy(list[from:], list[from+1:to+1])
	list[to] = item
}

// pivot turns a long table into a wide one. Each value of the column at index across gets its own copy of the
// columns from index keys on. The other columns before keys identify a row.
func (t Table) pivot(across, keys int) Table {
	var groups []Cell
	for _, row := range t.Rows {
		if !slices.Contains(groups, row[across]) {
			groups = append(groups, row[across])
		}
	}
	out := Table{Columns: slices.Delete(slices.Clone(t.Columns[:keys]), across, across+1)}
	for _, group := range groups {
		heading := group.Text
		if group.Kind == digitsKind {
			heading = t.Columns[across].Name + "=" + heading
		}
		for _, column := range t.Columns[keys:] {
			out.Columns = append(out.Columns, Column{Name: column.Name, Group: heading})
		}
	}
	rowOf := map[string][]Cell{}
	for _, row := range t.Rows {
		identity := slices.Delete(slices.Clone(row[:keys]), across, across+1)
		key := fmt.Sprintf("%#v", identity)
		if rowOf[key] == nil {
			rowOf[key] = append(identity, make([]Cell, len(out.Columns)-len(identity))...)
			out.Rows = append(out.Rows, rowOf[key])
		}
		copy(rowOf[key][len(identity)+slices.Index(groups, row[across])*len(row[keys:]):], row[keys:])
	}
	return out
}
