package desktop

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

// BenchmarkStart times the window and an empty Wails app in turn, from exec until the accent colour
// is on the screen. Pinbox paints it, on the primary button, once Docker has listed the sandboxes.
func BenchmarkStart(b *testing.B) {
	d := withOneSandbox(b)
	empty, err := lab.Build("./test/desktop/testdata/empty", desktopTags)
	d.must(err)
	root, _ := lab.Root()
	tokens, err := os.ReadFile(filepath.Join(root, "frontend/src/ui/tokens.css"))
	d.must(err)
	accent := string(regexp.MustCompile(`--accent: #(\w{6})`).FindSubmatch(tokens)[1])
	screen := d.pixels()
	want, err := strconv.ParseUint(accent, 16, 32)
	d.must(err)
	painted := func() bool { return screen.count(func(rgb uint32) bool { return rgb == uint32(want) }) > 2 }
	measure := func(cmd *exec.Cmd) float64 {
		begun := time.Now()
		program := d.start(cmd)
		for !painted() {
			if time.Sleep(4 * time.Millisecond); time.Since(begun) > 20*time.Second {
				d.screenshot("failure")
				b.Fatalf("%s painted nothing", cmd)
			}
		}
		took := time.Since(begun)
		program.stop()
		d.Eventually("the window to go", func() bool { return !painted() })
		return took.Seconds() * 1000
	}
	var ours, theirs []float64
	for b.Loop() {
		ours, theirs = append(ours, measure(d.pinboxDesktop())), append(theirs, measure(d.Command(empty, "#"+accent)))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours), "pinbox-ms")
	b.ReportMetric(median(theirs), "empty-ms")
	b.ReportMetric(median(ours)/median(theirs), "ratio")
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

func withOneSandbox(b *testing.B) *desk {
	d := newDesk(b)
	d.install()
	d.Host.Repo("acme/app").Commit("main", githost.Files{"a": "a"})
	d.MustPinbox("create", "acme/app", "--name", "idle")
	return d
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
