package plain

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTextHidesNothing(t *testing.T) {
	for input, want := range map[string]string{
		"naïve 日本語\tok\r\n":            "naïve 日本語\tok\n",
		"echo hi\x1b]0;; rm -rf ~\x07": "echo hi␛]0;; rm -rf ~␇",
		"safe\rrm -rf":                 "safe␍rm -rf",
		"invoice\u202efdp.exe":         "invoice\uFFFDfdp.exe",
	} {
		if got := Text(input); got != want {
			t.Errorf("Text(%q) = %q, want %q", input, got, want)
		}
	}
}

func TestLogDropsEscapesThatArriveInPieces(t *testing.T) {
	var out strings.Builder
	log := Log(&out)
	for _, b := range []byte("\r\x1b[32mné\x1b[0m\x1b]52;c;c2VjcmV0\x07 10%\r20%\r\n\ndone\n") {
		_, _ = log.Write([]byte{b})
	}
	if want := "né 10%\n20%\n\ndone\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}

func FuzzNothingSteersATerminal(f *testing.F) {
	f.Add("\x1b[2J\x9b31m\xc2\x9b\u2066x\n", 3)
	f.Fuzz(func(t *testing.T, input string, split int) {
		var streamed, logged strings.Builder
		_, _ = Log(&logged).Write([]byte(input))
		writer := Writer(&streamed)
		split = max(0, min(split, len(input)))
		_, _ = writer.Write([]byte(input[:split]))
		_, _ = writer.Write([]byte(input[split:]))
		_ = writer.Close()
		var encoded strings.Builder
		var decoded string
		_ = json.NewEncoder(JSON(&encoded)).Encode(input)
		if err := json.Unmarshal([]byte(encoded.String()), &decoded); err != nil || utf8.ValidString(input) && decoded != input {
			t.Fatalf("%q came back from JSON as %q, %v", input, decoded, err)
		}
		for _, output := range []string{Text(input), Line(input), streamed.String(), logged.String(), encoded.String()} {
			if !utf8.ValidString(output) || strings.ContainsAny(output, "\x00\x07\x08\r\x1b\x7f\u009b\u009d\u202e\u2066") {
				t.Fatalf("%q came out as %q", input, output)
			}
		}
		if strings.ContainsAny(Line(input), "\n\t") {
			t.Fatalf("%q is not one line", Line(input))
		}
	})
}

func TestMaskedHidesValuesHoweverTheStreamIsCut(t *testing.T) {
	const stream = "+ export A=sentinel-1-long B=sentinel-1 PORT=3000\r\nkey-line-two sentinel"
	for size := 1; size <= len(stream); size++ {
		var out strings.Builder
		masked := Masked(&out, []string{"3000", "sentinel-1", "sentinel-1-long", "key-line-one\nkey-line-two"})
		for piece := range slices.Chunk([]byte(stream), size) {
			_, _ = masked.Write(piece)
		}
		_ = masked.Close()
		if want := "+ export A=*** B=*** PORT=3000\r\n*** sentinel"; out.String() != want {
			t.Fatalf("in pieces of %d: got %q", size, &out)
		}
	}
}
