package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"pinbox/backend/plain"
)

// Enough to tell that a value is too long.
const maxHiddenBytes = 512 << 10

// readHidden reads a secret: without echo from a terminal, or else all of stdin.
func readHidden(ctx context.Context, question string) (string, error) {
	read := func() ([]byte, error) { return io.ReadAll(io.LimitReader(os.Stdin, maxHiddenBytes)) }
	if stdin := int(os.Stdin.Fd()); isTerminal(os.Stdin) {
		state, err := term.GetState(stdin)
		if err != nil {
			return "", err
		}
		// An interrupted read would leave echo off.
		defer func() { _ = term.Restore(stdin, state) }()
		defer say("")
		fmt.Fprint(os.Stderr, plain.Text(question)+" ")
		read = func() ([]byte, error) { return term.ReadPassword(stdin) }
	}
	var value []byte
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		if err != nil {
			return "", err
		}
		return plain.Decode(value)
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
