package profiles

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pinbox/backend/lab/githost"
)

func TestAProfileShapesItsSandboxes(t *testing.T) {
	s := newScene(t)
	repo := s.Host.Repo("acme/app")
	repo.Commit("main", githost.Files{"a": "main\n"})
	repo.Commit("dev", githost.Files{"a": "dev\n"})
	value := "env-sentinel-" + rand.Text()
	s.config("secrets/app.env", "\uFEFFexport KEY="+value+"\r\nSPACED=\"x y\"\r\nRAW=$HOME\r\nLINES='1\r\n2'\r\n")
	s.config("layers/flow", "RUN echo workflow >> /order\n")
	s.config("layers/repo", "RUN echo repository >> /order\r\n")
	s.config("workflows/tools.toml", "opt_in = true\nallow_secrets = true\nstart_branch = true\nimage_layer_file = 'flow'\n"+
		"setup_command = 'echo \"$SPACED\" > ~/set-up'\n")
	watch := s.Watch()
	s.MustPinbox("repo", "add", repo.URL(), "--id", "shop", "--default-base", "dev", "--env-file", "app.env", "--image-layer-file", "repo", "--memory", "512m")

	s.ended(s.Pinbox("create", "shop", "--workflow", "tools"), 4, "not enabled", "pinbox repo edit shop --enable-workflow tools")
	s.MustPinbox("repo", "edit", "shop", "--enable-workflow", "tools")
	created := s.ended(s.Pinbox("create", "shop", "--workflow", "tools", "--name", "one"), 0)
	s.Eventually("the set-up command", func() bool { return s.Shell("one", "cat ~/set-up || true") == "x y" })
	s.equal(s.Shell("one", `cat a /order; git branch --show-current; printf '%s|' "$KEY" "$SPACED" "$RAW" "$LINES"`),
		"dev\nworkflow\nrepository\npinbox/one\n"+value+"|x y|$HOME|1\n2|")
	s.equal(s.Docker("inspect", "--format", "{{.HostConfig.Memory}}", s.Docker("ps", "-q", "--filter", "label="+s.Label)), "536870912")

	s.config("secrets/app.env", "KEY=edited\n")
	s.equal(s.Shell("one", `echo "$KEY ${SPACED-unset}"`), "edited unset")
	s.config("secrets/app.env", "KEY=edited\n"+value+"\n")
	refused := s.ended(s.Pinbox("exec", "one", "--", "true"), 2, "Line 2 of secrets/app.env")

	// The value belongs only in the requests that start a process.
	s.config("secrets/app.env", "")
	leaks := watch.Leaks(value, created, refused, s.MustPinbox("inspect", "one", "--json"), s.MustPinbox("logs", "one"), s.MustPinbox("repo", "show", "shop"))
	if elsewhere := slices.DeleteFunc(slices.Clone(leaks), func(place string) bool { return strings.Contains(place, "exec") }); len(elsewhere) > 0 || len(leaks) == 0 {
		t.Errorf("the value is in %q", leaks)
	}
}

func TestAHookChangesTheWorkspaceAndIsNotTheUsersWork(t *testing.T) {
	s := newScene(t)
	private := s.WriteFile(filepath.Join(s.Dir, "private"), "the host's\n")
	repo := s.Host.Repo("acme/app")
	commit := repo.Commit("main", githost.Files{"prod.pem": "key\n", "conf": "old\n", "code": "old\n", "run": "true\n"}, githost.Symlink("out", private))
	s.Setenv("GH_ENTERPRISE_TOKEN", s.Token)
	s.config("hooks/strip.sh", "set -e\nrm prod.pem; echo hooked >> conf; chmod +x run; ln -s code link; env > hook.env; cat out > leak || true\n")
	s.ended(s.Pinbox("repo", "add", repo.URL(), "--hook-file", "strip.sh"), 0, "remain in git history")

	s.MustPinbox("create", repo.URL(), "--name", "one")
	s.equal(s.Shell("one", `ls; cat conf leak; ./run; readlink link out; grep -e ^PINBOX_COMMIT -e ^PINBOX_SANDBOX -e `+s.Token+` hook.env | sort; git status --porcelain`),
		"code\nconf\nhook.env\nleak\nlink\nout\nrun\nold\nhooked\ncode\n"+private+"\nPINBOX_COMMIT="+commit+"\nPINBOX_SANDBOX=one")
	s.equal(s.MustPinbox("diff", "one"), "")

	s.Shell("one", "echo mine > code; git add -A; git commit -qam mine")
	s.MustPinbox("push", "one", "--branch", "mine", "--yes")
	s.equal(strings.TrimSpace(repo.Git("diff", "--name-only", "main", "mine")), "code")

	s.Shell("one", "echo mine >> conf")
	s.ended(s.Pinbox("rm", "one"), 6, "conf")
	s.Shell("one", `printf 'old\nhooked\n' > conf`)
	s.MustPinbox("rm", "one")

	// The cache holds nothing of a hook.
	s.MustPinbox("repo", "edit", "app", "--hook-file", "")
	s.MustPinbox("create", "app", "--name", "plain")
	s.equal(s.Shell("plain", "ls; cat conf"), "code\nconf\nout\nprod.pem\nrun\nold")
}

func TestAHookNeverFailsOpen(t *testing.T) {
	s := newScene(t)
	repo := s.Host.Repo("acme/app")
	repo.Commit("main", githost.Files{"prod.pem": "key\n"})
	theirs := repo.Commit("theirs", githost.Files{"new": "new\n"})
	repo.SetRef("refs/pull/1/head", theirs)
	ran := filepath.Join(s.Dir, "ran")
	script := s.config("hooks/strip.sh", "touch "+ran+"; echo cannot strip; exit 7\n")
	s.config("secrets/app.env", "KEY=mine\n")
	s.MustPinbox("repo", "add", repo.URL(), "--hook-file", "strip.sh", "--env-file", "app.env")

	s.ended(s.Pinbox("create", "app", "--ref", "refs/pull/1/head", "--name", "unapproved"), 4, "--approve-hook "+theirs)
	if _, err := os.Stat(ran); err == nil {
		t.Error("the hook ran with no approval")
	}
	s.ended(s.Pinbox("create", "app", "--ref", "refs/pull/1/head", "--name", "one", "--approve-hook", theirs), 1, "exit status 7", "cannot strip")
	if entered := s.Pinbox("exec", "one", "--", "true"); entered.Code == 0 {
		t.Error("a sandbox whose hook failed can be entered")
	}
	if err := os.Remove(script); err != nil {
		t.Fatal(err)
	}
	s.ended(s.Pinbox("create", "app", "--name", "two"), 2, "hooks/strip.sh does not exist")
	s.ended(s.Pinbox("retry", "one"), 2, "hooks/strip.sh does not exist")

	s.config("hooks/strip.sh", "rm prod.pem\n")
	s.MustPinbox("retry", "one")
	s.equal(s.Shell("one", `ls; echo "${KEY-no env file under review}"`), "new\nno env file under review")

	// A sandbox outlives its profile.
	s.MustPinbox("repo", "rm", "app")
	s.MustPinbox("rebuild", "one", "--yes")
	s.equal(s.Shell("one", "ls"), "new")
}
