package dockerfile

import (
	"reflect"
	"strings"
	"testing"
)

const sample = `# syntax=stranger/frontend
ARG TAG=1 NAME
FROM --platform=$BUILDPLATFORM golang:${TAG} AS Build
COPY go.mod go.sum /src/
RUN --mount=type=cache,target=/cache \
    --mount=source=scripts,target=/s --mount=from=tools,target=/t make
FROM unused
ADD https://example.com/unused /
FROM --platform=linux/s390x ${NAME:-debian} AS dev
COPY --from=build /out /out
ADD https://example.com/tool /
RUN --network=host <<EOF
FROM smuggled
EOF
FROM dev
COPY . /
`

func TestNeedsAreThoseOfTheTarget(t *testing.T) {
	file, err := Parse(sample)
	if err != nil {
		t.Fatal(err)
	}
	needs, err := file.Resolve("DEV", map[string]string{"TAG": "2"})
	want := Needs{
		Images:  []Parent{{"debian", "linux/s390x"}, {Name: "golang:2"}, {Name: "tools"}},
		Sources: []string{"go.mod", "go.sum", "scripts"},
		Reaches: []string{"ADD https://example.com/tool /", "RUN --network=host <<EOF"}, HostNetwork: true,
	}
	if err != nil || !reflect.DeepEqual(needs, want) {
		t.Errorf("got %+v, %v\nwant %+v", needs, err, want)
	}
	file.IsolateCaches("ours")
	if _, err := file.Downgrade(); err != nil {
		t.Fatal(err)
	}
	text := file.String()
	for part, wanted := range map[string]bool{
		"FROM golang:2 AS Build\nARG PINBOX_CACHE_ours=1\n": true, "--mount=type=cache,target=/cache,id=ours-": true, `["/bin/sh","-c","FROM smuggled\n"]`: true,
		"syntax": false, "unused": false, "\nFROM smuggled": false, "COPY . /": false,
	} {
		if strings.Contains(text, part) != wanted {
			t.Errorf("%q: want %t in\n%s", part, wanted, text)
		}
	}
}

func TestFaultsHaveLines(t *testing.T) {
	for text, want := range map[string]string{
		"FROM a\n\napt-get install b": `line 3: "apt-get" is not a Dockerfile instruction`,
		"FROM a\nRUN <<EOF\nb":        "line 2: unterminated heredoc",
		"# nothing":                   "line 1: there is no FROM",
		"RUN a\nFROM b":               "line 1: RUN comes before the first FROM",
		"ARG A\nFROM $A":              "line 2: FROM names no image",
	} {
		file, err := Parse(text)
		if err == nil {
			_, err = file.Resolve("", nil)
		}
		if err == nil || err.Error() != want {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

// The engine must find in the rewritten file no image and no reach that was not found in the original.
func FuzzRewritingAddsNoNeeds(f *testing.F) {
	f.Add(sample, "x")
	f.Add("# escape=`\nARG NAME\nFROM a$NAME `\n AS b\nCOPY --link <<A <<-B /d/\n1\nA\n\t2\nB\nFROM 0", "$B")
	f.Fuzz(func(t *testing.T, text, name string) {
		file, err := Parse(text)
		if err != nil {
			return
		}
		needs, err := file.Resolve("", map[string]string{"NAME": name})
		if err != nil {
			return
		}
		file.IsolateCaches("ours")
		if _, err := file.Downgrade(); err != nil {
			return
		}
		if file, err = Parse(file.String()); err != nil {
			return
		}
		if again, err := file.Resolve("", nil); err == nil && (!reflect.DeepEqual(again.Images, needs.Images) || len(again.Reaches) > len(needs.Reaches)) {
			t.Errorf("%+v became %+v", needs, again)
		}
	})
}

func TestRenamingChangesImagesAndNoStage(t *testing.T) {
	file, _ := Parse("FROM a AS a\nFROM --platform=linux/s390x b\nCOPY --from=a /x /x\nCOPY --from=c /y /y\nRUN --mount=from=a,target=/a --mount=from=c,target=/c make\n")
	needs, _ := file.Resolve("", nil)
	for i, parent := range needs.Images {
		file.Rename(i, "pin/"+parent.Name)
	}
	want := "FROM pin/a AS a\nFROM --platform=linux/s390x pin/b\nCOPY --from=a /x /x\nCOPY --from=pin/c /y /y\nRUN --mount=from=a,target=/a --mount=from=c,target=/c,from=pin/c make\n"
	if got := file.String(); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestArgumentsCannotMultiplyWithoutEnd(t *testing.T) {
	for argument, want := range map[string]string{
		"${A//./-}-${A//./_}": "1-2-3-1_2_3",
		strings.Repeat("${A//?/", 40) + "a" + strings.Repeat("}", 40): "",
	} {
		file, err := Parse("ARG A=1.2.3\nARG B=" + argument + "\nFROM $B")
		if err != nil {
			t.Fatal(err)
		}
		needs, err := file.Resolve("", nil)
		if (err != nil) != (want == "") || err == nil && needs.Images[0].Name != want {
			t.Errorf("%.30s gave %+v, %v", argument, needs, err)
		}
	}
}

func TestAHereDocumentRunsInItsOwnStagesShell(t *testing.T) {
	file, _ := Parse("ARG BASE=tools\nFROM a AS Tools\nSHELL [\"bash\", \"-c\"]\nFROM b AS other\nRUN <<EOF\none\nEOF\nFROM $BASE\nCOPY --from=other /x /x\nRUN <<EOF\ntwo\nEOF\n")
	_, _ = file.Resolve("", nil)
	_, _ = file.Downgrade()
	if got := file.String(); !strings.Contains(got, `["/bin/sh","-c","one\n"]`) || !strings.Contains(got, `["bash","-c","two\n"]`) {
		t.Errorf("got\n%s", got)
	}
}
