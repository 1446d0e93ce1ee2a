package lab

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pinbox/backend/lab/scan"
)

// Watcher searches for secrets in all that Pinbox sent, stored or left on the engine.
type Watcher struct {
	*scan.Recorder

	w       *World
	engine  string
	since   time.Time
	events  scan.Log
	tempDir string
}

// Watch puts a recorder between the world and its engine, and gives the world
// a temporary folder of its own. Call it before Apply and before Pinbox runs.
func (w *World) Watch() *Watcher {
	w.t.Helper()
	s := &Watcher{w: w, engine: w.Getenv("DOCKER_HOST"), since: time.Now(), tempDir: filepath.Join(w.root, "tmp")}
	socket := filepath.Join(w.root, "docker.sock")
	var err error
	s.Recorder, err = scan.Record(strings.TrimPrefix(s.engine, "unix://"), socket)
	w.check(err)
	w.t.Cleanup(s.Close)
	w.check(os.Mkdir(s.tempDir, 0o700))
	w.Setenv("DOCKER_HOST", "unix://"+socket)
	w.Setenv("TMPDIR", s.tempDir)

	events := s.docker("events", "--format", "{{json .}}", "--since", s.since.Format(time.RFC3339))
	events.Stdout = &s.events
	w.Start(events)
	return s
}

// AssertHidden fails the test if Leaks finds anything.
func (s *Watcher) AssertHidden(secret string, outputs ...string) {
	s.w.t.Helper()
	if leaks := s.Leaks(secret, outputs...); len(leaks) > 0 {
		s.w.t.Fatalf("a secret leaked into:\n  %s", strings.Join(leaks, "\n  "))
	}
}

// SentTo lists the containers, as the exec calls named them, that had the secret on an exec's stdin.
func (s *Watcher) SentTo(secret string) []string {
	needle, calls := scan.NewSecret(secret), s.Calls()
	var containers []string
	for _, start := range calls {
		if !needle.In(start.Stdin.String()) {
			continue
		}
		id := filepath.Base(filepath.Dir(start.Path)) // …/exec/ID/start
		for _, create := range calls {
			if strings.HasSuffix(create.Path, "/exec") && strings.Contains(create.Reply.String(), id) {
				containers = append(containers, filepath.Base(filepath.Dir(create.Path)))
			}
		}
	}
	slices.Sort(containers)
	return slices.Compact(containers)
}

// Role returns the pinbox.role label that a container, by its id, was created with, even if it has gone.
func (s *Watcher) Role(container string) string {
	for _, call := range s.Calls() {
		if strings.HasSuffix(call.Path, "/containers/create") && strings.Contains(call.Reply.String(), container) {
			_, rest, _ := strings.Cut(call.Request.String(), `"pinbox.role":"`)
			role, _, _ := strings.Cut(rest, `"`)
			return role
		}
	}
	return ""
}

// Leaks names each place but exec stdin that has the secret, plain or encoded: Docker's
// requests, replies and events; the world's containers, volumes, networks and images;
// PINBOX_HOME, HOME and TMPDIR; and the given outputs. gh's own login and the keyring may have it.
func (s *Watcher) Leaks(secret string, outputs ...string) []string {
	s.w.t.Helper()
	search := &search{Watcher: s, secret: scan.NewSecret(secret)}
	for i, output := range outputs {
		search.text(fmt.Sprint("output ", i+1), output)
	}
	for _, call := range s.Calls() {
		search.text("request "+call.Method+" "+call.Path, call.Request.String())
		search.text("reply "+call.Method+" "+call.Path, call.Reply.String())
	}
	search.folders(s.w.Home, s.w.UserHome, s.tempDir)
	for _, kind := range dockerKinds {
		if names := s.w.list(kind, s.docker); len(names) > 0 {
			search.objects(kind, names)
		}
	}
	search.text("events", s.events.String())
	return search.leaks
}

// docker goes to the engine directly, so that a search is not itself recorded.
func (s *Watcher) docker(args ...string) *exec.Cmd {
	return s.w.Command(startDocker, append([]string{"--host", s.engine}, args...)...)
}

func (s *Watcher) must(args ...string) string {
	s.w.t.Helper()
	return s.w.Must(startDocker, s.docker(args...).Args[1:]...)
}
