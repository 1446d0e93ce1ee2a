package desktop

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

// BenchmarkPicker times Ctrl+N to the first rows on the screen, with 50 ms added to each request, and
// then keys to the filtered rows. The short list shows what a key costs the web view whatever it does.
func BenchmarkPicker(b *testing.B) {
	for _, repositories := range []int{50, 5000} {
		b.Run(fmt.Sprint(repositories), func(b *testing.B) {
			d := withOneSandbox(b)
			for i := range repositories - 1 {
				d.Host.Repo(fmt.Sprint("acme/service-", i), githost.Description(fmt.Sprint("Serves part ", i)), githost.Updated(time.Now().AddDate(0, 0, -2-i)))
			}
			d.Host.Intercept(githost.Latency(50 * time.Millisecond))
			screen, key := d.pixels(), d.keyboard()
			d.openWindow()
			key("ctrl+n")
			d.awaitPages(repositories / 100)
			rows := screen.settled(pickerRows)
			d.screenshot("picker")

			var first, filtered []float64
			for b.Loop() {
				key("Escape")
				screen.settled(pickerRows)
				d.Host.ClearRequests()
				first = append(first, d.millis(func() { key("ctrl+n") }, func() bool { return bytes.Equal(screen.copy(pickerRows), rows) }))
				d.awaitPages(repositories / 100)
				for _, name := range []string{"1", "2", "BackSpace", "BackSpace", "3", "BackSpace"} {
					before := screen.settled(pickerRows)
					filtered = append(filtered, d.millis(func() { key(name) }, func() bool { return !bytes.Equal(screen.copy(pickerRows), before) }))
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(first), "first-rows-ms")
			b.ReportMetric(median(filtered), "key-ms")
			b.ReportMetric(slices.Max(filtered), "worst-key-ms")
		})
	}
}

// BenchmarkPrefetch times Enter on Create to a ready sandbox on the screen, for Go's own tree: when
// the user presses it at once, when they have lingered in the form, and when an earlier sandbox filled the cache.
func BenchmarkPrefetch(b *testing.B) {
	d := withOneSandbox(b)
	root, err := lab.GoRoot()
	d.must(err)
	var tree []githost.Change
	for _, folder := range []string{"src", "test", "lib", "doc", "api"} {
		tree = append(tree, githost.Tree(folder+"/", filepath.Join(root, folder)))
	}
	repo := d.Host.Repo("acme/go")
	commit := repo.Commit("main", tree...)
	repo.Git("repack", "-adfq")
	key, ready := d.keyboard(), d.showsAccent(primaryButton)
	d.openWindow()

	create := func(linger time.Duration) float64 {
		d.Must("sync")
		key("ctrl+n")
		d.typeText("acme/go")
		key("Return")
		time.Sleep(linger)
		took := d.millis(func() { key("Return") }, ready)
		if head := d.Shell("go-main", "git rev-parse HEAD"); head != commit {
			b.Fatalf("HEAD is %s", head)
		}
		d.MustPinbox("rm", "go-main")
		return took
	}
	var hasty, lingering, cached []float64
	for b.Loop() {
		hasty = append(hasty, create(250*time.Millisecond))
		cached = append(cached, create(time.Second))
		d.MustPinbox("cache", "prune", "--all")
		if kept := d.MustPinbox("cache", "ls"); strings.Contains(kept, "acme/go") {
			b.Fatalf("the cache still has %s", kept)
		}
		lingering = append(lingering, create(5*time.Second))
		d.MustPinbox("cache", "prune", "--all")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(hasty), "at-once-ms")
	b.ReportMetric(median(lingering), "after-5s-ms")
	b.ReportMetric(median(cached), "cached-ms")
}

// openWindow starts the program and waits until it shows a sandbox and is idle.
func (d *desk) openWindow() {
	d.start(d.pinboxDesktop())
	d.Eventually("a sandbox's page", d.showsAccent(primaryButton))
	time.Sleep(time.Second)
}

func (d *desk) awaitPages(n int) {
	d.Eventually("every page", func() bool { return len(d.Host.Requests()) >= n })
	time.Sleep(700 * time.Millisecond)
}

// keyboard presses keys through one xdotool, so that a timing does not include its start.
func (d *desk) keyboard() func(key string) {
	xdotool := d.Command("xdotool", "-")
	script, err := xdotool.StdinPipe()
	d.must(err)
	d.start(xdotool)
	return func(key string) {
		_, err := fmt.Fprintln(script, "key --delay 0", key)
		d.must(err)
	}
}
