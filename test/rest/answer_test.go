package rest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"pinbox/app/api"
	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
	"pinbox/backend/sandbox"
)

func TestAnAnswerIsForOneQuestion(t *testing.T) {
	t.Parallel()
	s := serve(t, lab.New(t))
	repo := s.Host.Repo("acme/app")
	repo.SetRef("refs/pull/1/head", repo.Commit("main", githost.Files{"a": "a"}))
	ran := filepath.Join(s.Dir, "ran")
	s.WriteFile(filepath.Join(s.Home, "hooks", "mark.sh"), "touch "+ran+"\n")
	s.MustPinbox("repo", "add", repo.URL(), "--hook-file", "mark.sh")
	await := func(what string, reached func(api.Sandbox) bool) (now api.Sandbox) {
		s.Eventually(what, func() bool {
			now = api.Sandbox{}
			must(t, json.Unmarshal([]byte(s.expect(t, "GET /sandboxes/one", "", 200)), &now))
			return reached(now)
		})
		return now
	}
	asks := func(now api.Sandbox) bool { return now.Question != nil }
	const answer, approval = "POST /sandboxes/one/answer", `{"approved":true}`

	s.expect(t, "POST /sandboxes", `{"source":"app","ref":"refs/pull/1/head","name":"one"}`, 201)
	first := await("a question", asks).Question.ID
	s.expect(t, answer, "{}", 204)
	await("the refusal", func(now api.Sandbox) bool { return now.Status == sandbox.Failed })

	s.expect(t, "POST /sandboxes/one/retry", "", 200)
	second := await("another question", asks).Question.ID
	s.expect(t, answer+"?question="+first, approval, 409, "question_changed")
	s.expect(t, answer+"?question="+second, approval, 204)
	s.expect(t, answer+"?question="+second, approval, 409, "no_question")
	s.Eventually("the hook to run", func() bool { _, err := os.Stat(ran); return err == nil })
}
