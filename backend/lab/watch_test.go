package lab_test

import (
	"crypto/rand"
	"encoding/base64"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

func TestAPlantedTokenIsFound(t *testing.T) {
	t.Parallel()
	w := lab.New(t)
	s := w.Watch()
	box, volume := "box"+rand.Text(), "volume"+rand.Text()
	w.Docker("volume", "create", "--label", w.Label, volume)
	w.Docker("run", "--detach", "--name", box, "--label", w.Label, "--network", "none", "--tmpfs", "/auth", "--volume", volume+":/data",
		w.Getenv("PINBOX_BASE_IMAGE"), "sleep", "600")
	send := func(token, script string) {
		cmd := w.Command("docker", "exec", "--interactive", box, "sh", "-c", script)
		cmd.Stdin = strings.NewReader(token)
		if r := w.Run(cmd); r.Code != 0 {
			t.Fatal(r)
		}
	}

	send(w.Token, "cat >/auth/token; rm /auth/token")
	s.AssertHidden(w.Token, "harmless")
	if got := s.SentTo(w.Token); len(got) != 1 {
		t.Errorf("the token went to %q", got)
	}

	token := githost.NewToken()
	send(token, `t=$(cat); echo "$t"; echo "$t" >/auth/token; echo "user:$t" | base64 -w 20 >/data/a
		mkdir -p /new/dir; printf %s "$t" | od -An -v -tx1 | tr -d ' ' >/new/dir/b; echo "$t" >>/etc/passwd; echo "$t" >/proc/1/fd/1`)
	w.Docker("create", "--label", w.Label, "--label", "note="+token, w.Getenv("PINBOX_BASE_IMAGE"))
	w.Docker("volume", "create", "--label", w.Label, "--label", "note="+token)
	layer := w.WriteFile("layer.tar", w.Docker("cp", box+":/new", "-"))
	w.Docker("import", layer, "pinbox.invalid/planted:x-"+strings.TrimPrefix(w.Label, "pinbox.home="))
	wal := w.WriteFile(filepath.Join(w.Home, "pinbox.db-wal"), "\x00"+token)

	leaks := s.Leaks(token, base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token)))
	for _, place := range []string{
		"output 1", "request POST", "reply POST", "events", "file " + wal, "container inspect", "volume inspect", "volume " + volume,
		"logs of " + box, "memory of " + box, "file /new of " + box, "file /etc/passwd of " + box, "image sha256:",
	} {
		if !slices.ContainsFunc(leaks, func(leak string) bool { return strings.HasPrefix(leak, place) }) {
			t.Errorf("not found in %s", place)
		}
	}
}
