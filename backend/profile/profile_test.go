package profile

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/home"
	"pinbox/backend/settings"
	"pinbox/backend/source"
	"pinbox/backend/store"
)

var (
	app    = source.Repo{Host: "github.com", Path: "acme/app"}
	branch = source.Pin{Repo: app, Ref: "refs/heads/main"}
	pull   = source.Pin{Repo: app, Ref: "refs/pull/1/head"}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRegistry(t *testing.T, files map[string]string) *Registry {
	folders := must(home.At(t.TempDir()))
	db := must(store.Open(t.Context(), folders))
	t.Cleanup(func() { _ = db.Close() })
	r := NewRegistry(db, folders)
	for label, content := range files {
		folder, name, _ := strings.Cut(label, "/")
		must(r.Files.Create(Folder(folder), name, content))
	}
	return r
}

func addApp(t *testing.T, r *Registry, fields Changes) Profile {
	fields.GitURL = new("https://github.com/acme/app")
	return must(r.Add(t.Context(), "", fields))
}

func update(t *testing.T, r *Registry, changes Changes) (Profile, error) {
	return r.Update(t.Context(), "app", func(Profile) Changes { return changes })
}

func TestEverySpellingIsOneRepositoryWithOneProfile(t *testing.T) {
	r := newRegistry(t, nil)
	p := must(r.Add(t.Context(), "", Changes{GitURL: new(" https://u:SENTINEL@github.com/acme/App.git/ ")}))
	if p.ID != "app" || p.Name != "App" || strings.Contains(fmt.Sprint(must(r.List())), "SENTINEL") {
		t.Errorf("got %+v", p)
	}
	if found, _, _ := r.For(app); found.ID != "app" {
		t.Error("the profile does not apply to its repository")
	}
	if _, err := r.Add(t.Context(), "again", Changes{GitURL: new("git@github.com:ACME/app.git")}); fault.Code(err) != "git_url_taken" {
		t.Errorf("a second profile: %v", err)
	}
	if _, err := r.Add(t.Context(), "APP", Changes{GitURL: new("other/app")}); fault.Code(err) != "id_taken" {
		t.Errorf("a taken id: %v", err)
	}
	if other := must(r.Add(t.Context(), "", Changes{GitURL: new("other/app")})); other.ID != "app-2" {
		t.Errorf("the next free id is %q", other.ID)
	}
}

func TestAnUpdateKeepsUnsentFieldsAndUnknownCapabilities(t *testing.T) {
	r := newRegistry(t, map[string]string{"secrets/a.env": "A=1"})
	want := addApp(t, r, Changes{EnvFile: new(`.\a.env`), CPUs: new(1.5), Capabilities: map[string]any{"gpu": "all", "old": true}})
	must(update(t, r, Changes{Name: new("Shop"), Capabilities: map[string]any{DockerInDocker: true, "old": nil}}))
	want.Name, want.Capabilities = "Shop", map[string]any{"gpu": "all", DockerInDocker: true}
	if got := must(r.Get("app")); !reflect.DeepEqual(got, want) || got.EnvFile != "a.env" {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestBadFieldsAreRefusedAndNothingChanges(t *testing.T) {
	r := newRegistry(t, map[string]string{"secrets/team/a.env": "A=1", "hooks/h.sh": "true"})
	before := addApp(t, r, Changes{})
	outside := filepath.Join(r.Files.Dir(Hooks), "h.sh")
	for link, target := range map[string]string{"out.env": outside, "dir": r.Files.Dir(Hooks), "in.env": "team/a.env"} {
		must(0, os.Symlink(target, filepath.Join(r.Files.Dir(EnvFiles), link)))
	}
	rows := func(row box.HostCredential) Changes { return Changes{SubmoduleCredentials: &[]box.HostCredential{row}} }
	cases := map[string][]Changes{
		"env_file_missing":              {{EnvFile: new("absent")}},
		"image_layer_file_missing":      {{ImageLayerFile: new("absent")}},
		"hook_file_missing":             {{HookFile: new("absent")}},
		"git_url_invalid":               {{GitURL: new("")}, {GitURL: new("ftp://h/o/r")}},
		"default_base_invalid":          {{DefaultBase: new("a b")}},
		"name_invalid":                  {{Name: new(strings.Repeat("n", 201))}},
		"cpus_invalid":                  {{CPUs: new(-1.0)}},
		"memory_bytes_invalid":          {{MemoryBytes: new(int64(4))}},
		"capabilities_invalid":          {{Capabilities: map[string]any{DockerInDocker: "false"}}},
		codeNoWorkflow:                  {{DisabledWorkflows: &[]string{"spoke"}}},
		"host_invalid":                  {rows(box.HostCredential{Host: "a b", Secret: "s"})},
		"secret_name_invalid":           {rows(box.HostCredential{Host: "h", Secret: "ghp_" + strings.Repeat("x", 36)})},
		"submodule_credentials_invalid": {rows(box.HostCredential{Host: "h", Secret: "s", User: "u:password"})},
	}
	for _, name := range []string{"../hooks/h.sh", `..\hooks\h.sh`, "team/../team/a.env", outside, `C:\a.env`, "out.env", "dir/h.sh", "team", "."} {
		cases["env_file_invalid"] = append(cases["env_file_invalid"], Changes{EnvFile: &name})
	}
	for code, all := range cases {
		for i, changes := range all {
			if _, err := update(t, r, changes); fault.Code(err) != code {
				t.Errorf("%s %d: got %v", code, i, err)
			}
		}
	}
	if after := must(r.Get("app")); !reflect.DeepEqual(after, before) {
		t.Errorf("the profile became %+v", after)
	}
	if offered := r.Files.List(EnvFiles); !slices.Equal(offered, []string{"in.env", "team/a.env"}) {
		t.Errorf("offered %q", offered)
	}
	if _, err := r.Files.Create(EnvFiles, "dir/new", ""); err == nil {
		t.Error("a file was created through a link")
	}
	if _, err := r.Files.Create(EnvFiles, "team/a.env", ""); fault.Code(err) != codeFileExists {
		t.Errorf("creating over a file: %v", err)
	}
}

func TestCredentialsAreCompleteAndOneToAHost(t *testing.T) {
	r := newRegistry(t, nil)
	addApp(t, r, Changes{SubmoduleCredentials: &[]box.HostCredential{
		{Host: "GitLab.com", Secret: "old"}, {Host: "half.example"}, {Secret: "half"},
		{Host: "git.example:8443", Secret: "b", User: "oauth2"}, {Host: " https://gitlab.com:443/ ", Secret: "new"},
	}})
	want := []box.HostCredential{{Host: "git.example:8443", Secret: "b", User: "oauth2"}, {Host: "gitlab.com", Secret: "new"}}
	if got := must(r.Credentials(app)); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestPlans(t *testing.T) {
	r := newRegistry(t, map[string]string{
		"secrets/a.env": "A=1", "hooks/h.sh": "true", "layers/repo": "\uFEFFRUN repo\r\n", "layers/flow": "RUN flow\n", "layers/empty": "\n # note\n",
		"workflows/Offline.toml": "\uFEFFimage_layer_file = 'flow'\r\nsetup_command = 'make'\r\nallow_network = false\r\n",
	})
	must(0, settings.Save(r.db, settings.Settings{CPUs: 4, MemoryBytes: 1 << 30}))
	expect := func(pin source.Pin, workflow string, want box.Plan) box.Plan {
		t.Helper()
		got := must(r.Plan(pin, box.Options{Workflow: workflow}))
		if got != want {
			t.Errorf("\n got %+v\nwant %+v", got, want)
		}
		return got
	}
	expect(branch, "", box.Plan{Workflow: Spike, Finish: box.FinishPush, Devcontainer: true, AllowPrivilege: true, CPUs: 4, MemoryBytes: 1 << 30})

	addApp(t, r, Changes{
		EnvFile: new("a.env"), HookFile: new("h.sh"), ImageLayerFile: new("repo"), DefaultBase: new("refs/heads/dev"), CPUs: new(1.0),
		SkipLFS: new(true), NoDevcontainer: new(true), Capabilities: map[string]any{DockerInDocker: true}, EnabledWorkflows: &[]string{PeerReviewed},
	})
	bare := box.Plan{Profile: "app", Base: "dev", Hook: "h.sh", RepoLayer: "repo", Finish: box.FinishPush, SkipLFS: true, CPUs: 1, MemoryBytes: 1 << 30}
	review, spike, offline := bare, bare, bare
	review.Workflow, review.HookNeedsApproval = Review, true
	expect(pull, "", review)
	expect(source.Pin{Repo: app}, "", review)
	expect(branch, Review, review)

	spike.Workflow, spike.EnvFile, spike.AllowPrivilege, spike.DockerInDocker = Spike, "a.env", true, true
	expect(branch, "", spike)
	peer := spike
	peer.Workflow, peer.StartBranch, peer.Finish = PeerReviewed, true, box.FinishPeerReview
	expect(branch, PeerReviewed, peer)
	spike.HookNeedsApproval = true
	expect(pull, Spike, spike)

	offline.Workflow, offline.WorkflowLayer, offline.SetupCommand, offline.NoNetwork = "offline", "flow", "make", true
	plan := expect(branch, "offline", offline)
	layers := []box.Layer{{Name: "layers/flow", Content: "RUN flow\n"}, {Name: "layers/repo", Content: "RUN repo\n"}}
	if got := must(r.Layers(plan)); !slices.Equal(got, layers) {
		t.Errorf("layers: %q", got)
	}
	if got := must(r.Layers(box.Plan{RepoLayer: "empty"})); got != nil {
		t.Errorf("an empty tier was kept: %q", got)
	}

	must(0, os.Remove(filepath.Join(r.Files.Dir(Hooks), "h.sh")))
	if _, err := r.Plan(branch, box.Options{}); fault.Code(err) != "hook_file_missing" {
		t.Errorf("with the hook gone: %v", err)
	}
}

func TestTheWorkflowRuleHoldsAtCreation(t *testing.T) {
	r := newRegistry(t, map[string]string{"workflows/on.toml": "opt_in = false", "workflows/opt.toml": "opt_in = true"})
	addApp(t, r, Changes{})
	names := rapid.SampledFrom(r.workflowNames())
	rapid.Check(t, func(rt *rapid.T) {
		enabled, disabled, name := rapid.SliceOfN(names, 0, 6).Draw(rt, "enabled"), rapid.SliceOfN(names, 0, 6).Draw(rt, "disabled"), names.Draw(rt, "name")
		must(update(t, r, Changes{EnabledWorkflows: &enabled, DisabledWorkflows: &disabled}))
		allowed := func(name string) bool {
			return !slices.Contains(disabled, name) && (slices.Contains([]string{Spike, Review, "on"}, name) || slices.Contains(enabled, name))
		}
		if _, err := r.Plan(branch, box.Options{Workflow: name}); (err == nil) != allowed(name) {
			rt.Fatalf("choosing it: %v", err)
		}
		if plan, err := r.Plan(branch, box.Options{}); (err == nil && !allowed(plan.Workflow)) || (err != nil && slices.ContainsFunc(r.workflowNames(), allowed)) {
			rt.Fatalf("the default is %q: %v", plan.Workflow, err)
		}
		if plan, err := r.Plan(pull, box.Options{}); err == nil && (plan.Workflow != Review || !allowed(Review)) {
			rt.Fatalf("a pull request got %q unasked", plan.Workflow)
		}
	})
}

func TestABrokenWorkflowSpoilsOnlyItself(t *testing.T) {
	for content, want := range map[string]string{
		"opt_in = true\ndescription = ?": "line 2",
		"allow_netwrok = false":          `"allow_netwrok"`,
		"allow_network = 'no'":           "allow_network",
		"finish = 'merge'":               `"merge"`,
	} {
		r := newRegistry(t, map[string]string{"workflows/bad.toml": content})
		if _, err := r.Plan(branch, box.Options{Workflow: "bad"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", content, err)
		}
		choices := r.Choices(Profile{})
		if bad := choices[len(choices)-1]; bad.Offered || bad.Problem == nil || must(r.Plan(branch, box.Options{})).Workflow != Spike {
			t.Errorf("%q: listed as %+v", content, bad)
		}
	}
}

func TestSetVariable(t *testing.T) {
	r := newRegistry(t, map[string]string{"secrets/app.env": "SOMEONE=else"})
	addApp(t, r, Changes{})
	file := must(r.Files.Path(EnvFiles, must(r.SetVariable(t.Context(), "app", "T", " old\n")).EnvFile))
	must(0, os.Chmod(file, 0o644))
	var writers sync.WaitGroup
	for _, name := range []string{"A", "B", "T"} {
		writers.Go(func() { must(r.SetVariable(t.Context(), "app", name, "new")) })
	}
	writers.Wait()
	env := must(r.Env(must(r.Plan(branch, box.Options{}))))
	slices.Sort(env)
	if mode := must(os.Stat(file)).Mode(); mode != 0o600 || !slices.Equal(env, []string{"A=new", "B=new", "T=new"}) {
		t.Errorf("%v, %q", mode, env)
	}
}
