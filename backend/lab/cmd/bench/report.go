package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"
)

// row compares one of Pinbox's times with another time from the same rounds.
type row struct {
	name, input, peer    string
	ours, theirs, copied time.Duration
	// A target is one of: at least so many times faster, or at most so many times as long.
	faster, within float64
}

func (r row) markdown() string {
	speedUp := r.theirs.Seconds() / r.ours.Seconds()
	result, target, met := fmt.Sprintf("%.2f× as long", 1/speedUp), "", true
	switch {
	case r.faster > 0:
		result, target, met = fmt.Sprintf("%.2f× as fast", speedUp), fmt.Sprintf("at least %g×", r.faster), speedUp >= r.faster
	case r.within > 0:
		target, met = fmt.Sprintf("at most %g×", r.within), 1/speedUp <= r.within
	}
	if !met {
		target += ", **missed**"
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s | %s | %s | %s |", r.name, r.input, seconds(r.ours), r.peer, seconds(r.theirs), result, target, seconds(r.copied))
}

func seconds(d time.Duration) string {
	switch {
	case d == 0:
		return ""
	case d < 100*time.Millisecond:
		return fmt.Sprintf("%.3f s", d.Seconds())
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

type report struct {
	rows  []row
	notes []string
}

func (r *report) add(row row) {
	fmt.Fprintln(os.Stderr, " ", row.markdown())
	r.rows = append(r.rows, row)
}

func (r *report) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

// charted returns the rows of the three tree sizes.
func (r *report) charted() []row {
	return slices.DeleteFunc(slices.Clone(r.rows), func(r row) bool { return r.copied == 0 })
}

func (r *report) print(o options) {
	fmt.Println("| what | input | Pinbox | compared with | which takes | Pinbox is | target | Pinbox without overlay |")
	fmt.Println("|---|---|--:|---|--:|--:|---|--:|")
	for _, row := range r.rows {
		fmt.Println(row.markdown())
	}
	fmt.Println()
	for _, note := range r.notes {
		fmt.Println("-", note)
	}
	fmt.Printf("- Medians of %d interleaved runs after a warm-up, on %s/%s with %d cores.\n", o.runs, runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if o.quick {
		fmt.Println("- A quick run on shrunken inputs: these figures mean nothing.")
	}
}
