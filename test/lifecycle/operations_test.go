package lifecycle

import (
	"fmt"

	"pinbox/backend/lab/githost"
)

// operation is something to interrupt. Each runs beside a sandbox, "keep", that has unsaved work.
type operation struct {
	name    string
	prepare func(s *scene, step int)
	args    []string
	// finish does what a user would after the interruption, checks the result, and deletes "victim".
	finish func(s *scene)
}

var operations = []operation{
	{
		name: "create", args: []string{"create", "acme/app", "--name", "victim"},
		prepare: func(s *scene, step int) { s.repo.Commit("main", githost.Files{"step": fmt.Sprint(step)}) },
		finish: func(s *scene) {
			s.finishOr("create", "acme/app", "--name", "victim")
			s.equal("HEAD", s.Shell("victim", "git rev-parse HEAD; git status --porcelain"), s.repo.Head("main"))
			s.MustPinbox("rm", "victim")
		},
	},
	{
		name: "fork", args: []string{"fork", "keep", "--name", "victim"},
		finish: func(s *scene) {
			s.finishOr("fork", "keep", "--name", "victim")
			s.hasWork("victim")
			s.MustPinbox("rm", "--force", "victim")
		},
	},
	{name: "rebuild", args: []string{"rebuild", "keep"}, finish: func(*scene) {}},
	{
		name: "delete", args: []string{"rm", "victim"},
		prepare: func(s *scene, _ int) { s.create("victim") },
		finish: func(s *scene) {
			if s.hasVictim() {
				s.equal("files", s.Shell("victim", "cat README.md"), "hello")
				s.MustPinbox("rm", "victim")
			}
		},
	},
	{
		name: "forced delete", args: []string{"rm", "--force", "keep"},
		finish: func(s *scene) {
			if s.statuses()["keep"] == "deleted" {
				s.MustPinbox("restore", "keep")
			}
		},
	},
}

// finishOr retries "victim" if it is listed, and otherwise runs the command again.
func (s *scene) finishOr(args ...string) {
	s.t.Helper()
	if s.hasVictim() {
		args = []string{"retry", "victim"}
	}
	s.MustPinbox(args...)
}

func (s *scene) hasVictim() bool {
	status, listed := s.statuses()["victim"]
	return listed && status != "deleted"
}
