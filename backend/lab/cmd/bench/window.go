package main

import (
	"fmt"
	"os/exec"
	"regexp"
	"time"

	"pinbox/backend/lab"
)

// window reports BenchmarkWork, which is among the desktop's tests because they have the screen.
func (b *bench) window() {
	root, err := lab.Root()
	b.check(err)
	cmd := exec.Command("go", "test", "-run=^$", "-bench=^BenchmarkWork$", fmt.Sprintf("-benchtime=%dx", b.runs), "./test/desktop")
	cmd.Dir = root
	output := b.must(cmd)
	metric := func(name string) time.Duration {
		found := regexp.MustCompile(`([\d.]+) ` + name + `-ms`).FindStringSubmatch(output)
		if found == nil {
			b.t.Fatalf("no time for %s in:\n%s", name, output)
		}
		took, err := time.ParseDuration(found[1] + "ms")
		b.check(err)
		return took
	}
	b.add(row{name: "diff, window", input: "2,000 files changed", ours: metric("diff"), peer: "docker exec git diff", theirs: metric("git")})
	b.add(row{name: "terminal output, window", input: "300,000 lines", ours: metric("terminal"), peer: "docker exec -t cat, not drawn", theirs: metric("cat")})
}
