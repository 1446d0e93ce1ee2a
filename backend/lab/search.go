package lab

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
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

// stream searches what a docker command prints. A failure is passed over only
// if its object has gone or stopped meanwhile, as a courier does.
func (s *search) stream(place string, args ...string) {
	s.w.t.Helper()
	var stderr bytes.Buffer
	cmd := s.docker(args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	s.w.check(err)
	s.w.check(cmd.Start())
	found, err := s.secret.InStream(stdout)
	s.w.check(err)
	if err := cmd.Wait(); err != nil && !gone.Match(stderr.Bytes()) {
		s.w.t.Fatalf("lab: cannot search %s: %v\n%s", place, err, &stderr)
	}
	if found || s.secret.In(stderr.String()) {
		s.leaks = append(s.leaks, place)
	}
}

var gone = regexp.MustCompile(`(?i)no such|not found|could not find|is not running|removal|can only create exec sessions on running`)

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
	for _, object := range objects {
		switch name := strings.TrimPrefix(object.Name, "/"); {
		case kind == "container":
			s.container(name)
		case kind == "volume" && object.Options["type"] != "overlay": // Its content is in other volumes.
			s.stream("volume "+name, "run", "--rm", "--network", "none", "--log-driver", "none", "--user", "0", "--volume", name+":/volume:ro",
				cmp.Or(s.w.Getenv("PINBOX_BASE_IMAGE"), "debian:trixie-slim"), "sh", "-c", "tar -cf - /volume 2>/dev/null || [ $? = 1 ]") // 1: a file changed while it was read.
		case kind == "image" && object.Created.After(s.since): // An older one cannot have been given the secret.
			s.stream("image "+object.ID, "save", object.ID)
		}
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
