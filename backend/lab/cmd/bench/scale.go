package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// commits follows a moving branch, with one sandbox at a time.
func (b *bench) commits() {
	count, sample := 200, 20
	if b.quick {
		count, sample = 4, 2
	}
	repo := b.repository("bench/moving", medium, 1)
	edit := editor(repo)
	b.MustPinbox("create", repo.FullName, "--name", "first")
	checkout := b.disk()
	b.MustPinbox("create", repo.FullName, "--name", "second")
	further := b.disk() - checkout
	b.note("A further sandbox at a cached commit takes %s, %.2f%% of the first one's %s (%s; target: under 2%%).",
		bytes(further), 100*float64(further)/float64(checkout), bytes(checkout), size(repo))
	b.MustPinbox("rm", "first")
	b.MustPinbox("rm", "second")

	var times []time.Duration
	var growth []int64
	for i := range count {
		edit()
		sampled := i < sample || i >= count-sample
		var before int64
		if sampled {
			before = b.disk()
		}
		took, _ := b.time(b.overlaid("create", repo.FullName, "--name", "next"))
		if sampled {
			times, growth = append(times, took), append(growth, b.disk()-before)
		}
		b.expectHead(repo, b.overlaid("exec", "next", "--", "git", "rev-parse", "HEAD"))
		b.MustPinbox("rm", "next")
	}
	b.add(row{
		name: fmt.Sprintf("new commit, last %d of %d", sample, count), input: size(repo),
		ours: median(times[sample:]), peer: fmt.Sprintf("the first %d", sample), theirs: median(times[:sample]), within: 1.1,
	})
	b.note("A sandbox at a new commit adds %s over the first %d commits and %s over the last %[2]d (medians). After all %[4]d the cache takes %[5]s.",
		bytes(median(growth[:sample])), sample, bytes(median(growth[sample:])), count, bytes(b.disk()))
}

func bytes(n int64) string { return humanize.Bytes(uint64(max(n, 0))) }

// disk is the space that the world's volumes take. An overlay volume has none of its own.
func (b *bench) disk() int64 {
	names := strings.Fields(b.Docker("volume", "ls", "--quiet", "--filter", "label="+b.Label))
	plain := b.Docker(append([]string{"volume", "inspect", "--format", "{{if not .Options}}{{.Name}}{{end}}"}, names...)...)
	run := []string{"run", "--rm", "--network", "none"}
	for name := range strings.FieldsSeq(plain) {
		run = append(run, "--volume", name+":/volumes/"+name+":ro")
	}
	total, err := strconv.ParseInt(strings.Fields(b.Docker(append(run, b.Getenv("PINBOX_BASE_IMAGE"), "du", "-sB1", "/volumes")...))[0], 10, 64)
	b.check(err)
	return total
}

func (b *bench) huge() {
	repo, little := b.repository("bench/huge", large, 10), b.repository("bench/small", small, 1)
	first := b.overlaid("create", repo.FullName, "--name", "first")
	start := time.Now()
	peak := b.peakMemory(first)
	b.note("First use of %s took %s, and Pinbox's own memory peaked at %s (target: under 100 MB).", size(repo), seconds(time.Since(start)), peak)
	times := b.race(nil, b.creates(b.overlaid, &repo), b.creates(b.overlaid, &little))
	b.add(row{name: "cached commit", input: size(repo), ours: times[0], peer: "the same on " + size(little), theirs: times[1], within: 1.5})
}

// peakMemory runs cmd and watches its high-water mark. The exit status has one too, but that includes this process's.
func (b *bench) peakMemory(cmd *exec.Cmd) string {
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	b.check(cmd.Start())
	peak := "an amount that only Linux reports"
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		_, line, _ := strings.Cut(string(status), "VmHWM:")
		var kibibytes int64
		if _, err := fmt.Sscan(line, &kibibytes); err != nil {
			break // It has ended.
		}
		peak = bytes(kibibytes << 10)
		time.Sleep(10 * time.Millisecond)
	}
	if err := cmd.Wait(); err != nil {
		b.t.Fatalf("%s: %v\n%s", cmd, err, &output)
	}
	return peak
}
