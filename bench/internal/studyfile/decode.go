package studyfile

import (
	"math"
	"math/big"
	"reflect"
	"strings"

	"example.org/settle/bench/internal/refusal"
	"example.org/settle/results"
	"example.org/settle/sim/input"
)

// decode fills the fields that have a toml tag, in the structs that the targets point to,
// from a table. It refuses any other key. A field of type *input.Value takes its value as it is.
// Of two fields with one key, the later gets it.
func decode(table *input.Value, targets ...any) error {
	fields := map[string]reflect.Value{}
	var keys []string
	for _, target := range targets {
		for field, value := range reflect.ValueOf(target).Elem().Fields() {
			if key, _, _ := strings.Cut(field.Tag.Get("toml"), ","); key != "" && key != "-" {
				keys, fields[key] = append(keys, key), value
			}
		}
	}
	if err := table.Only(keys...); err != nil {
		return err
	}
	for _, key := range keys {
		if v := table.Get(key); v != nil {
			if err := decodeField(v, fields[key]); err != nil {
				return err
			}
		}
	}
	return nil
}

func decodeField(v *input.Value, field reflect.Value) error {
	switch {
	case field.Type() == reflect.TypeOf(v):
		field.Set(reflect.ValueOf(v))
	case field.Type() == reflect.TypeFor[results.Number]():
		text, err := v.Scalar()
		if err != nil {
			return err
		}
		number, err := input.ParseNumber(text)
		if err != nil {
			return v.Errorf("%s: %w", v.Key, err)
		}
		field.Set(reflect.ValueOf(results.Rat(number.Value)))
	case field.Kind() == reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		return decodeField(v, field.Elem())
	case field.Kind() == reflect.Slice:
		items := v.Each()
		field.Set(reflect.MakeSlice(field.Type(), len(items), len(items)))
		for i, item := range items {
			if err := decodeField(item, field.Index(i)); err != nil {
				return err
			}
		}
	default:
		text, err := v.Scalar()
		if err != nil {
			return err
		}
		if err := decodeScalar(text, field); err != nil {
			return v.Errorf("%s: %w", v.Key, err)
		}
	}
	return nil
}

func decodeScalar(text string, field reflect.Value) error {
	switch field.Kind() {
	case reflect.Bool:
		if text != "true" && text != "false" {
			return refusal.Errorf("%q is neither true nor false", text)
		}
		field.SetBool(text == "true")
	case reflect.Int:
		count, err := ParseCount(text, 0, math.MaxInt32)
		field.SetInt(int64(count))
		return err
	case reflect.Float64:
		number, err := input.ParseNumber(text)
		if err != nil {
			return err
		}
		x, _ := number.Value.Float64()
		field.SetFloat(x)
	default:
		field.SetString(text)
	}
	return nil
}

// ParseCount reads a whole number from low to high, written as 1000000, 1_000_000 or 1e6.
func ParseCount(text string, low, high uint64) (uint64, error) {
	number, err := input.ParseNumber(strings.ReplaceAll(text, "_", ""))
	if err == nil && number.Value.IsInt() && number.Value.Num().IsUint64() {
		if count := number.Value.Num().Uint64(); low <= count && count <= high {
			return count, nil
		}
	}
	return 0, refusal.Errorf("%q is not a whole number from %d to %d, such as 1000 or 1e6", text, low, high)
}

// ParsePrecision reads a share between 0 and 1, written as 0.1% or 0.001.
func ParsePrecision(text string) (float64, error) {
	digits, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	if number, err := input.ParseNumber(strings.TrimSpace(digits)); err == nil {
		if percent {
			number.Value.Quo(number.Value, big.NewRat(100, 1))
		}
		if share, _ := number.Value.Float64(); share > 0 && share < 1 {
			return share, nil
		}
	}
	return 0, refusal.Errorf("%q is not a share above 0 and below 100%%, such as 0.1%% or 0.001", text)
}
