package main

import (
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/creack/pty"
	"github.com/dustin/go-humanize"

	"pinbox/backend/access/terminal"
)

// reachable creates the sandbox "box", and returns its container.
func (b *bench) reachable() (*server, string) {
	return b.serve(), b.sandbox(b.repository("bench/small", small, 1).FullName, "box")
}

func (b *bench) cp() {
	s, container := b.reachable()
	for _, size := range []int{1000, b.scaled(200_000_000)} {
		source := b.WriteFile("random", "")
		file, err := os.Create(source)
		b.check(err)
		_, err = io.CopyN(file, rand.Reader, int64(size))
		b.check(err)
		b.check(file.Close())
		s.copies(container, source, "a file of "+bytes(int64(size)))
	}
	folder := filepath.Join(b.goRoot(), "src", "runtime")
	s.copies(container, folder, humanize.Comma(int64(strings.Count(b.Must("find", folder, "-type", "f"), "\n")+1))+" source files")
}

func (s *server) copies(container, source, input string) {
	const inside = "/workspace/copy"
	outside := filepath.Join(s.Dir, "copy")
	sum := func(path string) string {
		return "find " + path + " -type f -print0 | LC_ALL=C sort -z | xargs -0 cat | cksum"
	}
	want := s.Must("sh", "-c", sum(source))
	compare := func(job, operation, from, to string, argsOf func(place string) []string, take func() string) {
		copies := func(run func()) contender {
			return func() time.Duration {
				took := s.clock(run)
				s.expect("the copy's checksum", take(), want)
				return took
			}
		}
		s.compare(job, input, way{"docker cp", copies(func() { s.Docker(argsOf(container)...) })},
			way{"CLI", copies(func() { s.MustPinbox(argsOf("box")...) })},
			way{"bridge", copies(func() { call[object](s, operation, object{"name": "box", "from": from, "to": to}) })})
	}
	takeInside := func() string {
		return s.Docker("exec", "--user", "0", container, "sh", "-c", sum(inside)+"; rm -r "+inside)
	}
	compare("cp in", "copyIn", source, inside, func(place string) []string { return []string{"cp", source, place + ":" + inside} }, takeInside)
	s.MustPinbox("cp", source, "box:"+inside)
	compare("cp out", "copyOut", inside, outside, func(place string) []string { return []string{"cp", place + ":" + inside, outside} },
		func() string { return s.Must("sh", "-c", sum(outside)+"; rm -r "+outside) })
	takeInside()
}

// zeroServer answers a line that holds a number with that many bytes.
const zeroServer = `use IO::Socket::INET;
my $server = IO::Socket::INET->new(LocalPort => 8000, Listen => 9) or die;
my $block = "\0" x 2**20;
while (my $client = $server->accept) { my $left = <$client>; $left -= syswrite($client, $block, $left) || last while $left > 0 }`

func (b *bench) forward() {
	s, container := b.reachable()
	b.Docker("exec", "--detach", container, "perl", "-e", zeroServer)
	b.Eventually("the server", func() bool { return strings.Contains(b.MustPinbox("ports", "box"), "8000") })
	direct := b.Docker("inspect", "--format", "{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}:8000", container)
	var forwarded object
	b.background(&forwarded, "forward", "box", "8000")
	bridged := call[object](s, "forwardPorts", object{"name": "box", "ports": []object{{"port": 8000}}})
	for _, load := range [][2]int{{b.scaled(200), 1000}, {1, b.scaled(200_000_000)}} {
		fetches := func(address string) contender {
			return func() time.Duration {
				return b.clock(func() {
					for range load[0] {
						b.fetch(address, int64(load[1]))
					}
				})
			}
		}
		b.compare("forward", fmt.Sprintf("%d × %s, a connection each", load[0], bytes(int64(load[1]))), way{"the container's own address", fetches(direct)},
			way{"CLI", fetches(fmt.Sprint("127.0.0.1:", forwarded["local"]))}, way{"bridge", fetches(fmt.Sprint("127.0.0.1:", bridged["local"]))})
	}
}

func (b *bench) fetch(address string, size int64) {
	conn, err := net.Dial("tcp", address)
	b.check(err)
	defer conn.Close()
	_, err = fmt.Fprintln(conn, size)
	b.check(err)
	received, err := io.Copy(io.Discard, conn)
	b.check(err)
	b.expect("bytes received", received, size)
}

// terminal opens one, prints a file in it and ends it.
func (b *bench) terminal() {
	s, container := b.reachable()
	const line = "ok  \x1b[32mpassed\x1b[0m  example.com/project/internal/package  0.012s"
	for _, lines := range []int{20, b.scaled(300_000)} {
		b.Shell("box", fmt.Sprintf("yes '%s' | head -%d >/tmp/log", line, lines))
		shows := func(run func(screen io.Writer)) contender {
			return func() time.Duration {
				var screen strings.Builder
				took := b.clock(func() { run(&screen) })
				b.expect("lines shown", strings.Count(screen.String(), line), lines)
				return took
			}
		}
		onPTY := func(program string, args ...string) contender {
			return shows(func(screen io.Writer) {
				cmd := b.Command(program, args...)
				device, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 120})
				b.check(err)
				defer device.Close()
				_, _ = io.Copy(screen, device) // It ends with an error on Linux.
				b.check(cmd.Wait())
			})
		}
		b.compare("terminal output", fmt.Sprintf("%s lines, %s", humanize.Comma(int64(lines)), bytes(int64(lines*(len(line)+1)))),
			way{"docker exec -it cat", onPTY("docker", "exec", "-it", container, "cat", "/tmp/log")},
			way{"CLI", onPTY("pinbox", "exec", "box", "--", "cat", "/tmp/log")},
			way{"bridge", shows(func(screen io.Writer) {
				follow(s, s.send("openTerminal", object{"name": "box", "size": object{"rows": 40, "cols": 120}}), func(event terminal.Event) bool {
					if event.ID != "" {
						s.send("writeTerminal", object{"id": event.ID, "input": []byte("exec cat /tmp/log\n")})
					}
					_, _ = screen.Write(event.Output)
					return event.Exit != nil
				})
			})})
	}
}
