package results

import "slices"

// field is a column of a table, with the function that takes its cell from a record.
type field[R any] struct {
	Column
	cell func(R) Cell
}

// shown returns a column that every format has.
func shown[R any](name string, cell func(R) Cell) field[R] { return field[R]{Column{Name: name}, cell} }

// detail returns a column that only CSV and JSON have.
func detail[R any](name string, cell func(R) Cell) field[R] {
	return field[R]{Column{Name: name, Detail: true}, cell}
}

// setting returns a column that is stated once, as a heading, if all rows have the same value.
func setting[R any](name string, cell func(R) Cell) field[R] {
	return field[R]{Column{Name: name, Setting: true}, cell}
}

// pointRecord is a record about one point: a model with a value for each parameter.
type pointRecord interface{ subject() (string, Params) }

func (p Point) subject() (string, Params)        { return p.Model, p.Params }
func (c Check) subject() (string, Params)        { return c.Model, c.Params }
func (v Verification) subject() (string, Params) { return v.Model, v.Params }

// tableOf returns a row for each record.
func tableOf[R any](records []R, fields ...field[R]) Table {
	t := Table{Rows: make([][]Cell, len(records))}
	for _, f := range fields {
		t.Columns = append(t.Columns, f.Column)
	}
	for r, record := range records {
		t.Rows[r] = make([]Cell, len(fields))
		for i, f := range fields {
			t.Rows[r][i] = f.cell(record)
		}
	}
	return t
}

// pointTable returns a row for each record: its model, its parameters, then the fields.
func pointTable[R pointRecord](records []R, fields ...field[R]) Table {
	all := []field[R]{setting("model", func(r R) Cell { model, _ := r.subject(); return TextCell(model) })}
	for _, name := range paramNames(records) {
		heading := name
		// A user's parameter may share its name with a result, such as z.
		for slices.ContainsFunc(slices.Concat(all, fields), func(f field[R]) bool { return f.Name == heading }) {
			heading = "param_" + heading
		}
		all = append(all, setting(heading, func(r R) Cell {
			_, params := r.subject()
			return ValueCell(params.Get(name))
		}))
	}
	return tableOf(records, append(all, fields...)...)
}

// paramNames merges the records' names of parameters, keeping the order of each.
func paramNames[R pointRecord](records []R) []string {
	var names []string
	for _, record := range records {
		_, params := record.subject()
		next := len(names)
		for _, p := range slices.Backward(params) {
			if i := slices.Index(names, p.Name); i >= 0 {
				next = i
			} else {
				names = slices.Insert(names, next, p.Name)
			}
		}
	}
	return names
}

// noteIf adds a note, once, if the condition holds.
func (t *Table) noteIf(condition bool, note string) {
	if condition && !slices.Contains(t.Notes, note) {
		t.Notes = append(t.Notes, note)
	}
}
