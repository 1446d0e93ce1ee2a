package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"pinbox/backend/lab/githost"
	"pinbox/backend/work"
)

// toolchain is a tree that creation is not tuned to.
var toolchain = tree{folders: []string{"src/strings", "src/cmd"}}

// onTrees runs a job on the small tree and on the toolchain, with how many files to change in each.
func (b *bench) onTrees(job func(s *server, repo *githost.Repo, name string, changed int)) {
	s := b.serve()
	job(s, b.repository("bench/small", small, 1), "small", 3)
	job(s, b.repository("bench/large", toolchain, 1), "large", b.scaled(2000))
}

// editScript adds a line that no earlier run has added to the first so many Go files.
func editScript(count int) string {
	return fmt.Sprintf(`git ls-files '*.go' | head -%d | while read -r file; do echo "// %d" >>"$file"; done`, count, time.Now().UnixNano())
}

func changedOf(count int, repo *githost.Repo) string {
	return fmt.Sprintf("%s of %s changed", humanize.Comma(int64(count)), size(repo))
}

func (b *bench) clone(repo *githost.Repo) string {
	dir := filepath.Join(b.Dir, "clone")
	b.check(os.RemoveAll(dir))
	b.Must("git", "clone", "--quiet", "--depth=1", repo.URL(), dir)
	return dir
}

func (b *bench) diff() {
	b.onTrees(func(s *server, repo *githost.Repo, name string, changed int) {
		container := b.sandbox(repo.FullName, name)
		b.Shell(name, editScript(changed))
		prints := func(program string, args ...string) contender {
			return func() time.Duration {
				took, patch := b.time(b.Command(program, args...))
				b.expect("files in the patch", strings.Count(patch, "\n+++ b/"), changed)
				return took
			}
		}
		b.compare("diff", changedOf(changed, repo), way{"docker exec git diff", prints("docker", "exec", container, "git", "-C", "/workspace", "diff", "HEAD")},
			way{"CLI", prints("pinbox", "diff", name)},
			way{"bridge", func() time.Duration {
				return b.clock(func() {
					changes := call[work.Changes](s, "getChanges", object{"name": name})
					b.expect("files listed", len(changes.Files), changed)
					b.expect("the first patch", strings.Contains(changes.Files[0].Patch, "\n+// "), true)
				})
			}})
	})
}

// push commits edits on top of the pin, and pushes them to a new branch.
func (b *bench) push() {
	b.onTrees(func(s *server, repo *githost.Repo, name string, changed int) {
		b.sandbox(repo.FullName, name)
		changed = min(changed, 1000)
		clone, pin, round := b.clone(repo), repo.Head("main"), 0
		pushes := func(shell []string, push func(branch string)) contender {
			return func() time.Duration {
				round++
				branch := fmt.Sprint("round-", round)
				b.Must(shell[0], append(shell[1:], "git reset -q "+pin+" && "+editScript(changed))...)
				took := b.clock(func() { push(branch) })
				b.expect("files pushed", strings.Count(repo.Git("diff", "--name-only", "-z", "main", branch), "\x00"), changed)
				return took
			}
		}
		inside := []string{"pinbox", "exec", name, "--", "sh", "-c"}
		b.compare("commit and push", changedOf(changed, repo),
			way{"git add, commit and push", pushes([]string{"env", "-C", clone, "sh", "-c"}, func(branch string) {
				b.Must("env", "-C", clone, "sh", "-ec", "git add -A; git -c gc.auto=0 commit -qm Edit; git push -q origin HEAD:"+branch)
			})},
			way{"CLI", pushes(inside, func(branch string) { b.MustPinbox("push", name, "--branch", branch, "--commit", "Edit") })},
			way{"bridge, with its preview", pushes(inside, func(branch string) {
				plan := call[work.PushPlan](s, "planPush", object{"name": name, "branch": branch})
				call[work.Pushed](s, "push", object{"name": name, "branch": branch, "head": plan.Head, "options": object{"commit": true, "message": "Edit"}})
			})})
	})
}

func (b *bench) hook() {
	script := b.WriteFile(filepath.Join(b.Home, "hooks", "bench.sh"), "rm src/strings/reader.go; echo local >>local.conf\n")
	const applied = "test ! -e src/strings/reader.go && test -s local.conf"
	b.onTrees(func(s *server, repo *githost.Repo, name string, _ int) {
		hooked, clone := b.twin(repo, "bench/hooked-"+name), b.clone(repo)
		b.MustPinbox("repo", "add", hooked.URL(), "--hook-file", "bench.sh")
		b.sandbox(repo.FullName, "cached-"+name)
		b.sandbox(hooked.FullName, "hooked-"+name)
		creates := func(create func()) contender {
			return func() time.Duration {
				took := b.clock(create)
				b.Shell("timed", applied)
				b.MustPinbox("rm", "timed")
				return took
			}
		}
		b.compare("cached create with a hook", size(repo),
			way{"one without, and the script by hand", func() time.Duration {
				took, _ := b.time(b.Command("env", "-C", clone, "sh", script))
				b.Must("env", "-C", clone, "sh", "-c", applied+" && git checkout -q src/strings")
				return took + b.creates(b.overlaid, &repo)()
			}},
			way{"CLI", creates(func() { b.MustPinbox("create", hooked.FullName, "--name", "timed") })},
			way{"REST", creates(func() {
				s.rest(http.MethodPost, "/sandboxes?wait=true", fmt.Sprintf(`{"source": %q, "name": "timed"}`, hooked.FullName))
			})},
			way{"bridge", creates(func() {
				call[object](s, "createSandbox", object{"source": hooked.FullName, "name": "timed"})
				for call[object](s, "getSandbox", object{"name": "timed"})["status"] == "creating" {
					time.Sleep(20 * time.Millisecond)
				}
			})})
	})
}

func (b *bench) delete() {
	b.onTrees(func(s *server, repo *githost.Repo, _ string, _ int) {
		original, clone := b.clone(repo), filepath.Join(b.Dir, "doomed")
		deletes := func(remove func()) contender {
			return func() time.Duration {
				container := b.sandbox(repo.FullName, "doomed")
				took := b.clock(remove)
				b.expect("the container", b.Docker("ps", "--all", "--quiet", "--filter", "id="+container), "")
				b.expect("the record", strings.Contains(b.MustPinbox("ls", "--all"), "doomed"), false)
				return took
			}
		}
		b.compare("delete", size(repo),
			way{"docker rm -f, and rm -r of a clone", func() time.Duration {
				b.Must("cp", "-R", original, clone)
				container := b.Docker("run", "--detach", "--label", b.Label, "--volume", clone+":/workspace", b.Getenv("PINBOX_BASE_IMAGE"), "sleep", "600")
				took, _ := b.time(b.Command("docker", "rm", "--force", container), b.Command("rm", "-rf", clone))
				return took
			}},
			way{"CLI", deletes(func() { b.MustPinbox("rm", "doomed") })},
			way{"REST", deletes(func() { s.rest(http.MethodDelete, "/sandboxes/doomed", "") })},
			way{"bridge, with its preview", deletes(func() {
				call[object](s, "previewDelete", object{"name": "doomed"})
				call[object](s, "deleteSandbox", object{"name": "doomed"})
			})})
	})
}
