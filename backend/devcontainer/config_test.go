package devcontainer

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"pinbox/backend/devcontainer/features"
)

const sample = `// A "comment" with a { brace
{
	"dockerFile": "Dockerfile", /* the old spelling */
	"containerEnv": {"URL": "http://x/*y*/", "N": 3, "GONE": null,},
	"features": {"./a": {"on": true}, "b/c": "20", "./off": false},
	"forwardPorts": [80, "localhost:81", "db:82", 70000], "appPort": "8080:83",
	"mounts": ["source=a, target=/a,type=volume,volume-opt=device=/,ro", {"type": "bind", "source": "/b", "target": "/b"}],
	"postCreateCommand": {"z": "make all", "a": ["echo", "a b"], "none": ""},
	"Privileged": true,
}`

func TestAConfigReadsTheSameHoweverItIsSaved(t *testing.T) {
	want := Config{Build: Build{Dockerfile: "Dockerfile"}, Features: features.Wanted{"./a": {"on": "true"}, "b/c": {"version": "20"}}}
	want.ContainerEnv = Env{"URL": new(features.Text("http://x/*y*/")), "N": new(features.Text("3")), "GONE": nil}
	want.Ports = Ports{80, 81, 83}
	want.Mounts = []Mount{{Type: "volume", Source: "a", Target: "/a", ReadOnly: true}, {Type: "bind", Source: "/b", Target: "/b"}}
	want.Commands[2] = Command{{"echo", "a b"}, {"/bin/sh", "-c", "make all"}}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, text := range map[string]string{"plain": sample, "BOM and CRLF": "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n"), "UTF-16": wide} {
		if got, err := Parse([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v\nwant %+v", name, got, err, want)
		}
	}
}

func TestAFaultHasItsLineAndColumn(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "line 1, column 1",
		"\n [1]":                              "line 2, column 2: the file must hold one object",
		"{ /* é */ \"image\" \"x\"}":          "line 1, column 19",
		"{\n// why\n  \"runArgs\":  \"-t\"}":  `line 3, column 15: "runArgs" does not take`,
		`{"mounts": ["source=a"]}`:            `line 1, column 12: "mounts"`,
		`{"a":` + strings.Repeat("[", 20_000): "exceeded max depth",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, want %s", text, err, want)
		}
	}
}

func FuzzAnyConfigIsGrantedNothing(f *testing.F) {
	f.Add(sample)
	f.Add(greedy)
	f.Add(`{"workspaceFolder": "${localEnv:A:${}localEnv:SECRET}", "containerEnv": {"A": "${containerWorkspaceFolder}"}, "runArgs": ["-", "--", "-e"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse([]byte(text)); err != nil {
			return
		}
		toolchain := unbuilt(t, text, nil)
		runtime := toolchain.compile(toolchain.parent)
		access, source := runtime.Access, toolchain.readSource()
		for _, mount := range access.Mounts {
			if !mount.Private && mount.Type != "tmpfs" || isReserved(mount.Target) {
				t.Errorf("it mounts %+v", mount)
			}
		}
		if access.Privileged || len(access.CapAdd)+len(access.SecurityOpt)+len(access.RunArgs)+len(runtime.HostEnv) > 0 ||
			toolchain.initializeCommand() != nil || !reflect.ValueOf(source.Options).IsZero() {
			t.Errorf("it has %+v and %+v", runtime, source)
		}
	})
}
