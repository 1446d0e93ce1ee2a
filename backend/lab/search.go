package lab

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"pinbox/backend/lab/scan"
)

// search is one pass over a world's Docker objects.
type search struct {
	*Watcher
	secret scan.Secret
	leaks  []string
}

func (s *search) text(place, text string) {
	if s.secret.In(text) {
		s.leaks = append(s.leaks, place)
	}
}

// pipe gives read what a command prints. A failure is passed over only if what
// was being read has changed or gone meanwhile, as a courier does.
func (s *search) pipe(cmd *exec.Cmd, read func(io.Reader) error) (stderr string) {
	s.w.t.Helper()
	var messages strings.Builder
	cmd.Stderr, cmd.Env = &messages, append(cmd.Env, "LC_ALL=C")
	stdout, err := cmd.StdoutPipe()
	s.w.check(err)
	s.w.check(cmd.Start())
	s.w.check(read(stdout))
	_, _ = io.Copy(io.Discard, stdout) // An archive's padding.
	if err := cmd.Wait(); err != nil && !gone.MatchString(messages.String()) {
		s.w.t.Fatalf("lab: %s: %v\n%s", cmd, err, &messages)
	}
	return messages.String()
}

func (s *search) stream(place string, args ...string) {
	s.w.t.Helper()
	var found bool
	stderr := s.pipe(s.docker(args...), func(r io.Reader) (err error) {
		found, err = s.secret.InStream(r)
		return err
	})
	if found || s.secret.In(stderr) {
		s.leaks = append(s.leaks, place)
	}
}

func (s *search) archive(cmd *exec.Cmd) (names []string) {
	s.w.t.Helper()
	s.pipe(cmd, func(r io.Reader) (err error) {
		names, err = s.secret.InArchive(r)
		return err
	})
	return names
}

// folders reads through another process. Closing a database file in this one
// would release the locks of a SQLite that the test has open.
func (s *search) folders(dirs ...string) {
	s.w.t.Helper()
	for _, dir := range dirs {
		s.w.check(os.MkdirAll(dir, 0o700))
		for _, name := range s.archive(s.w.Command(startTar, "-cf", "-", "-C", dir, ".")) {
			if path := filepath.Join(dir, name); path != filepath.Join(s.w.Getenv("GH_CONFIG_DIR"), "hosts.yml") {
				s.leaks = append(s.leaks, "file "+path)
			}
		}
	}
}

var startTar, _ = exec.LookPath("tar")

func (s *search) volumes(names []string) {
	s.w.t.Helper()
	args := []string{"run", "--rm", "--network", "none", "--log-driver", "none", "--user", "0"}
	for _, name := range names {
		args = append(args, "--volume", name+":/volumes/"+name+":ro")
	}
	args = slices.Concat(args, []string{cmp.Or(s.w.Getenv("PINBOX_BASE_IMAGE"), "debian:trixie-slim"), "tar", "-cf", "-", "-C", "/volumes"}, names)
	for _, path := range s.archive(s.docker(args...)) {
		s.leaks = append(s.leaks, "volume "+path)
	}
}

// image saves an image once for all searches, because that is slow.
func (s *search) image(id string) {
	s.w.t.Helper()
	path := filepath.Join(s.w.root, strings.ReplaceAll(id, ":", "-")+".tar")
	if _, err := os.Stat(path); err != nil {
		s.must("save", "--output", path, id)
	}
	saved, err := os.Open(path)
	s.w.check(err)
	defer saved.Close()
	found, err := s.secret.InStream(saved)
	s.w.check(err)
	if found {
		s.leaks = append(s.leaks, "image "+id)
	}
}

var gone = regexp.MustCompile(`(?i)no such|not found|could not find|is not running|removal|changed as we read|removed before we read|file shrank`)

// liveState prints what a running container has in memory: its processes' arguments and variables, and its tmpfs files.
const liveState = `cat /proc/[0-9]*/cmdline /proc/[0-9]*/environ
while read -r _ dir type _; do
	[ "$type" = tmpfs ] && find "$dir" -xdev -type f -exec cat {} +
done </proc/mounts
exit 0`

func (s *search) objects(kind string, names []string) {
	s.w.t.Helper()
	// An object that has gone meanwhile is left out of the list.
	inspection := s.w.Run(s.docker(append([]string{kind, "inspect"}, names...)...)).Stdout
	var objects []struct {
		ID, Name string
		Created  time.Time
		Options  map[string]string
	}
	s.w.check(json.Unmarshal([]byte(inspection), &objects))
	s.text(kind+" inspect", inspection)
	var volumes []string
	for _, object := range objects {
		switch name := strings.TrimPrefix(object.Name, "/"); {
		case kind == "container":
			s.container(name)
		case kind == "volume" && object.Options["type"] != "overlay": // Its content is in other volumes.
			volumes = append(volumes, name)
		case kind == "image" && object.Created.After(s.since): // An older one cannot have been given the secret.
			s.image(object.ID)
		}
	}
	if volumes != nil {
		s.volumes(volumes)
	}
}

func (s *search) container(name string) {
	s.w.t.Helper()
	s.stream("logs of "+name, "logs", name)
	// An image may have no shell, and then it has nothing to run this with.
	live := s.w.Run(s.docker("exec", "--user", "0", name, "sh", "-c", liveState))
	s.text("memory of "+name, live.Stdout+s.w.Run(s.docker("exec", name, "sh", "-c", liveState)).Stdout)

	// Copying only what differs from the image is much quicker than an export.
	changes := s.w.Run(s.docker("diff", name)).Stdout
	s.text("files of "+name, changes)
	for line := range strings.Lines(changes) {
		change, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		parent := path[:strings.LastIndex(path, "/")]
		covered := strings.Contains(changes, "A "+parent+"\n")
		leaf := !strings.Contains(changes, " "+path+"/")
		if change == "A" && !covered || change == "C" && leaf {
			s.stream("file "+path+" of "+name, "cp", name+":"+path, "-")
		}
	}
}
