package desktop

import (
	"bytes"
	"encoding/binary"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"time"

	"pinbox/backend/lab"
)

// Parts of the screen, with the window at its first size and place.
var (
	detailPane    = image.Rect(480, 120, 1080, 720)
	primaryButton = image.Rect(1000, 110, 1150, 160)
	pickerRows    = image.Rect(370, 290, 700, 560)
)

// pixels is the live screen: the X server's XWD file, with 32 bits to a pixel.
type pixels struct {
	data   []byte
	stride int
}

func (d *desk) pixels() pixels {
	file, err := os.Open(d.frame)
	d.must(err)
	defer file.Close()
	info, err := file.Stat()
	d.must(err)
	data, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	d.must(err)
	d.t.Cleanup(func() { _ = syscall.Munmap(data) })
	field := func(index int) int { return int(binary.BigEndian.Uint32(data[4*index:])) }
	const headerBytes, bytesPerLine, colours, bytesPerColour = 0, 12, 19, 12
	return pixels{data: data[field(headerBytes)+field(colours)*bytesPerColour:], stride: field(bytesPerLine)}
}

// count is how many points of a grid over an area match.
func (p pixels) count(area image.Rectangle, match func(rgb uint32) bool) (n int) {
	for y := area.Min.Y; y < area.Max.Y; y += 10 {
		for x := area.Min.X; x < area.Max.X; x += 10 {
			if match(binary.LittleEndian.Uint32(p.data[y*p.stride+4*x:]) & 0xffffff) {
				n++
			}
		}
	}
	return n
}

// copy returns an area as it is now.
func (p pixels) copy(area image.Rectangle) (rows []byte) {
	for y := area.Min.Y; y < area.Max.Y; y += 4 {
		rows = append(rows, p.data[y*p.stride+4*area.Min.X:y*p.stride+4*area.Max.X]...)
	}
	return rows
}

// settled returns an area once it has stopped changing.
func (p pixels) settled(area image.Rectangle) []byte {
	for {
		before := p.copy(area)
		if time.Sleep(150 * time.Millisecond); bytes.Equal(before, p.copy(area)) {
			return before
		}
	}
}

// accent is the primary button's colour, as six hex digits.
func (d *desk) accent() string {
	root, _ := lab.Root()
	tokens, err := os.ReadFile(filepath.Join(root, "frontend/src/ui/tokens.css"))
	d.must(err)
	return string(regexp.MustCompile(`--accent: #(\w{6})`).FindSubmatch(tokens)[1])
}

func (d *desk) showsAccent(area image.Rectangle) func() bool {
	screen := d.pixels()
	want, err := strconv.ParseUint(d.accent(), 16, 32)
	d.must(err)
	return func() bool { return screen.count(area, func(rgb uint32) bool { return rgb == uint32(want) }) > 2 }
}
