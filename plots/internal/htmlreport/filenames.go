package htmlreport

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// fileNames hands out names that are safe and distinct on Linux, macOS and Windows, and in \includegraphics.
type fileNames map[string]bool

var windowsDevice = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)$`)
})

// take returns an unused name, without extension, as close to the wanted one as is safe. If nothing of that is
// left, it starts from otherwise.
func (taken fileNames) take(wanted, otherwise string) string {
	const longest = 50 // characters, of up to four bytes
	words := strings.FieldsFunc(norm.NFKC.String(wanted), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit) && r != '_'
	})
	letters := []rune(strings.Join(words, "-"))
	stem := cmp.Or(string(letters[:min(len(letters), longest)]), otherwise)
	if windowsDevice().MatchString(stem) {
		stem += "_"
	}
	folded := func(name string) string { return strings.ToLower(strings.ToUpper(name)) }
	name := stem
	for i := 2; taken[folded(name)]; i++ {
		name = fmt.Sprint(stem, "-", i)
	}
	taken[folded(name)] = true
	return name
}
