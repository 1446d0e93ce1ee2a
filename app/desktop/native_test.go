package desktop

import (
	"syscall"
	"testing"
)

func TestAClipboardWithNoTextIsNoError(t *testing.T) {
	if text, err := pasted("", syscall.Errno(0)); text != "" || err != nil {
		t.Errorf("with no text: %q, %v", text, err)
	}
	if _, err := pasted("", syscall.Errno(5)); err == nil {
		t.Error("a refusal was hidden")
	}
}
