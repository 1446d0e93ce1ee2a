package excerpt

import (
	"fmt"
	"slices"
	"testing"
)

func TestHeadAcceptsEverythingAndKeepsTheStart(t *testing.T) {
	head := make(Head, 0, 8)
	for _, part := range []string{"one\n\n", "\x1btwo\n", "three"} {
		if n, err := head.Write([]byte(part)); n != len(part) || err != nil {
			t.Fatalf("wrote %d bytes of %q: %v", n, part, err)
		}
	}
	if got := head.Lines(); !slices.Equal(got, []string{"one", "␛tw"}) {
		t.Errorf("got %q", got)
	}
}

func TestTailKeepsTheLastLinesWithoutColours(t *testing.T) {
	var tail Tail
	for i := range 1000 {
		fmt.Fprintf(&tail, "\x1b[31m%d\x1b[0m\n", i)
	}
	if got := tail.Lines(); len(tail) > 4<<10 || len(got) != 20 || got[0] != "980" || got[19] != "999" {
		t.Errorf("kept %d bytes, and shows %q", len(tail), got)
	}
}
