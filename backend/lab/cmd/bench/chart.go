package main

import (
	"fmt"
	"strings"
	"time"
)

const chartHead = `<svg xmlns="http://www.w3.org/2000/svg" width="720" height="%d" font-family="system-ui, sans-serif" font-size="12" role="img">
<title>Seconds to a ready sandbox</title>
<style>
.page { fill: #fff } text { fill: #1f2328 } .ours { fill: #2563eb } .theirs { fill: #afb8c1 } .strong { font-weight: 600; font-size: 13px }
@media (prefers-color-scheme: dark) { .page { fill: #0d1117 } text { fill: #e6edf3 } .ours { fill: #58a6ff } .theirs { fill: #57606a } }
</style>
<rect class="page" width="100%%" height="100%%"/>
<text class="strong" x="16" y="26">Seconds to a ready sandbox (shorter is better)</text>
<rect class="ours" x="420" y="16" width="12" height="12"/><text x="438" y="26">Pinbox</text>
<rect class="theirs" x="500" y="16" width="12" height="12"/><text x="518" y="26">%s</text>
`

// drawChart draws a pair of bars for each row, on one scale, under a heading for each input.
func drawChart(rows []row) []byte {
	const left, width, barHeight, rowsPerInput = 124, 440, 13, 3
	var longest time.Duration
	for _, r := range rows {
		longest = max(longest, r.ours, r.theirs)
	}
	var body strings.Builder
	y := 36
	bar := func(class string, took time.Duration, remark string) {
		length := width * took.Seconds() / longest.Seconds()
		fmt.Fprintf(&body, `<rect class="%s" x="%d" y="%d" width="%.1f" height="%d" rx="2"/><text x="%.1f" y="%d">%s%s</text>`+"\n",
			class, left, y, length, barHeight, left+length+6, y+barHeight-2, seconds(took), remark)
		y += barHeight + 2
	}
	for i, r := range rows {
		if i%rowsPerInput == 0 {
			fmt.Fprintf(&body, `<text class="strong" x="16" y="%d">%s</text>`+"\n", y+20, r.input)
			y += 30
		}
		fmt.Fprintf(&body, `<text x="16" y="%d">%s</text>`+"\n", y+18, r.name)
		bar("ours", r.ours, fmt.Sprintf(", %.1f× as fast", r.theirs.Seconds()/r.ours.Seconds()))
		bar("theirs", r.theirs, "")
		y += 8
	}
	return fmt.Appendf(nil, chartHead+"%s</svg>\n", y+8, peerName, &body)
}
