package desktop

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pinbox/backend/lab"
)

// BenchmarkStart times the window and an empty Wails app in turn, from exec until the accent colour
// is on the screen. Pinbox paints it on the primary button, in the frame that has the list and the
// selected sandbox's page, whose controls work by then.
func BenchmarkStart(b *testing.B) { timeStarts(b, withOneSandbox(b)) }

func timeStarts(b *testing.B, d *desk) {
	empty, err := lab.Build("./test/desktop/testdata/empty", desktopTags)
	d.must(err)
	painted := d.showsAccent(primaryButton)
	measure := func(cmd *exec.Cmd) float64 {
		var program *process
		took := d.millis(func() { program = d.start(cmd) }, painted)
		program.stop()
		d.Eventually("the window to go", func() bool { return !painted() })
		return took
	}
	var ours, theirs []float64
	for b.Loop() {
		ours, theirs = append(ours, measure(d.pinboxDesktop())), append(theirs, measure(d.Command(empty, "#"+d.accent())))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours), "pinbox-ms")
	b.ReportMetric(median(theirs), "empty-ms")
	b.ReportMetric(median(ours)/median(theirs), "ratio")
}

// BenchmarkMany times the window's start and `pinbox ls` with 200 sandboxes, and counts their Docker calls.
func BenchmarkMany(b *testing.B) {
	d := withOneSandbox(b)
	d.addSandboxes(199)
	timeStarts(b, d)
	var lists []float64
	for range b.N {
		lists = append(lists, d.millis(func() { d.MustPinbox("ls") }, func() bool { return true }))
	}
	b.ReportMetric(median(lists), "ls-ms")
	ls, window := d.dockerCalls(d.Watch())
	b.ReportMetric(float64(len(ls)), "ls-calls")
	b.ReportMetric(float64(len(window)), "window-calls")
}

// BenchmarkIdle counts what the window and its web processes do while nothing happens.
func BenchmarkIdle(b *testing.B) {
	d := withOneSandbox(b)
	d.startPanel()
	watch := d.Watch()
	program := d.start(d.pinboxDesktop())
	d.awaitTray("idle · running")
	time.Sleep(20 * time.Second) // WebKit tidies up for a while after a page has loaded.
	docker, github, busy := len(watch.Calls()), len(d.Host.Requests()), d.processorTime(program)
	for b.Loop() {
		time.Sleep(3 * time.Second)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(b.Elapsed().Seconds(), "idle-s")
	b.ReportMetric(float64(len(watch.Calls())-docker), "docker-calls")
	b.ReportMetric(float64(len(d.Host.Requests())-github), "github-calls")
	b.ReportMetric((d.processorTime(program)-busy).Seconds()*1000, "cpu-ms")
}

// millis is the time from the start of act until done, which reads the screen.
func (d *desk) millis(act func(), done func() bool) float64 {
	d.t.Helper()
	begun := time.Now()
	for act(); !done(); time.Sleep(time.Millisecond) {
		if time.Since(begun) > 20*time.Second {
			d.screenshot("failure")
			d.t.Fatal("the screen did not change as expected")
		}
	}
	return time.Since(begun).Seconds() * 1000
}

// processorTime adds up the time of a program and its children.
func (d *desk) processorTime(p *process) (total time.Duration) {
	for pid := range strings.FieldsSeq(d.Must("pgrep", "-g", strconv.Itoa(p.cmd.Process.Pid))) {
		stat, _ := os.ReadFile("/proc/" + pid + "/stat")
		_, afterName, _ := strings.Cut(string(stat), ") ")
		const userTime, systemTime, tick = 11, 12, 10 * time.Millisecond
		for _, field := range strings.Fields(afterName)[userTime : systemTime+1] {
			ticks, _ := strconv.Atoi(field)
			total += time.Duration(ticks) * tick
		}
	}
	return total
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
