//go:build soak && linux

package limits

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pinbox/backend/lab"
	"pinbox/backend/work"
)

func TestWhatASandboxHolds(t *testing.T) {
	s := newScene(t)
	// after runs script, which has n as $1, in a new sandbox, and then the CLI with NAME replaced.
	after := func(script, command string) func(int) lab.Result {
		return func(n int) lab.Result {
			name := s.fresh("box")
			s.MustPinbox("create", "acme/app", "--name", name)
			s.MustPinbox("exec", name, "--", "bash", "-ec", script, "-", fmt.Sprint(n))
			return s.pinbox(strings.Fields(strings.ReplaceAll(command, "NAME", name))...)
		}
	}
	changes := func(result lab.Result) (changes work.Changes) {
		_ = json.Unmarshal([]byte(result.Stdout), &changes) // The count is then wrong.
		return changes
	}
	const touchFiles = `seq -f f%.0f $1 | xargs touch`
	s.check([]limit{
		{name: "changed files", at: 10_000, far: 100_000, try: after(touchFiles, "diff NAME --json"),
			count: func(result lab.Result) int { return len(changes(result).Files) }},
		{name: "commits listed", at: 250, far: 50_000, count: func(result lab.Result) int { return len(changes(result).Commits) }, try: after(`
			{ echo "reset refs/heads/w"; echo "from $(git rev-parse HEAD)"
			  printf 'commit refs/heads/w\ncommitter A <a@b> %d +0000\ndata 0\n' $(seq $1); } | git fast-import --quiet
			git switch -q w`, "diff NAME --json")},
		{name: "file with a patch", at: 4 * mib, far: 1024 * mib, count: func(result lab.Result) int {
			for _, file := range changes(result).Files {
				if (file.Size > 4*mib) == (file.Content == work.Huge) && (file.Patch == "") == (file.Content == work.Huge) {
					return 4 * mib
				}
			}
			return 0
		}, try: after(`yes 'a line of text, of a usual length' | head -c $1 >big`, "diff NAME big --json")},
		{name: "unsaved work listed", at: 200, far: 20_000, count: func(result lab.Result) int { return strings.Count(result.Stderr, "branch") },
			try: func(n int) lab.Result {
				result := after(`printf 'commit refs/heads/b%d\ncommitter A <a@b> %d +0000\ndata 0\n' $(seq $1 | sed p) | git fast-import --quiet`, "rm NAME")(n)
				result.Code ^= 6 // A refusal is what should happen.
				return result
			}},
		{name: "folders in a copy", at: 200, far: 1500, says: "more than 200 deep", try: after(`mkdir -p top/$(printf 'd/%.0s' $(seq $1))`, "cp NAME:top NAME")},
		{name: "ports listed", at: 200, far: 1000, count: lines, try: after(`setsid perl -MIO::Socket::INET -e '
			my @all = map { IO::Socket::INET->new(LocalPort => 20000 + $_, Listen => 1) or die } 1 .. shift;
			fork and exit; sleep' $1 >/dev/null 2>&1`, "ports NAME")},
	})
}

func TestForwardedConnections(t *testing.T) {
	s := newScene(t)
	s.Shell("witness", `setsid perl -MIO::Socket::INET -e '
		my $server = IO::Socket::INET->new(LocalPort => 8000, Listen => 1000) or die; fork and exit;
		$SIG{PIPE} = "IGNORE"; while (my $client = $server->accept) { syswrite $client, "hello"; push @open, $client; shift @open if @open > 600 }' >/dev/null 2>&1`)
	s.check([]limit{{name: "at once", at: 512, far: 3000, count: lines, try: func(n int) (greeted lab.Result) {
		forward := s.capped("forward", "witness", "8000", "--json")
		out, err := forward.StdoutPipe()
		s.must(err)
		s.Start(forward)
		s.watched.Store(forward.Process)
		defer forward.Process.Kill() //nolint:errcheck // It may have crashed, which the count shows.
		var port struct{ Local int }
		s.must(json.NewDecoder(out).Decode(&port))
		for range n {
			conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port.Local))
			s.must(err)
			defer conn.Close()
			s.must(conn.SetDeadline(time.Now().Add(time.Minute)))
			fmt.Fprint(conn, "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
			if start, _ := io.ReadAll(io.LimitReader(conn, 5)); string(start) == "hello" {
				greeted.Stdout += "hello\n"
			} else if rest, _ := io.ReadAll(conn); !strings.Contains(string(rest), "too many connections") {
				greeted.Code, greeted.Stderr = 1, string(start)+string(rest)
			}
		}
		return greeted
	}}})
}

// What has no limit must stream: each of these moves twice the memory that it may use.
func TestFloods(t *testing.T) {
	s := newScene(t)
	const size = 128 * mib
	streamed := func(result lab.Result) lab.Result {
		if peak := s.peak.Load(); peak > size/2 {
			s.t.Errorf("it held %d bytes", peak)
		}
		return result
	}
	logged := func(name string, result lab.Result) lab.Result {
		if log := s.Pinbox("logs", name).Stdout; len(log) > 17*mib || !strings.Contains(log, "the end") {
			s.t.Errorf("the log of %s has %d bytes, or not its end", name, len(log))
		}
		return streamed(result)
	}
	flood := func(n int) string { return fmt.Sprintf("head -c %d /dev/zero | tr '\\0' a; echo the end", n) }
	withFile := func(folder, file, content string, flags ...string) string {
		name := s.fresh("flood")
		s.Host.Repo("acme/" + name).Commit("main")
		s.WriteFile(filepath.Join(s.Home, folder, file), content)
		s.MustPinbox(append([]string{"repo", "add", "acme/" + name}, flags...)...)
		return name
	}
	s.check([]limit{
		{name: "set-up output", at: size, try: func(n int) lab.Result {
			name := withFile("workflows", "loud.toml", fmt.Sprintf("setup_command = %q", flood(n)))
			return logged(name, s.pinbox("create", name, "--name", name, "--workflow", "loud"))
		}},
		{name: "hook output", at: size, try: func(n int) lab.Result {
			name := withFile("hooks", "loud", flood(n), "--hook-file", "loud")
			return logged(name, s.pinbox("create", name, "--name", name))
		}},
		{name: "copy out and in", at: size, try: func(n int) lab.Result {
			s.Shell("witness", fmt.Sprintf("truncate -s %d /tmp/big", n))
			defer os.Remove(filepath.Join(s.Dir, "big"))
			if result := s.pinbox("cp", "witness:/tmp/big", "big"); result.Code != 0 {
				return result
			}
			return streamed(s.pinbox("cp", "big", "witness:/tmp/big"))
		}},
		{name: "seconds of a hook", at: 1, past: 3600, says: "PINBOX_HOOK_TIMEOUT", try: func(n int) lab.Result {
			s.Setenv("PINBOX_HOOK_TIMEOUT", "10s")
			return s.pinbox("create", withFile("hooks", "slow", fmt.Sprint("sleep ", n), "--hook-file", "slow"))
		}},
	})
}
