package picture

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

const printDPI = 300

// PNG encodes the picture at 300 dpi, with a palette of 256 colours.
func (d *Picture) PNG() ([]byte, error) {
	shapes := slices.Clone(d.Shapes)
	for _, l := range d.Labels {
		for _, g := range l.Glyphs {
			shapes = append(shapes, l.outline(g))
		}
	}
	page := vg.Rectangle{Min: vg.Point{Y: -d.Height}, Max: vg.Point{X: d.Width}}
	var out bytes.Buffer
	if err := png.Encode(&out, paletted(Rasterize(shapes, page, printDPI))); err != nil {
		return nil, err
	}
	return withResolution(out.Bytes()), nil
}

// Rasterize paints on white the part of the shapes that lies in an area.
func Rasterize(shapes []Shape, area vg.Rectangle, dpi int) *image.RGBA {
	canvas := vgimg.NewWith(vgimg.UseWH(area.Size().X, area.Size().Y), vgimg.UseDPI(dpi))
	canvas.Translate(area.Min.Scale(-1))
	for _, s := range shapes {
		canvas.SetColor(s.Colour)
		if s.width == 0 {
			canvas.Fill(s.Path)
			continue
		}
		canvas.SetLineWidth(s.width)
		canvas.SetLineDash(s.dashes, 0)
		canvas.Stroke(s.Path)
	}
	return canvas.Image().(*image.RGBA)
}

// eachRun calls visit for each run of equal pixels.
func eachRun(img *image.RGBA, visit func(pixel uint32, start, end int)) {
	at := func(i int) uint32 { return binary.LittleEndian.Uint32(img.Pix[4*i:]) }
	for start, size := 0, len(img.Pix)/4; start < size; {
		pixel, end := at(start), start+1
		for end < size && at(end) == pixel {
			end++
		}
		visit(pixel, start, end)
		start = end
	}
}

// paletted reduces an image to its 256 commonest colours, which more than halves the file. A figure has fewer flat
// colours than that, so only the shades of anti-aliased edges change.
func paletted(img *image.RGBA) *image.Paletted {
	const similar = 0x00f8f8f8 // colours that agree in these bits compete for one entry
	counts := map[uint32]int{}
	eachRun(img, func(pixel uint32, start, end int) { counts[pixel] += end - start })
	commonest := slices.SortedFunc(maps.Keys(counts), func(a, b uint32) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})

	var palette color.Palette
	index := map[uint32]uint8{}
	for _, pixel := range commonest {
		if _, known := index[pixel&similar]; known {
			continue
		}
		colour := color.RGBA{uint8(pixel), uint8(pixel >> 8), uint8(pixel >> 16), 255}
		if len(palette) < 256 {
			palette = append(palette, colour)
		}
		index[pixel&similar] = uint8(palette.Index(colour))
	}
	out := image.NewPaletted(img.Bounds(), palette)
	eachRun(img, func(pixel uint32, start, end int) {
		entry := index[pixel&similar]
		for i := start; i < end; i++ {
			out.Pix[i] = entry
		}
	})
	return out
}

// withResolution adds the pHYs chunk, which image/png does not write. Without it
// LaTeX and word processors take the image for 72 dpi.
func withResolution(file []byte) []byte {
	const headerEnd = 8 + 12 + 13 // the signature, and IHDR with its framing
	perMetre := uint32(math.Round(printDPI / 0.0254))
	chunk := []byte("\x00\x00\x00\x09pHYs")
	chunk = binary.BigEndian.AppendUint32(chunk, perMetre)
	chunk = binary.BigEndian.AppendUint32(chunk, perMetre)
	chunk = append(chunk, 1) // the unit is the metre
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	return slices.Insert(file, headerEnd, chunk...)
}
