// Package agent gets a coding agent's token from the agent's own program on the host.
package agent

import (
	"context"
	"io"
	"regexp"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/xpty"

	"pinbox/backend/fault"
	"pinbox/backend/hostcmd"
)

// ClaudeVariable is where Claude Code looks for its token.
const ClaudeVariable = "CLAUDE_CODE_OAUTH_TOKEN"

const (
	signInLimit = 10 * time.Minute
	// claude needs a terminal, and breaks its token and its link at the terminal's edge.
	columns, rows = 2000, 50
	keptOutput    = 256 << 10
	// A terminal does not signal the end of its output, so the last of it gets this long to arrive.
	drainTime = 300 * time.Millisecond
)

var (
	errNoClaude = fault.New(fault.Unavailable, "claude_missing", "Claude Code is not installed on this machine.", "Paste a token in its place.")
	errNoToken  = fault.New(fault.Failed, "claude_no_token", "claude setup-token ended without a token.",
		"Run it yourself to see why, and paste the token that it prints.").WithCommand("claude setup-token")
)

// HasClaude reports whether Claude Code is installed.
func HasClaude() bool {
	_, err := hostcmd.Find("claude")
	return err == nil
}

// AskCode shows the sign-in link, for when no browser opens, and returns the code that its page gives.
// ctx ends once the code is no longer needed.
type AskCode func(ctx context.Context, link string) string

// ClaudeToken runs `claude setup-token`, which signs in through the browser. Its output is never
// shown, because the token is in it. askCode may be nil.
func ClaudeToken(ctx context.Context, askCode AskCode) (string, error) {
	limited, cancel := context.WithTimeout(ctx, signInLimit)
	defer cancel()
	command, err := hostcmd.Command(limited, "claude", "setup-token")
	if err != nil {
		return "", errNoClaude
	}
	terminal, err := xpty.NewPty(columns, rows)
	if err != nil {
		return "", err
	}
	defer terminal.Close()
	if err := terminal.Start(command); err != nil {
		return "", err
	}
	var asking sync.WaitGroup
	shown := &screen{onLink: func(link string) {
		if askCode != nil {
			asking.Go(func() { typeLine(terminal, askCode(limited, link)) })
		}
	}}
	go func() { _, _ = io.Copy(shown, terminal) }()
	err = xpty.WaitProcess(limited, command)
	time.Sleep(drainTime)
	token := shown.token()
	cancel()
	asking.Wait()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err != nil || token == "" {
		return "", errNoToken
	}
	return token, nil
}

// typeLine pauses before Enter, which would otherwise count as part of a paste.
func typeLine(terminal io.Writer, line string) {
	if line != "" {
		_, _ = io.WriteString(terminal, line)
		time.Sleep(drainTime)
		_, _ = io.WriteString(terminal, "\r")
	}
}

// screen keeps what claude printed, and calls onLink for the first link in it.
type screen struct {
	mu     sync.Mutex
	output []byte
	onLink func(link string)
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.output = append(s.output, p...)
	s.output = s.output[max(0, len(s.output)-keptOutput):]
	if s.onLink != nil {
		if link := regexp.MustCompile(`(https://\S+/oauth/\S+)\s`).FindStringSubmatch(s.text()); link != nil {
			s.onLink(link[1])
			s.onLink = nil
		}
	}
	return len(p), nil
}

// token returns the last one printed, and stops watching for a link.
func (s *screen) token() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onLink = nil
	if tokens := regexp.MustCompile(`sk-ant-[\w-]+`).FindAllString(s.text(), -1); tokens != nil {
		return tokens[len(tokens)-1]
	}
	return ""
}

// text puts a space for each move of the cursor, so that two words do not run together.
func (s *screen) text() string {
	return ansi.Strip(regexp.MustCompile(`\x1b\[[0-9;]*[A-H]`).ReplaceAllString(string(s.output), " "))
}
