// Package input reads the files that users write: text in the encodings that
// editors save, TOML with the line of every value, and tables as people and
// programs write them. Its errors name the file and line, and suggest the nearest name.
package input

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxBytes is the size of the largest file that is read.
const maxBytes = 1 << 20

// Error is a mistake in a user's file.
type Error struct {
	File string
	Line int // from 1; 0 where the mistake is in no one line
	Err  error
}

// Errorf returns an *Error whose cause is formatted as by fmt.Errorf.
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{file, line, fmt.Errorf(format, args...)}
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// ReadFile returns the text of a file of up to maxBytes: UTF-8, or UTF-16 with a byte-order mark.
func ReadFile(path string) (string, error) { return ReadFileUpTo(path, maxBytes) }

// ReadFileUpTo is [ReadFile] with another limit on the bytes.
func ReadFileUpTo(path string, maxBytes int) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, int64(maxBytes)+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxBytes {
		return "", Errorf(path, 0, "the file is larger than the limit of %d bytes", maxBytes)
	}
	text, _, err := transform.String(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), string(data))
	if err != nil || strings.ContainsRune(text, 0) {
		return "", Errorf(path, 0, "the file is not UTF-8 text; save it as UTF-8")
	}
	return text, nil
}

// Nearest returns the known name of which the given one may be a misspelling, or "".
func Nearest(name string, known []string) (nearest string) {
	const longest = 100
	if len(name) > longest {
		return ""
	}
	least := len(name)/3 + 2
	for _, candidate := range known {
		d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if sortedLetters(name) == sortedLetters(candidate) {
			d = min(d, 1) // swapped letters count as one typo
		}
		if d < least && d < max(len(name), len(candidate)) {
			nearest, least = candidate, d
		}
	}
	return nearest
}

// Suggest returns the end of a message about an unknown name: the nearest known
// name if one is close, as `; did you mean "gap"?`, and else the known names.
func Suggest(name string, known []string) string {
	const listed = 24
	switch nearest := Nearest(name, known); {
	case nearest != "":
		return fmt.Sprintf("; did you mean %q?", nearest)
	case len(known) == 0:
		return ""
	case len(known) > listed:
		return "; known: " + strings.Join(known[:listed], ", ") + ", ..."
	}
	return "; known: " + strings.Join(known, ", ")
}

func sortedLetters(s string) string { return string(slices.Sorted(slices.Values([]rune(s)))) }
