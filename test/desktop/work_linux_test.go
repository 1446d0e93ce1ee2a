package desktop

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

// BenchmarkWork times the real window from a key to the pixels that answer it, in turn with
// docker exec, which draws nothing. `make bench` shows its figures as the rows of "window".
func BenchmarkWork(b *testing.B) {
	d := newDesk(b)
	d.install()
	goRoot, err := lab.GoRoot()
	d.must(err)
	d.Host.Repo("acme/app").Commit("main", githost.Tree("", filepath.Join(goRoot, "src/cmd")))
	d.MustPinbox("create", "acme/app", "--name", "app")
	container := d.Docker("ps", "--quiet", "--latest", "--filter", "label="+d.Label)
	d.Shell("app", `git ls-files '*.go' | head -2000 | while read -r file; do seq -f '// %g' 40 >>"$file"; done
		yes "$(printf 'ok  \033[32mpassed\033[0m  example.com/project/internal/package  0.012s')" | head -300000 >/tmp/log`)
	screen := d.pixels()
	d.start(d.pinboxDesktop())
	d.Must("xdotool", "windowactivate", "--sync", d.awaitWindow())

	shows := func(match func(red, green, blue uint32) bool) func() bool {
		return func() bool {
			return screen.count(detailPane, func(rgb uint32) bool { return match(rgb>>16, rgb>>8&0xff, rgb&0xff) }) > 500
		}
	}
	additions := shows(func(red, green, blue uint32) bool { return green > red+4 && green > blue+4 })
	finished := shows(func(red, green, blue uint32) bool { return red == 255 && green == 0 && blue == 255 })
	// The page takes keys only once it has loaded.
	d.Eventually("the first diff", func() bool { d.press("ctrl+3"); return additions() })

	times := map[string][]float64{}
	measure := func(metric string, begin func(), done func() bool) {
		begun := time.Now()
		for begin(); !done(); time.Sleep(10 * time.Millisecond) {
			if time.Since(begun) > time.Minute {
				d.screenshot("failure")
				b.Fatalf("%s did not finish", metric)
			}
		}
		times[metric] = append(times[metric], time.Since(begun).Seconds()*1000)
	}
	plain := func(metric, sign string, count int, args ...string) {
		var output string
		measure(metric, func() { output = d.Docker(args...) }, func() bool { return strings.Count(output, sign) == count })
	}
	for b.Loop() {
		d.press("ctrl+t")
		d.Eventually("the terminal", func() bool {
			return !additions() && d.Pinbox("exec", "app", "--", "test", "-e", "/dev/pts/0").Code == 0
		})
		d.typeText(`cat /tmp/log; printf '\e[48;2;255;0;255m\e[2J'; read; printf '\e[m\e[2J'`)
		measure("terminal-ms", func() { d.press("Return") }, finished)
		d.press("Return")
		d.Eventually("a clear screen", func() bool { return !finished() })
		plain("cat-ms", "passed", 300000, "exec", "--tty", container, "cat", "/tmp/log")
		measure("diff-ms", func() { d.press("ctrl+3") }, additions)
		plain("git-ms", "\n+++ b/", 2000, "exec", container, "git", "-C", "/workspace", "diff", "HEAD")
	}
	b.ReportMetric(0, "ns/op")
	for metric, all := range times {
		b.ReportMetric(median(all), metric)
	}
}
