// Package access tests the ways into a sandbox, through the CLI and the real OpenSSH client.
package access

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

// visit is a world with a sandbox to get into.
type visit struct {
	*lab.World
	name string
}

func TestGettingIn(t *testing.T) {
	t.Parallel()
	w := lab.New(t)
	w.Host.Repo("acme/app").Commit("main", githost.Files{"README": "hello\n"})
	w.MustPinbox("create", "acme/app", "--name", "app")
	v := visit{w, "app"}
	t.Run("exec", v.testExec)
	t.Run("shell", v.testShell)
	t.Run("ssh", v.testSSH)
	t.Run("ssh copies", v.testSSHCopies)
	t.Run("cp", v.testCopy)
	t.Run("forward", v.testForward)
	t.Run("open", v.testOpen)
	t.Run("one command", v.testOneCommand)
	t.Run("hostile archive", v.testHostileArchive)
}

func TestGettingIntoABareImage(t *testing.T) {
	t.Parallel()
	w := lab.New(t)
	w.Host.Repo("acme/bare").Commit("main", githost.Files{
		"README":                          "hello\n",
		".devcontainer/devcontainer.json": `{"build": {"dockerfile": "Dockerfile"}, "forwardPorts": [4780]}`,
		".devcontainer/Dockerfile": "FROM " + w.Getenv("PINBOX_BASE_IMAGE") + `
RUN cd /usr/bin && rm -rf /bin/bash bash perl* tar rsync scp git sudo stty /usr/lib/openssh /usr/lib/*/perl-base
USER 4321`,
	})
	w.MustPinbox("create", "acme/bare", "--name", "bare", "--network", "none")
	v := visit{w, "bare"}
	equal(t, v.Shell("bare", "id -u; command -v bash tar perl rsync; true"), "4321")

	t.Run("shell", func(t *testing.T) {
		screen := v.onTerminal(t, "pinbox", "shell", "bare")
		screen.run("echo $0 in $PWD; exit 7", "/bin/sh in /workspace")
		equal(t, screen.exitCode(), 7)
	})
	t.Run("ssh copies", v.testSSHCopies)
	t.Run("cp", v.testCopy)
	t.Run("the ports that it asks for", func(t *testing.T) {
		v.serve(t, 4780)
		_, url := v.background(t, "pinbox", "forward", "bare")
		equal(t, v.Must("curl", "-sS", url+"/asked"), "4780 GET /asked")
	})
}

func (v visit) testExec(t *testing.T) {
	t.Run("streams and exit code", func(t *testing.T) {
		input := make([]byte, 3<<20)
		_, _ = rand.Read(input)
		cmd := v.Command("pinbox", "exec", v.name, "sh", "-c", `cat; echo "$PWD $1" >&2; exit 42`, "--", "$HOME --flag")
		cmd.Stdin = bytes.NewReader(input)
		result := v.Run(cmd)
		equal(t, result.Stdout == string(input), true)
		equal(t, result.Stderr, "/workspace $HOME --flag\n")
		equal(t, result.Code, 42)
	})
	t.Run("a slow reader loses nothing", func(t *testing.T) {
		// The command stalls once every buffer is full, and is killed there. Docker then waits two seconds.
		const fill = `syswrite STDERR, (4096 * ++$n) . "\n" while alarm(1), syswrite STDOUT, "x" x 4096`
		result := v.Run(v.Command("sh", "-c", `"$0" exec "$1" -- perl -e "$2" | (sleep 5; wc -c)`, v.CLI(), v.name,
			`open STDERR, ">/tmp/written"; `+fill))
		equal(t, strings.TrimSpace(result.Stdout), v.Shell(v.name, "tail -n 1 /tmp/written"))
	})
	t.Run("mistakes", func(t *testing.T) {
		equal(t, v.Pinbox("exec", v.name, "--", "no-such-program").Code, 127)
		equal(t, v.Pinbox("exec", v.name, "--").Code, 2)
		equal(t, v.Pinbox("exec", "nowhere", "--", "true").Code, 3)
	})
	t.Run("signals", func(t *testing.T) {
		cmd, _ := v.background(t, "pinbox", "exec", v.name, "--", "sh", "-c", "trap 'exit 9' INT; echo ready; sleep 600")
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
		equal(t, cmd.ProcessState.ExitCode(), 9)
	})
	t.Run("a killed client leaves only what nohup started", func(t *testing.T) {
		cmd, _ := v.background(t, "pinbox", "exec", v.name, "--", "sh", "-c",
			"nohup sleep 7001 >/dev/null 2>&1 & sleep 7002 & sleep 1; echo ready; sudo sleep 7003")
		v.Eventually("the command", func() bool { return v.runs("sleep 7003") && v.runs("$leader") })
		_ = cmd.Process.Kill()
		v.Eventually("the command's end", func() bool { return !v.runs("sleep 7003") && !v.runs("sleep 7002") })
		equal(t, v.runs("sleep 7001"), true)
	})
	t.Run("a closed pipe ends the command", func(t *testing.T) {
		equal(t, v.Must("sh", "-c", `"$0" exec "$1" -- yes 7004 | head -n 1`, v.CLI(), v.name), "7004")
		equal(t, v.runs("yes 7004"), false)
	})
}

func (v visit) testShell(t *testing.T) {
	screen := v.onTerminal(t, "pinbox", "exec", v.name, "--", "stty", "size")
	screen.await("31 101")

	screen = v.onTerminal(t, "pinbox", "shell", v.name)
	screen.run("echo in $PWD", "in /workspace")
	screen.resize(40, 120)
	screen.run("until [ \"$(stty size)\" != '31 101' ]; do sleep .02; done; stty size", "40 120")
	screen.run("sh -c 'echo $((6*7)); exec sleep 600'", "42")
	screen.run("\x03", "^C")
	screen.run("echo code $?", "code 130")
	screen.run("sleep 7005 & sh -c 'echo $((7*7)); exec sleep 7006'", "49")
	_ = screen.cmd.Process.Signal(syscall.SIGHUP)
	equal(t, screen.exitCode(), 129)
	equal(t, v.runs("sleep 7005") || v.runs("sleep 7006"), false)
}

func (v visit) testOneCommand(t *testing.T) {
	result := v.Pinbox("create", "acme/app", "--name", "once", "--rm", "--", "sh", "-c", "cat README; echo kept >new; exit 5")
	equal(t, result.Stdout, "hello\n")
	equal(t, result.Code, 5)
	equal(t, v.Pinbox("exec", "once", "--", "true").Code, 3)
	v.MustPinbox("restore", "once")
	equal(t, v.Shell("once", "cat new"), "kept")
}

// runs reports whether a process in the sandbox has text in its command line.
func (v visit) runs(text string) bool {
	return strings.Contains(strings.ReplaceAll(v.Shell(v.name, "cat /proc/[0-9]*/cmdline 2>/dev/null; true"), "\x00", " "), text)
}

// background starts a program that is killed when t ends, and returns its first line of output.
func (v visit) background(t *testing.T, name string, args ...string) (*exec.Cmd, string) {
	t.Helper()
	cmd := v.Command(name, args...)
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd.Stderr = os.Stderr
	v.Start(cmd)
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("%s printed no line: %v", cmd, err)
	}
	return cmd, strings.TrimSpace(line)
}

// serve starts a web server on the sandbox's own localhost, which answers with its port and the request.
func (v visit) serve(t *testing.T, port int) {
	v.background(t, "pinbox", "exec", v.name, "--", "/.pinbox/bin/perl", "-MIO::Socket::INET", "-e", `
		my $server = IO::Socket::INET->new(LocalAddr => "127.0.0.1:$ARGV[0]", Listen => 50, ReuseAddr => 1) or die $!;
		syswrite STDOUT, "ready\n";
		while (my $client = $server->accept) {
			local $/ = "\r\n\r\n";
			print $client "HTTP/1.0 200 OK\r\n\r\n$ARGV[0] $1" if <$client> =~ /^(\S+ \S+)/;
		}`, strconv.Itoa(port))
}

// ptyScreen is a program on a terminal of 31 by 101.
type ptyScreen struct {
	visit
	cmd      *exec.Cmd
	terminal *os.File
	mu       sync.Mutex
	output   []byte
}

func (v visit) onTerminal(t *testing.T, name string, args ...string) *ptyScreen {
	t.Helper()
	s := &ptyScreen{visit: v, cmd: v.Command(name, args...)}
	var err error
	if s.terminal, err = pty.StartWithSize(s.cmd, &pty.Winsize{Rows: 31, Cols: 101}); err != nil {
		t.Fatal(err)
	}
	go func() { _, _ = io.Copy(s, s.terminal) }()
	t.Cleanup(func() {
		_ = s.cmd.Process.Kill()
		_ = s.cmd.Wait()
		s.terminal.Close()
		t.Logf("the terminal showed %q", s.text())
	})
	return s
}

func (s *ptyScreen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.output = append(s.output, p...)
	return len(p), nil
}

func (s *ptyScreen) text() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(s.output)
}

func (s *ptyScreen) await(text string) {
	s.Eventually(text+" on the terminal", func() bool { return strings.Contains(s.text(), text) })
}

func (s *ptyScreen) run(line, answer string) {
	_, _ = s.terminal.WriteString(line + "\n")
	s.await(answer)
}

func (s *ptyScreen) resize(rows, cols uint16) {
	_ = pty.Setsize(s.terminal, &pty.Winsize{Rows: rows, Cols: cols})
}

func (s *ptyScreen) exitCode() int {
	_ = s.cmd.Wait()
	return s.cmd.ProcessState.ExitCode()
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q lacks %q", text, part)
	}
}
