package rest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"pinbox/app/api"
	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

func TestProfiles(t *testing.T) {
	t.Parallel()
	s := serve(t, lab.New(t))
	s.WriteFile(filepath.Join(s.Home, "layers", "tools"), "RUN true\n")
	s.WriteFile(filepath.Join(s.Home, "secrets", "app.env"), "KEY=an-env-value\n")
	s.expect(t, "GET /repos", "", 200, "[]")
	added := "\ufeff" + `{"git_url":"acme/app","default_base":"dev","env_file":"app.env","image_layer_file":"tools","capabilities":{"future":[1]}}` + "\r\n"
	s.send(t, s.full, "POST /repos", added, "Content-Type", "application/x-www-form-urlencoded").is(t, 201, `"id":"app"`, `"enabled_workflows":[]`)
	s.expect(t, "POST /repos", `{"id":"app","git_url":"acme/other"}`, 409)
	s.expect(t, "POST /repos", `{"git_url":"acme/b","env_file":"../api-token"}`, 400)
	s.expect(t, "POST /repos", `{"git_url":"https://me:a-password@site.test/a/b","envfile":"x"}`, 400, "body.envfile")

	s.expect(t, "PATCH /repos/app", `{"name":"App","enabled_workflows":["github-self-reviewed"],"capabilities":{"docker_in_docker":true}}`, 200,
		`"name":"App"`, `"default_base":"dev"`, `"env_file":"app.env"`, `{"docker_in_docker":true,"future":[1]}`)
	current := s.expect(t, "PATCH /repos/app", `{"default_base":null}`, 200, `"default_base":""`, `"name":"App"`)
	s.expect(t, "PATCH /repos/app", current, 200, current)
	s.expect(t, "PATCH /repos/app", `{"id":"other"}`, 400, "id_fixed")
	s.expect(t, "GET /repos/app", "", 200, current)
	if shown := s.MustPinbox("repo", "show", "app", "--json"); !strings.Contains(shown, `"App"`) {
		t.Errorf("the CLI shows %s", shown)
	}

	var workflows api.WorkflowList
	must(t, json.Unmarshal([]byte(s.expect(t, "GET /repos/app/workflows", "", 200)), &workflows))
	offered := map[string]bool{}
	for _, workflow := range workflows.Workflows {
		offered[workflow.Name] = workflow.Offered
	}
	if !offered["spike"] || !offered["github-self-reviewed"] || offered["github-peer-reviewed"] {
		t.Errorf("on offer: %v", offered)
	}
	s.expect(t, "GET /repos/app/image-layer", "", 200, `"content":"RUN true\n"`)

	s.expect(t, "DELETE /repos/app", "", 204)
	for _, request := range []string{"GET /repos/app", "PATCH /repos/app", "DELETE /repos/app", "GET /repos/app/workflows", "GET /repos/app/image-layer"} {
		s.expect(t, request, "{}", 404)
	}
	if all := strings.Join(s.replies, ""); strings.Contains(all, "an-env-value") || strings.Contains(all, "a-password") {
		t.Errorf("a reply has a secret: %s", all)
	}
}

func TestDiscoveryIsPaged(t *testing.T) {
	t.Parallel()
	s := serve(t, lab.New(t))
	repo := s.Host.Repo("acme/app")
	commit := repo.Commit("main", githost.Files{"a": "a"})
	for n := range 104 {
		s.Host.Repo(fmt.Sprint("acme/more-", n))
		repo.Branch(commit, fmt.Sprint("topic/", n))
	}
	for _, list := range []string{"/github/repositories?", "/github/branches?repo=acme/app&"} {
		names := map[string]bool{}
		for number, length := range []int{100, 5, 0} {
			var page api.BranchPage
			must(t, json.Unmarshal([]byte(s.expect(t, fmt.Sprint("GET ", list, "page=", number+1), "", 200)), &page))
			if len(page.Items) != length || length > 0 && page.Page.Pages != 2 {
				t.Errorf("%s: %+v has %d items", list, page.Page, len(page.Items))
			}
			for _, item := range page.Items {
				names[item.Name] = true
			}
		}
		if len(names) != 105 {
			t.Errorf("%s has %d names", list, len(names))
		}
		s.expect(t, "GET "+list+"page=0", "", 400)
	}
	s.expect(t, "GET /github/branches?repo=acme/app&query=c/103", "", 200, `"items":[{"name":"topic/103"`)
	s.expect(t, "GET /github/branches?repo=acme/app&query=c/103&page=2", "", 200, `"items":[]`)
	s.expect(t, "GET /github/pulls?repo=acme/app", "", 200, `"items":[]`)
	s.expect(t, "GET /github/resolve?source=acme/app&ref=topic/7", "", 200, commit)
	s.expect(t, "GET /github/branches?repo=acme/none", "", 404)
	s.Host.Revoke(s.Token)
	s.expect(t, "GET /github/repositories?page=2", "", 403, "token_rejected")
}

func TestSandboxes(t *testing.T) {
	t.Parallel()
	s := serve(t, lab.New(t))
	commit := s.Host.Repo("acme/app").Commit("main", githost.Files{"a": "a"})
	request := `{"source":"acme/app","name":"one","request_id":"r1"}`
	s.expect(t, "POST /sandboxes", request, 201, `"status":"creating"`, commit)
	lines := strings.Split(strings.TrimSpace(s.send(t, s.readOnly, "GET /sandboxes/one/progress", "").is(t, 200)), "\n")
	var last api.Sandbox
	must(t, json.Unmarshal([]byte(lines[len(lines)-1]), &last))
	if last.Status != "running" || !last.Verified || !strings.Contains(lines[0], `"status":"creating"`) {
		t.Fatalf("the progress was %s", lines)
	}
	s.expect(t, "POST /sandboxes?wait=true", request, 201, last.ID, `"status":"running"`)
	if head := s.Shell("one", "echo work >notes; git rev-parse HEAD"); head != commit {
		t.Errorf("HEAD is %s", head)
	}
	s.expect(t, "GET /sandboxes/one/log", "", 200)
	s.expect(t, "POST /sandboxes/one/stop", "", 204)
	s.expect(t, "GET /sandboxes", "", 200, `"status":"stopped"`)
	s.expect(t, "POST /sandboxes/one/start", "", 200, `"status":"running"`)
	s.expect(t, "DELETE /sandboxes/one", "", 409, "unsaved_work", "notes")
	s.expect(t, "DELETE /sandboxes/one?force=true", "", 200)
	s.expect(t, "POST /sandboxes/one/restore", "", 200, `"status":"running"`)

	s.WriteFile(filepath.Join(s.Home, "layers", "broken"), "RUN false\n")
	s.expect(t, "POST /repos", `{"git_url":"acme/app","image_layer_file":"broken"}`, 201)
	s.expect(t, "POST /sandboxes?wait=true", `{"source":"app","name":"two"}`, http.StatusInternalServerError, "layers/broken", "sandbox: two")
	s.expect(t, "GET /sandboxes/two/log", "", 200, "RUN false")
	s.expect(t, "POST /sandboxes", `{"source":"acme/app","ref":"none"}`, 404, "ref_not_found")
	s.expect(t, "GET /sandboxes/none/progress", "", 404)
	if strings.Contains(strings.Join(s.replies, ""), s.Token) {
		t.Error("a reply has gh's token")
	}
}
