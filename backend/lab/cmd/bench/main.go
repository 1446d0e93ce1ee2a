// Command bench times whole commands of Pinbox beside their peers, inside a
// lab. It prints a Markdown table and draws a chart. See docs/testing.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

type benchmark struct {
	name string
	run  func(*bench)
}

var benchmarks = []benchmark{
	{"small", func(b *bench) { b.create(small) }},
	{"medium", func(b *bench) { b.create(medium) }},
	{"large", func(b *bench) { b.create(large) }},
	{"floor", (*bench).floor},
	{"submodules", (*bench).submodules},
	{"profile", (*bench).profile},
	{"dockerfile", (*bench).dockerfile},
	{"root", (*bench).otherUser},
	{"exec", (*bench).exec},
	{"fork", (*bench).fork},
	{"status", (*bench).status},
	{"build", (*bench).build},
	{"discovery", (*bench).discovery},
	{"commits", (*bench).commits},
	{"huge", (*bench).huge},
	{"diff", (*bench).diff},
	{"push", (*bench).push},
	{"hook", (*bench).hook},
	{"delete", (*bench).delete},
	{"cp", (*bench).cp},
	{"forward", (*bench).forward},
	{"terminal", (*bench).terminal},
	{"window", (*bench).window},
}

type options struct {
	runs         int
	quick        bool
	devcontainer string
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	var names []string
	for _, b := range benchmarks {
		names = append(names, b.name)
	}
	var o options
	flag.IntVar(&o.runs, "runs", 5, "timed runs of each command, after one that warms it up")
	flag.BoolVar(&o.quick, "quick", false, "shrink the inputs, to see that the benchmarks work; the figures mean nothing")
	flag.StringVar(&o.devcontainer, "devcontainer", "devcontainer", "the peer's program")
	only := flag.String("only", strings.Join(names, ","), "the benchmarks to run")
	chart := flag.String("chart", "docs/performance.svg", "where to draw the chart, when small, medium and large have all run")
	flag.Parse()
	chosen := strings.Split(*only, ",")
	if o.runs < 1 || slices.ContainsFunc(chosen, func(name string) bool { return !slices.Contains(names, name) }) {
		return fmt.Errorf("-runs must be at least 1, and -only a list of: %s", strings.Join(names, ","))
	}

	stop := make(chan os.Signal, 1)
	signal.Notify(stop, os.Interrupt, syscall.SIGTERM)
	results := &report{}
	var failures []error
	for _, next := range benchmarks {
		if !slices.Contains(chosen, next.name) {
			continue
		}
		fmt.Fprintln(os.Stderr, "bench:", next.name)
		finished := false
		err := lab.Program(stop, func(t githost.T) {
			next.run(newBench(t, o, results))
			finished = true
		})
		if err != nil { // The others' figures are still worth having.
			failures = append(failures, fmt.Errorf("%s: %w", next.name, err))
		} else if !finished {
			return errors.New("interrupted")
		}
	}
	results.print(o)
	if rows := results.charted(); len(rows) == 9 && (!o.quick || isSet("chart")) {
		failures = append(failures, os.WriteFile(*chart, drawChart(rows), 0o644))
	}
	return errors.Join(failures...)
}

func isSet(name string) (set bool) {
	flag.Visit(func(f *flag.Flag) { set = set || f.Name == name })
	return set
}
