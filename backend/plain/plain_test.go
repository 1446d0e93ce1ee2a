package plain

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTextKeepsWordsAndDropsEscapes(t *testing.T) {
	for input, want := range map[string]string{
		"naïve 日本語\tok\n":            "naïve 日本語\tok\n",
		"\x1b[31mred\x1b[0m":         "red",
		"a\x1b]52;c;c2VjcmV0\x07b":   "ab",
		"safe\rrm -rf":               "saferm -rf",
		"invoice\u202efdp.exe\u0085": "invoicefdp.exe",
	} {
		if got := Text(input); got != want {
			t.Errorf("Text(%q) = %q, want %q", input, got, want)
		}
	}
}

func FuzzNothingSteersATerminal(f *testing.F) {
	f.Add("\x1b[2J\x9b31m\xc2\x9b\u2066x\n", 3)
	f.Fuzz(func(t *testing.T, input string, split int) {
		var streamed strings.Builder
		writer := Writer(&streamed)
		split = max(0, min(split, len(input)))
		_, _ = writer.Write([]byte(input[:split]))
		_, _ = writer.Write([]byte(input[split:]))
		_ = writer.Close()
		for _, output := range []string{Text(input), Line(input), streamed.String()} {
			if !utf8.ValidString(output) || strings.ContainsAny(output, "\x00\x07\x08\r\x1b\x7f\u009b\u009d\u202e\u2066") {
				t.Fatalf("%q came out as %q", input, output)
			}
		}
		if strings.ContainsAny(Line(input), "\n\t") {
			t.Fatalf("%q is not one line", Line(input))
		}
	})
}
