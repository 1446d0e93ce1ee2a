package sshserver

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/crypto/ssh"

	"pinbox/backend/access/process"
)

// failedCode is what ssh itself exits with when it fails.
const failedCode = 255

// acceptedEnv is short, so that a SendEnv meant for other hosts hands nothing over.
var acceptedEnv = []string{"COLORTERM", "GIT_PROTOCOL", "TERM_PROGRAM"}

// session collects a channel's requests into a command.
type session struct {
	command process.Command
	shell   string
	signals chan string
	resized chan process.Size
	started bool
}

func (c *connection) session(ctx context.Context, offered ssh.NewChannel) {
	channel, requests, err := offered.Accept()
	if err != nil {
		return
	}
	s := &session{shell: c.target.Shell.Program, signals: make(chan string, 8), resized: make(chan process.Size, 1)}
	s.command = process.Command{
		Dir: c.dir, Signals: s.signals, Streams: process.Streams{Stdin: channel, Stdout: channel, Stderr: channel.Stderr()},
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	start := make(chan process.Command, 1)
	go func() {
		defer hangUp()
		defer close(start)
		for request := range requests {
			wasStarted := s.started
			_ = request.Reply(s.handle(request), nil)
			if s.started && !wasStarted {
				start <- s.command
			}
		}
	}()
	defer channel.Close()
	command, ok := <-start
	if !ok {
		return
	}
	code, err := c.target.Run(ctx, command)
	if err != nil {
		code = failedCode
		fmt.Fprintf(channel.Stderr(), "pinbox: %v\r\n", err)
	}
	_ = channel.CloseWrite()
	_, _ = channel.SendRequest("exit-status", false, ssh.Marshal(struct{ Code uint32 }{uint32(code)}))
}

// handle reports whether a request is granted. Agent and X11 forwarding never are.
func (s *session) handle(request *ssh.Request) bool {
	var text struct{ Value string }
	var size struct{ Cols, Rows, Width, Height uint32 }
	var env struct{ Name, Value string }
	var pty struct {
		Term                      string
		Cols, Rows, Width, Height uint32
		Modes                     string
	}
	is := func(kind string, payload any) bool {
		return request.Type == kind && ssh.Unmarshal(request.Payload, payload) == nil
	}
	switch {
	case is("window-change", &size):
		process.Offer(s.resized, process.Size{Rows: uint(size.Rows), Cols: uint(size.Cols)})
	case is("signal", &text):
		select {
		case s.signals <- text.Value:
		default:
		}
	case s.started:
		return false
	case is("env", &env) && slices.Contains(acceptedEnv, env.Name):
		s.command.Env = append(s.command.Env, env.Name+"="+env.Value)
	case is("pty-req", &pty):
		s.command.Terminal = &process.Terminal{Term: pty.Term, Size: process.Size{Rows: uint(pty.Rows), Cols: uint(pty.Cols)}, Resized: s.resized}
	case request.Type == "shell":
		s.start()
	case is("exec", &text):
		// rsync and scp are found in an image that lacks them.
		s.start("/bin/sh", "-c", `PATH=$PATH:`+process.Tools+` exec "$@"`, "ssh", s.shell, "-c", text.Value)
	case is("subsystem", &text) && text.Value == "sftp":
		s.start(process.Tools + "/sftp-server")
	default:
		return false
	}
	return true
}

func (s *session) start(args ...string) { s.command.Args, s.started = args, true }
