package devcontainer

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"pinbox/backend/box"
	"pinbox/backend/home"
	"pinbox/backend/source"
	"pinbox/backend/store"
)

const greedy = `{
	"privileged": true, "securityOpt": ["seccomp=unconfined"], "runArgs": ["--init", "-v", "/:/host", "--env-file", ".env",
		"-v", "/anonymous", "--volume=x:/workspace/out:rw", "--tmpfs", "/workspaces/app/tmp:size=1m", "--mount=target=${containerWorkspaceFolder}/bin"],
	"build": {"options": ["--network=host"], "args": {"BUILDKIT_SYNTAX": "x", "A": "${env:SECRET:unset}"}},
	"mounts": ["source=cache,target=/cache", "source=own-${devcontainerId},target=/own", "source=x,target=${containerWorkspaceFolder}/node_modules",
		"type=bind,source=${localWorkspaceFolder}/..,target=/up", "type=tmpfs,target=/.pinbox/guard", "type=tmpfs,target=/workspace/build"]
}`

func unbuilt(t *testing.T, text string, db *store.Store) *Toolchain {
	config, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	sandbox := box.Sandbox{ID: "id", Plan: box.Plan{AllowPrivilege: true}, Pin: source.Pin{Repo: source.Repo{Host: "h", Path: "o/app"}, Ref: "refs/heads/main"}}
	return &Toolchain{job: Job{Sandbox: sandbox}, config: config, folders: foldersOf(config, "app"), gate: &gate{sandbox: sandbox, stored: Approvals(db)}}
}

func TestWhoIsAskedAndWhatIsKept(t *testing.T) {
	folders, _ := home.At(t.TempDir())
	db, err := store.Open(t.Context(), folders)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	t.Setenv("SECRET", "value")
	pull := func(s *box.Sandbox) { s.Pin.Ref = "refs/pull/1/head" }
	for _, step := range []struct {
		name    string
		change  func(*box.Sandbox)
		approve bool
		asked   int
		granted bool
	}{
		{"a refusal", nil, false, 6, false},
		{"a pull request", pull, true, 6, true},
		{"a branch after that", nil, true, 6, true},
		{"the branch again", nil, false, 0, true},
		{"a pull request after that", pull, false, 6, false},
		{"a bare commit", func(s *box.Sandbox) { s.Pin.Ref = "" }, false, 6, false},
		{"another repository", func(s *box.Sandbox) { s.Pin.Repo.Path = "x/app" }, false, 6, false},
		{"a config that a sandbox could have edited", func(s *box.Sandbox) { s.Used = true }, false, 6, false},
		{"a workflow with no privilege", func(s *box.Sandbox) { pull(s); s.Plan.AllowPrivilege = false }, false, 2, false},
	} {
		toolchain := unbuilt(t, greedy, db)
		if step.change != nil {
			step.change(&toolchain.gate.sandbox)
		}
		var asked []string
		toolchain.gate.ask = func(_ context.Context, question box.Question) (box.Answer, error) {
			asked = append(asked, question.Items...)
			return box.Answer{Approved: step.approve}, nil
		}
		toolchain.readSource()
		if err := toolchain.settle(t.Context()); err != nil || len(asked) != step.asked {
			t.Errorf("%s: asked %q, %v", step.name, asked, err)
		}
		want := box.HostAccess{Mounts: []box.Mount{
			{Type: "volume", Source: "cache", Target: "/cache", Seed: true, Private: !step.granted},
			{Type: "volume", Source: "own-${devcontainerId}", Target: "/own", Seed: true, Private: true},
			{Type: "volume", Target: "/anonymous", Seed: true, Private: true},
		}}
		wantSource := imageSource{Args: map[string]string{"A": "unset"}}
		if step.granted {
			want.Privileged, want.SecurityOpt, want.RunArgs = true, []string{"seccomp=unconfined"}, []string{"--volume=/:/host"}
			wantSource.Args["A"], wantSource.Options.Network = "value", "host"
		}
		if got, gotSource := toolchain.access(), toolchain.readSource(); !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotSource, wantSource) || len(toolchain.ignored) != 3 {
			t.Errorf("%s: got %+v and %+v, passing over %q", step.name, got, gotSource, toolchain.ignored)
		}
	}
}

func TestOnlyApprovedVariablesAreEverExpanded(t *testing.T) {
	t.Setenv("SECRET", "value")
	t.Setenv("ALLOWED", "fine")
	toolchain := unbuilt(t, `{"remoteEnv": {"A": "${localEnv:ALLOWED}", "B": "${localEnv:X:$}{localEnv:SECRET}", "C": "${containerEnv:PLANTED}"}}`, nil)
	toolchain.gate.granted = []string{`Read your environment variable "ALLOWED"`}
	toolchain.parent.Env = []string{"PLANTED=${localEnv:SECRET}"}
	runtime := toolchain.compile(toolchain.parent)
	if got, want := Expand(runtime.ExecEnv, runtime.HostEnv), []string{"A=fine", "B=${localEnv:SECRET}", "C=${localEnv:SECRET}"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheExpectedFolderLeadsToTheCheckout(t *testing.T) {
	for text, want := range map[string][2]string{
		`{}`:                                {"/workspaces/app", "/workspace"},
		`{"workspaceFolder": "/workspace"}`: {"/workspace", "/workspace"},
		`{"workspaceFolder": "/workspace/${localWorkspaceFolderBasename}"}`:                                            {"/workspace", "/workspace"},
		`{"workspaceFolder": "/go/src/${localWorkspaceFolderBasename}/"}`:                                              {"/go/src/app", "/workspace"},
		`{"workspaceFolder": "/src/web", "workspaceMount": "source=${localWorkspaceFolder},target=/src,type=bind"}`:    {"/src", "/workspace/web"},
		`{"workspaceFolder": "/all/app", "workspaceMount": "source=${localWorkspaceFolder}/..,target=/all,type=bind"}`: {"/all/app", "/workspace"},
	} {
		f := unbuilt(t, text, nil).folders
		if got := [2]string{f.checkout, f.resolve(f.workspace)}; got != want {
			t.Errorf("%s: the link and the commands' folder are %q, want %q", text, got, want)
		}
	}
}

func TestOnlyWhatABuildReadsIsSelected(t *testing.T) {
	patterns, prefixes := splitSources([]string{"./go.*", "/cmd/*/main.go", "../deps/", "web/**/package.json"})
	if want := []string{"go.", "cmd/", "deps", "web"}; !slices.Equal(prefixes, want) {
		t.Errorf("the prefixes are %q, want %q", prefixes, want)
	}
	for e, want := range map[entry][2]bool{
		{kind: "f", path: "go.mod"}: {true}, {kind: "f", path: "sub/go.mod"}: {}, {kind: "d", path: "cmd/a"}: {true}, {kind: "f", path: "cmd/README"}: {},
		{kind: "f", path: "deps/a/b"}: {true}, {kind: "l", path: "deps/link"}: {true}, {kind: "l", path: "cmd/link"}: {true, true}, {kind: "f", path: "deps2"}: {},
	} {
		if selected, followed := e.match(patterns); [2]bool{selected, followed} != want {
			t.Errorf("%+v: selected %t and followed %t, want %v", e, selected, followed, want)
		}
	}
}
