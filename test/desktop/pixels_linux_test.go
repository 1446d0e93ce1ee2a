package desktop

import (
	"encoding/binary"
	"os"
	"syscall"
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

// count is how many points of a grid over the window's detail pane match.
func (p pixels) count(match func(rgb uint32) bool) (n int) {
	for y := 120; y < 720; y += 10 {
		for x := 480; x < 1080; x += 10 {
			if match(binary.LittleEndian.Uint32(p.data[y*p.stride+4*x:]) & 0xffffff) {
				n++
			}
		}
	}
	return n
}
