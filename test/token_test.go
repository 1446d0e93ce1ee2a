// Package test follows the token and a sandbox's work through the built CLI. Its folders test the rest of the product.
package test

import (
	"context"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pinbox/app/api"
	"pinbox/backend/github"
	"pinbox/backend/home"
	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
	"pinbox/backend/source"
)

// TestTokenReachesOnlyTheCourier does the main job on a private repository, from
// the CLI and as the window does. PINBOX_TEST_REPO names a real repository to use.
func TestTokenReachesOnlyTheCourier(t *testing.T) {
	w, name := privateRepository(t)
	watcher := w.Watch()
	w.Apply()
	ui := openAsWindow(t, w)
	var outputs []string
	pinbox := func(args ...string) string {
		t.Helper()
		r := w.Pinbox(args...)
		if r.Code != 0 {
			t.Fatalf("pinbox %s: %s", args, r)
		}
		outputs = append(outputs, r.Stdout, r.Stderr)
		return strings.TrimSpace(r.Stdout)
	}

	// Each way in does a checkout of its own, with a token.
	var created api.Sandbox
	if err := json.Unmarshal([]byte(pinbox("create", name, "--name", "cli", "--no-devcontainer", "--json")), &created); err != nil {
		t.Fatal(err)
	}
	ui.ask("listRepositories", api.RepositoriesRequest{Host: created.Repo.Host, Pages: []int{1}}, nil)
	ui.ask("listBranches", api.BranchesRequest{Source: name}, nil)
	var resolved api.Resolved
	ui.ask("resolveSource", api.ResolveRequest{Source: name}, &resolved)
	ui.ask("createSandbox", map[string]any{"pin": resolved.Pin, "name": "window", "options": map[string]any{"depth": 2, "no_devcontainer": true}}, nil)
	w.Eventually("the window's sandbox", func() bool {
		var got api.Sandbox
		ui.ask("getSandbox", api.SandboxName{Name: "window"}, &got)
		if got.Failure != nil {
			t.Fatal(got.Failure)
		}
		return got.Status == "running"
	})
	for _, operation := range []string{"listSandboxes", "listCache", "listHosts", "getSettings", "doctor"} {
		ui.ask(operation, api.Empty{}, nil)
	}

	want, _, _ := strings.Cut(w.Must("git", "-c", "credential.helper=", "-c", "credential.helper=!gh auth git-credential", "ls-remote", created.Repo.URL(), "HEAD"), "\t")
	for sandbox, recorded := range map[string]string{"cli": created.Commit, "window": resolved.Pin.Commit} {
		inside := func(script string) string { return pinbox("exec", sandbox, "--", "sh", "-c", script) }
		if head := inside("cat .git/HEAD"); head != want || recorded != want {
			t.Errorf("%s: HEAD is %s and the record says %s, but the host has %s", sandbox, head, recorded, want)
		}
		if changes := inside("git status --porcelain"); changes != "" {
			t.Errorf("%s: the checkout differs from its commit:\n%s", sandbox, changes)
		}
		config := inside("git config --local --list")
		if !strings.Contains(config+"\n", "remote.origin.url="+created.Repo.URL()+"\n") || uncleanConfig.MatchString(config) {
			t.Errorf("%s: .git/config is not clean:\n%s", sandbox, config)
		}
		if left := inside("ls -A /run/pinbox 2>/dev/null; find .git -name '*.lock' -o -name 'tmp_*'"); left != "" {
			t.Errorf("%s: transient files are left:\n%s", sandbox, left)
		}
		inside("env; printf 'url=%s\\n\\n' \"$(git remote get-url origin)\" | git credential fill 2>&1; true")
		pinbox("inspect", sandbox)
		pinbox("logs", sandbox)
	}

	receivers := watcher.SentTo(w.Token)
	if len(receivers) < 2 {
		t.Errorf("the token went over exec stdin to %q, want a courier for each checkout", receivers)
	}
	for _, container := range receivers {
		if role := watcher.Role(container); role != "courier" {
			t.Errorf("a container with the role %q was sent the token", role)
		}
		w.Eventually("the courier and its tmpfs to go", func() bool { return w.Run(w.Command("docker", "inspect", container)).Code != 0 })
	}
	watcher.AssertHidden(w.Token, slices.Concat(outputs, ui.replies)...)

	planted := githost.NewToken()
	plant := w.Command("pinbox", "exec", "cli", "--", "sh", "-c", "base64 >.git/planted")
	plant.Stdin = strings.NewReader("x-access-token:" + planted)
	w.Run(plant)
	if leaks := watcher.Leaks(planted); len(leaks) != 1 || !strings.HasPrefix(leaks[0], "volume ") {
		t.Errorf("a token planted in the workspace was found in %q", leaks)
	}

	pinbox("rm", "cli")
	ui.ask("deleteSandbox", api.DeleteRequest{Name: "window"}, nil)
	pinbox("cache", "prune")
	if left := w.DockerObjects(); len(left) > 0 {
		t.Errorf("left after delete and prune: %q", left)
	}
	watcher.AssertHidden(w.Token, slices.Concat(outputs, ui.replies)...)
}

var uncleanConfig = regexp.MustCompile(`(?im)^(credential\.|http\.|url\.|include|core\.askpass)|://[^/\n]*@|/run/pinbox`)

func privateRepository(t *testing.T) (*lab.World, string) {
	if name := os.Getenv("PINBOX_TEST_REPO"); name != "" {
		spec, err := source.Parse(name, github.DefaultHost())
		if err != nil {
			t.Fatal(err)
		}
		return lab.Real(t, spec.Repo.Host), spec.Repo.URL()
	}
	w := lab.New(t)
	return w, w.AddSamples().FullName
}

// windowCalls makes the calls of a UI, and keeps every reply and event as the page would get it.
type windowCalls struct {
	t       *testing.T
	service *api.Service
	replies []string
}

func openAsWindow(t *testing.T, w *lab.World) *windowCalls {
	folders, err := home.At(w.Home)
	if err != nil {
		t.Fatal(err)
	}
	service, err := api.Open(context.Background(), folders)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { service.Close() })
	return &windowCalls{t: t, service: service}
}

func (c *windowCalls) ask(name string, request, into any) {
	c.t.Helper()
	keep := func(value any) {
		encoded, err := json.Marshal(value)
		if err != nil {
			c.t.Error(err)
		}
		c.replies = append(c.replies, string(encoded))
	}
	operations := api.Operations()
	body, _ := json.Marshal(request)
	reply, failure := operations[slices.IndexFunc(operations, func(o api.Operation) bool { return o.Name == name })].Invoke(c.t.Context(), c.service, body, keep)
	if failure != nil {
		c.t.Fatalf("%s: %v", name, failure)
	}
	keep(reply)
	if into != nil {
		if err := json.Unmarshal([]byte(c.replies[len(c.replies)-1]), into); err != nil {
			c.t.Fatal(err)
		}
	}
}
