package results

// Trend is what one series of a sweep shows along a parameter: a fit, or where a quantity is least or greatest.
type Trend struct {
	Series string // the model and the other parameters
	Kind   string // "fit", "least" or "greatest"
	Of     Quantity
	Along  string

	// Value is the rate of the fitted Law, whose interval is from Low to High, or else the extreme value.
	Value, Low, High Number
	Law              Fit
	// At is the parameter's value at the extreme, and Tied lists those that cannot be told from it.
	At, Tied string

	Finding string // in words, to follow the name of the series
}

// String gives the trend as a sentence.
func (t Trend) String() string { return t.Series + ": " + t.Finding }

// TrendTableName is the name of a study's table of trends.
const TrendTableName = "trends"

// TrendTable has a row for each trend.
func TrendTable(trends []Trend) Table {
	table := Table{Name: TrendTableName, Caption: "Fits and extremes.",
		Columns: Columns("series", "kind", "of", "along", "law", "value", "low", "high", "at", "tied", "finding")}
	for i := 1; i < len(table.Columns)-1; i++ {
		table.Columns[i].Detail = true // the finding says it all
	}
	for _, t := range trends {
		table.Rows = append(table.Rows, []Cell{
			TextCell(t.Series), TextCell(t.Kind), TextCell(string(t.Of)), TextCell(t.Along), TextCell(string(t.Law)),
			NumberCell(t.Value), NumberCell(t.Low), NumberCell(t.High), TextCell(t.At), TextCell(t.Tied), TextCell(t.Finding),
		})
	}
	return table
}
