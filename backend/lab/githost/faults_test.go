package githost_test

import (
	"strings"
	"testing"
	"time"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

func TestFaultsCanBePutInFrontAndTakenAway(t *testing.T) {
	t.Parallel()
	w := lab.New(t)
	other := w.AddHost("")
	other.Repo("moved/app", githost.Public()).Commit("main", githost.Files{"a": "b"})
	repo := w.Host.Repo("acme/app")
	commit := repo.Commit("main", githost.Files{"a": "a"})
	list := func() lab.Result {
		return w.Run(w.Command("git", "-c", "credential.helper=!gh auth git-credential", "ls-remote", repo.URL()))
	}
	for want, front := range map[string]githost.Middleware{
		"SAML SSO":    githost.RequireSSO("acme"),
		"403":         githost.RateLimit(time.Now()),
		"fatal":       githost.OnPath("upload-pack", githost.Cut(120)),
		"redirecting": githost.Redirect("/acme/", other.URL()+"/moved/"),
	} {
		remove := w.Host.Intercept(front)
		if r := list(); !strings.Contains(r.Stderr, want) || strings.Contains(r.Stdout, commit) {
			t.Errorf("want %q: %s", want, r)
		}
		remove()
	}
	if r := list(); !strings.Contains(r.Stdout, commit) {
		t.Errorf("with no fault: %s", r)
	}
}
