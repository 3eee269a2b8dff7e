package picture

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// subsetTag returns the six capitals and the plus sign that start the name of a font's subset (ISO 32000, 9.6.4).
func subsetTag(sum uint32) string {
	tag := []byte("AAAAAA+")
	for i := range 6 {
		tag[i], sum = 'A'+byte(sum%26), sum/26
	}
	return string(tag)
}

// unicodeMap returns the ToUnicode stream of fonts whose codes are the characters themselves (ISO 32000, 9.10.3).
// A range may vary in its last byte only, so each character has an entry of its own.
func unicodeMap(chars []rune) string {
	const mostInBlock = 100
	var cmap strings.Builder
	cmap.WriteString("/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n" +
		"/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n" +
		"/CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n")
	for block := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(chars))), mostInBlock) {
		fmt.Fprintf(&cmap, "%d beginbfchar\n", len(block))
		for _, char := range block {
			fmt.Fprintf(&cmap, "<%04X> <%04[1]X>\n", char)
		}
		cmap.WriteString("endbfchar\n")
	}
	cmap.WriteString("endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend")
	return fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", cmap.Len(), cmap.String())
}

var (
	// fpdfUnicodeMap matches the ToUnicode stream that fpdf gives every font.
	fpdfUnicodeMap = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)<</Length \d+>>\nstream\n/CIDInit .*\nendstream`)
	})
	// xrefEntry matches an object's entry in the cross-reference table, which starts with its offset.
	xrefEntry = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{10} 00000 n`) })
)

// withStandardFonts renames the fonts of a file by fpdf, and gives them a ToUnicode stream. fpdf has no setting for either.
func withStandardFonts(file []byte, names *strings.Replacer, toUnicode string) ([]byte, error) {
	return editObjects(file, func(object []byte) []byte {
		if !bytes.Contains(object, []byte("\nstream\n")) {
			return []byte(names.Replace(string(object)))
		}
		return fpdfUnicodeMap().ReplaceAllLiteral(object, []byte(toUnicode))
	})
}

// editObjects passes each object of a PDF through edit, and corrects the cross-reference table (ISO 32000, 7.5.4).
func editObjects(file []byte, edit func(object []byte) []byte) ([]byte, error) {
	table, end := bytes.LastIndex(file, []byte("\nxref\n"))+1, bytes.LastIndex(file, []byte("startxref"))
	offsetOf := func(entry []byte) int {
		offset, _ := strconv.Atoi(string(entry[:10])) // these are digits
		return offset
	}
	if table == 0 || end < table {
		return nil, errors.New("the PDF has no cross-reference table")
	}
	bounds := []int{0, table} // the header comes before the first object
	for _, entry := range xrefEntry().FindAll(file[table:end], -1) {
		bounds = append(bounds, offsetOf(entry))
	}
	slices.Sort(bounds)
	var out []byte
	moved := map[int]int{}
	for i, next := range bounds[1:] {
		moved[bounds[i]], out = len(out), append(out, edit(file[bounds[i]:next])...)
	}
	trailer := xrefEntry().ReplaceAllFunc(file[table:end], func(entry []byte) []byte {
		return fmt.Appendf(nil, "%010d 00000 n", moved[offsetOf(entry)])
	})
	return fmt.Appendf(out, "%sstartxref\n%d\n%%%%EOF\n", trailer, len(out)), nil
}
