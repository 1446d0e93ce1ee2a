package github

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"

	"pinbox/backend/hostcmd"
	"pinbox/backend/secret"
	"pinbox/backend/source"
)

// User is the user name that goes with a token over HTTPS.
const User = "x-access-token"

const (
	maxTokenBytes = 8 << 10
	// tokenWait leaves time to answer a keyring's unlock prompt.
	tokenWait = 2 * time.Minute
)

// Lender lends fresh bytes from `gh auth token` for repo's host, each time that it is called.
func Lender(stage source.Stage, repo source.Repo) secret.Lender {
	return func(ctx context.Context, use func(secret.Token) error) error {
		if err := Check(stage, repo); err != nil {
			return err
		}
		// A buffer that never grows leaves no copy behind.
		out := fixedBuffer{bytes: make([]byte, 0, maxTokenBytes)}
		defer clear(out.bytes[:maxTokenBytes])
		var complaint bytes.Buffer
		waiting, cancel := context.WithTimeout(ctx, tokenWait)
		defer cancel()
		command, err := hostcmd.GH(waiting, "auth", "token", "--hostname", repo.Host)
		if err == nil {
			command.Stdout, command.Stderr = &out, &complaint
			err = command.Run()
		}
		token := bytes.TrimSpace(out.bytes)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case waiting.Err() != nil:
			return stage.Fault(source.GHStuck, repo)
		case strings.Contains(complaint.String(), "unknown command"):
			return stage.Fault(source.GHOutdated, repo)
		case err != nil && !errors.As(err, new(*exec.ExitError)):
			return stage.Fault(source.GHStuck, repo)
		case err != nil || len(token) == 0:
			return stage.Fault(source.GHSignedOut, repo)
		}
		return secret.Lend(token, use)
	}
}

// Check returns what is known to be wrong with using gh for repo's host, without running it.
func Check(stage source.Stage, repo source.Repo) error {
	if _, err := hostcmd.FindGH(); err != nil {
		return stage.Fault(source.GHMissing, repo)
	}
	if !mayAsk(repo.Host) {
		return stage.Fault(source.GHSignedOut, repo)
	}
	return nil
}

type fixedBuffer struct{ bytes []byte }

func (b *fixedBuffer) Write(data []byte) (int, error) {
	defer clear(data) // The pipe's own buffer.
	if len(b.bytes)+len(data) > cap(b.bytes) {
		return 0, bytes.ErrTooLarge
	}
	b.bytes = append(b.bytes, data...)
	return len(data), nil
}
