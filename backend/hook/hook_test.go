package hook

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pinbox/backend/box"
	"pinbox/backend/docker"
	"pinbox/backend/fault"
	"pinbox/backend/home"
	"pinbox/backend/source"
)

// scene is a checkout in a folder, on which the real scripts run with this machine's bash and git.
type scene struct {
	*testing.T
	dir      string
	runner   Runner
	sandbox  box.Sandbox
	warnings []box.Warning
}

func newScene(t *testing.T, files string) *scene {
	folders, err := home.At(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &scene{T: t, dir: t.TempDir(), runner: NewRunner(folders), sandbox: box.Sandbox{
		ID: "id", Name: "box", Plan: box.Plan{Hook: "hook.sh"},
		Pin: source.Pin{Repo: source.Repo{Host: "github.com", Path: "acme/app"}, Ref: "refs/heads/main", Commit: "c0ffee"},
	}}
	s.sh("git init -q .; " + files + "\ngit add -A 2>/dev/null; git commit -qm first")
	return s
}

func (s *scene) workspace(ctx context.Context, script string, args []string, streams docker.Streams) (int, error) {
	command := exec.CommandContext(ctx, "bash", append([]string{"-c", script, "pinbox"}, args...)...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = s.dir, streams.Stdin, streams.Stdout, streams.Stderr
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "EMAIL=a@example.com", "GIT_AUTHOR_NAME=a", "GIT_COMMITTER_NAME=a"}
	_ = command.Run()
	return command.ProcessState.ExitCode(), nil
}

func (s *scene) sh(script string) string {
	s.Helper()
	var out strings.Builder
	if code, _ := s.workspace(s.Context(), "set -e; "+script, nil, docker.Streams{Stdout: &out, Stderr: &out}); code != 0 {
		s.Fatalf("%s: exit %d: %s", script, code, out.String())
	}
	return out.String()
}

func (s *scene) expect(script, want string) {
	s.Helper()
	if got := s.sh(script); got != want {
		s.Errorf("%s:\n got %q\nwant %q", script, got, want)
	}
}

func (s *scene) hook(content string) (box.HookResult, error) {
	if _, err := s.runner.files.Create("hooks", "hook.sh", content); err != nil {
		s.Fatal(err)
	}
	defer func() {
		if left, _ := os.ReadDir(s.runner.staging); len(left) > 0 {
			s.Errorf("the staging copy was left behind: %v", left)
		}
	}()
	return s.runner.Run(s.Context(), s.sandbox, s.workspace, s.reporter())
}

func (s *scene) reporter() box.Reporter {
	return box.Reporter{
		Log:  io.Discard,
		Note: func(string) {},
		Warn: func(warning box.Warning) { s.warnings = append(s.warnings, warning) },
		Ask:  func(context.Context, box.Question) (box.Answer, error) { return box.Answer{}, nil },
	}
}

func (s *scene) mustHook(content string) box.HookResult {
	s.Helper()
	result, err := s.hook("set -e\n" + content)
	if err != nil {
		s.Fatal(err, fault.From(err).Details)
	}
	return result
}

func TestOnlyChangesAreAppliedAndGitSeesNone(t *testing.T) {
	t.Parallel()
	s := newScene(t, `for f in keep edit gone run same-size to-dir to-link; do echo old >$f; done; touch -d @1000 keep
		mkdir -p tree/deep to-file; echo x >tree/deep/a; echo x >to-file/a; ln -s keep link
		printf '*.local\n!wanted.local\n' >.gitignore
		git init -q sub; (cd sub; echo old >a; echo old >b; git add -A; git commit -qm sub)
		git init -q dropped; (cd dropped; echo old >a; git add -A; git commit -qm sub)`)
	result := s.mustHook(`git status >/dev/null; git rm -q gone; git config pinbox.hooked yes
		echo more >>edit; chmod +x run; rm -r tree to-file to-dir dropped; echo file >to-file; mkdir to-dir empty; echo x >to-dir/a
		cp -p same-size ../stamp; echo new >same-size; touch -r ../stamp same-size
		ln -sf edit link; ln -sf "$PINBOX_WORKSPACE/keep" to-link
		for f in new 'odd [*] ' '#!' "$(printf 'two\nlines')" "$(printf 'caf\351')" a.local wanted.local sub/new; do echo new >"$f"; done
		echo more >>sub/a; rm sub/b`)

	s.expect(`cat edit same-size to-file to-dir/a sub/a; readlink link to-link; stat -c %Y keep; git config pinbox.hooked`,
		"old\nmore\nnew\nfile\nx\nold\nmore\nedit\n/workspace/keep\n1000\nyes\n")
	s.expect(`test -x run -a -d empty -a ! -e gone -a ! -e tree -a ! -e sub/b -a ! -e dropped; cat odd* two* caf*`, "new\nnew\nnew\n")
	s.expect(`git status --porcelain; git diff; git -C sub status --porcelain`, "")
	s.expect(`echo mine >keep; git commit -qam one; echo mine >mine; git add -A; git commit -qm two; git diff --name-only HEAD~2 HEAD`,
		"keep\nmine\n")

	records := strings.Split(strings.TrimSuffix(s.sh("cat .git/pinbox/hook-changes"), "\x00"), "\x00")
	for _, want := range []string{"gone gone", "gone tree/deep/a", "gone dropped", "gone sub/b",
		fmt.Sprintf("%x edit", sha256.Sum256([]byte("old\nmore\n"))), fmt.Sprintf("%x link", sha256.Sum256([]byte("edit")))} {
		if !slices.Contains(records, want) {
			t.Errorf("the manifest lacks %q", want)
		}
	}
	if result.Changed != len(records) || slices.ContainsFunc(records, func(r string) bool { return strings.Contains(r, ".git") || strings.HasSuffix(r, " keep") }) {
		t.Errorf("%d changed, with the manifest %q", result.Changed, records)
	}
}

func TestLinksAreNeverFollowedOnTheHost(t *testing.T) {
	t.Parallel()
	outside := t.TempDir()
	s := newScene(t, fmt.Sprintf(`echo private >%[1]s/file; ln -s %[1]s/file file; ln -s %[1]s dir; ln -s %[1]s/file moved; ln -s %[1]s replaced
		ln -s . here; ln -s here/../../../hooks/hook.sh climbs; mkdir a; echo ok >b; ln -s ../b a/inside`, outside))
	s.mustHook(`test -L file; test -L dir; test "$(cat a/inside)" = ok
		cat file climbs dir/file >leak || true
		(echo x >file) || true; (echo x >dir/planted) || true
		mv moved renamed; ln -sf b replaced; ln -s ` + outside + ` made`)
	s.expect(`cat leak; readlink file renamed replaced made; cd `+outside+`; ls; cat file`,
		fmt.Sprintf("%[1]s/file\n%[1]s/file\nb\n%[1]s\nfile\nprivate\n", outside))
}

func TestNoStagedLinkLeadsOutside(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		dir, err := os.MkdirTemp(t.TempDir(), "")
		if err == nil {
			err = os.MkdirAll(filepath.Join(dir, "root", "d", "d"), 0o700)
		}
		root, _ := os.OpenRoot(filepath.Join(dir, "root"))
		if err != nil {
			rt.Fatal(err)
		}
		defer root.Close()
		links := []string{"a", "b", "d/a", "d/b", "d/d/a"}
		for _, link := range links {
			steps := rapid.SliceOfN(rapid.SampledFrom([]string{"..", ".", "a", "b", "d"}), 1, 4).Draw(rt, link)
			if err := stageLink(root, link, strings.Join(steps, "/")); err != nil {
				rt.Fatal(err)
			}
		}
		top, _ := filepath.EvalSymlinks(root.Name())
		for _, link := range links {
			if reached, err := filepath.EvalSymlinks(path.Join(top, link)); err == nil && !strings.HasPrefix(reached, top) {
				rt.Fatalf("%s leads to %s", link, reached)
			}
		}
	})
}

func TestAFailingHookChangesNothing(t *testing.T) {
	for name, c := range map[string]struct{ hook, code, detail string }{
		"exit":        {"rm a; echo cannot strip >&2; exit 3", "hook_failed", "cannot strip"},
		"killed":      {"rm a; kill -9 $$", "hook_failed", ""},
		"time-out":    {"rm a; echo slow; sleep 60 & sleep 60", "hook_timeout", "slow"},
		"interpreter": {"#!/no/such/shell\nrm a", "hook_failed", ""},
		"no history":  {"rm -rf a .git", "hook_changed_history", ""},
		"commit":      {"rm a; git -c user.name=a -c user.email=a@b -c commit.gpgsign=false commit -qam strip", "hook_changed_history", ""},
		"everything":  {`rm -rf "$PINBOX_WORKSPACE"`, "", ""},
		"pipe":        {"rm a; mkfifo p; mkdir -p ro/x; chmod 500 ro", "hook_special_file", ""},
	} {
		t.Run(name, func(t *testing.T) {
			if c.code == "hook_timeout" {
				t.Setenv(timeoutVariable, "1500ms")
			}
			s := newScene(t, "echo a >a")
			_, err := s.hook(c.hook)
			if err == nil || (c.code != "" && fault.Code(err) != c.code) || (c.detail != "" && !slices.Contains(fault.From(err).Details, c.detail)) {
				t.Errorf("got %#v", err)
			}
			s.expect("cat a", "a\n")
		})
	}
}

func TestAHookIsRefused(t *testing.T) {
	t.Parallel()
	s := newScene(t, "echo a >a")
	if _, err := s.runner.Run(t.Context(), s.sandbox, s.workspace, s.reporter()); fault.Code(err) != "hook_file_missing" {
		t.Errorf("with no script: %v", err)
	}
	s.sandbox.Used = true
	if _, err := s.hook("true"); fault.Code(err) != "hook_refused" {
		t.Errorf("on a workspace that a sandbox has had: %v", err)
	}
}

func TestTheEnvironmentHasThePinAndNoToken(t *testing.T) {
	const token = "sentinel-0123456789abcdef"
	for _, name := range []string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITLAB_PAT", "COPIED", "GIT_DIR"} {
		t.Setenv(name, token)
	}
	t.Setenv("REMOTE", "https://ghp_"+strings.Repeat("sentinel", 4)+"@example.com")
	t.Setenv("PLAIN", "kept")
	s := newScene(t, "echo a >a")
	s.mustHook(`test "$PINBOX_WORKSPACE" = "$(pwd -P)"; ls -ld .. | grep -q ^drwx------; env >env`)
	s.expect(`grep -E 'sentinel|^PLAIN|^PINBOX_(SANDBOX|REPO|REF|COMMIT)=' env | sort`,
		"PINBOX_COMMIT=c0ffee\nPINBOX_REF=refs/heads/main\nPINBOX_REPO=acme/app\nPINBOX_SANDBOX=box\nPLAIN=kept\n")
}

func TestAHookSavedOnWindowsStillStrips(t *testing.T) {
	t.Parallel()
	s := newScene(t, "echo a >a; echo b >b")
	if _, err := s.hook("\uFEFF#!/usr/bin/env bash\r\n[[ -e b ]] && rm -f a\r\n"); err != nil {
		t.Fatal(err)
	}
	s.expect("ls", "b\n")
}

// Lower case with Windows' escapes makes this machine's file system clash where that one would.
func TestANarrowFileSystemManglesNothing(t *testing.T) {
	t.Parallel()
	const files = `mkdir Docs docs Mixed; for f in README readme KEY.pem key.pem Docs/a docs/b docs/c Mixed/in mixed aux.c a:b.pem 'dot.' 'x\y' "$(printf 'caf\351')"; do echo "$f" >"$f"; done`
	run := func(s *scene, hook string) error {
		windows := speller("windows")
		copied, err := newStage(filepath.Join(s.TempDir(), "w"), func(name string) string { return strings.ToLower(windows(name)) })
		if err == nil {
			err = copied.fill(s.Context(), s.workspace)
		}
		if err == nil {
			err = script{command: []string{"sh", "-ec", hook}, timeout: defaultTimeout}.run(s.Context(), copied.dir, s.sandbox, io.Discard)
		}
		if err != nil {
			s.Fatal(err)
		}
		found, err := copied.compare()
		if err == nil {
			copied.warnOfUnseen(found, s.reporter())
			_, err = copied.apply(s.Context(), s.workspace, found, filepath.Join(s.TempDir(), "changes.tar"))
		}
		return err
	}

	s := newScene(t, files)
	if err := run(s, `rm *.pem docs/c; echo edited >docs/b; echo edited >%61ux.c; echo new >docs/new; test -f dot%2e -a -f x%5cy -a -f caf%e9`); err != nil {
		t.Fatal(err)
	}
	s.expect(`export LC_ALL=C; echo *.pem Docs/* docs/*; cat README readme docs/b aux.c Mixed/in mixed dot. x*y caf*; git status --porcelain`,
		"*.pem Docs/a Docs/new docs/b\nREADME\nreadme\nedited\nedited\nMixed/in\nmixed\ndot.\nx\\y\ncaf\xe9\n")
	if len(s.warnings) != 1 || !strings.Contains(s.warnings[0].Message, "see mixed, readme:") {
		t.Errorf("warnings: %v", s.warnings)
	}
	if err := run(newScene(t, files), "echo x >readme"); fault.Code(err) != "hook_ambiguous" {
		t.Errorf("an edit of one of two twins: %v", err)
	}
}
