package results

import (
	"fmt"
	"slices"
	"strings"
)

// FieldError is a bad value in the description of a figure, table or style.
type FieldError struct {
	Key   string // the field's toml key
	Cause string
}

func (e *FieldError) Error() string { return e.Key + " " + e.Cause }

// oneOf returns a FieldError unless the value is unset or allowed.
func oneOf[T comparable](key string, value T, allowed ...T) error {
	var unset T
	if value == unset || slices.Contains(allowed, value) {
		return nil
	}
	return &FieldError{key, fmt.Sprintf("is %#v, but must be one of %s", value, listed(allowed))}
}

// joined spells each item, and joins the words with a separator.
func joined[T any](items []T, separator string, spell func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = spell(item)
	}
	return strings.Join(words, separator)
}

func listed[T comparable](values []T) string {
	return joined(values, ", ", func(value T) string { return fmt.Sprint(value) })
}

// within returns a FieldError unless the value is unset or lies from low to high.
func within(key string, value, low, high float64, unit string) error {
	if value == 0 || value >= low && value <= high {
		return nil
	}
	return &FieldError{key, fmt.Sprintf("is %v, but must be from %v to %v %s", value, low, high, unit)}
}
