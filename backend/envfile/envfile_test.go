package envfile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"pinbox/backend/fault"
)

func TestValuesAreWhatTheUserMeant(t *testing.T) {
	for text, want := range map[string][]string{
		"":                                    nil,
		"# note\n\n \t\n  # more":             nil,
		`A="x y"`:                             {"A=x y"},
		"export A=1\nexport\tB=2\nexport=3":   {"A=1", "B=2", "export=3"},
		"  A = spaced out  ":                  {"A=spaced out"},
		"A=\nB=''\nC= # note":                 {"A=", "B=", "C="},
		"A=$HOME\nB=\"${HOME} $(id) \\$x\"":   {"A=$HOME", "B=${HOME} $(id) $x"},
		"A=a#b\nB=#fff\nC=c # n\nD='#' # n":   {"A=a#b", "B=#fff", "C=c", "D=#"},
		"A=a=b==":                             {"A=a=b=="},
		`A={"k": "v"}`:                        {`A={"k": "v"}`},
		"A=\"one\n# two\nB=3\"\nC='x\ny'":     {"A=one\n# two\nB=3", "C=x\ny"},
		`A="a\nb \"q\" \\ \d"` + "\nB='a\\n'": {"A=a\nb \"q\" \\ \\d", `B=a\n`},
		`A=C:\new\`:                           {`A=C:\new\`},
		"A=`it's \"so\"`":                     {`A=it's "so"`},
		"A=1\nB=2\nA=3":                       {"A=3", "B=2"},
		"A=é日本":                               {"A=é日本"},
	} {
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		for _, saved := range []string{text, text + "\n", "\uFEFF" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), utf16} {
			if got, err := Parse("f", []byte(saved)); err != nil || !slices.Equal(got, want) {
				t.Errorf("%q: got %q, %v; want %q", saved, got, err, want)
			}
		}
	}
}

func TestAnErrorHasTheLineNumberAndNoneOfItsText(t *testing.T) {
	for _, line := range []string{
		"SENTINEL", "export SENTINEL", "SENTINEL: value", "=SENTINEL", "1SENTINEL=x", "two SENTINEL=x", `A="SENTINEL`,
		`A="x"SENTINEL`, `A='SENTINEL` + "\nB='y'", "A=SENTINEL\x00", "A=SENTINEL\xff", "A=“SENTINEL”", "A=" + strings.Repeat("SENTINEL", 17<<10),
	} {
		_, err := Parse("secrets/f", []byte("# note\r\nOK=\"two\r\nlines\"\r\n"+line+"\r\n"))
		if err == nil || !strings.HasPrefix(err.Error(), "Line 4 of secrets/f ") || strings.Contains(fmt.Sprintf("%#v", err), "SENTINEL") {
			t.Errorf("%.30q: got %v", line, err)
		}
	}
}

func TestSetLeavesOtherLinesAlone(t *testing.T) {
	for before, want := range map[string]string{
		"":              "T=new\n",
		"A=1":           "A=1\nT=new\n",
		"# T=old\r\n":   "# T=old\r\nT=new\r\n",
		"T= # note\n":   "T=new # note\n",
		"T='old'#note":  "T=new #note",
		"A='\nT=in'\n":  "A='\nT=in'\nT=new\n",
		"TT=1\nT=\nT=2": "TT=1\nT=new\nT=new",
		" A = 1 \nexport T=\"old\nlines\" # note\n\nB=2": " A = 1 \nexport T=new # note\n\nB=2",
	} {
		if got, err := Set("f", []byte(before), "T", "new"); err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v; want %q", before, got, err, want)
		}
	}
}

// checkSet holds that a file with a variable set reads as before, but for that variable.
func checkSet(fatalf func(string, ...any), content []byte, value string) {
	before, err := Parse("f", content)
	if err != nil {
		if fault.Code(err) != "env_file_invalid" {
			fatalf("unexplained: %v", err)
		}
		return
	}
	edited, err := Set("f", content, "A", value)
	if checkValue("A", value) != nil {
		return
	}
	after, _ := Parse("f", edited)
	isA := func(entry string) bool { return strings.HasPrefix(entry, "A=") }
	if err != nil || !slices.Contains(after, "A="+value) || !slices.Equal(slices.DeleteFunc(before, isA), slices.DeleteFunc(after, isA)) {
		fatalf("%q became %q: %v", content, edited, err)
	}
}

func TestSetChangesOneVariable(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"\nA=", "\nB=", "\r\nexport A =", "x", " ", "#", " #", `"x"`, "'\n'", `\`, "$", "\r"})
	rapid.Check(t, func(t *rapid.T) {
		checkSet(t.Fatalf, []byte("B="+strings.Join(rapid.SliceOf(pieces).Draw(t, "file"), "")), rapid.String().Draw(t, "value"))
	})
}

func FuzzSet(f *testing.F) {
	f.Add([]byte("export A=\"x\\\"\n y\" # note\r\nB='2'\n"), `a "b" \n $c`)
	f.Fuzz(func(t *testing.T, content []byte, value string) { checkSet(t.Fatalf, content, value) })
}
