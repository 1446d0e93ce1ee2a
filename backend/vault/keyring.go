package vault

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/zalando/go-keyring"

	"pinbox/backend/fault"
)

// unlockWait is how long the user has to answer the keyring's own prompt.
const unlockWait = time.Minute

var (
	errLocked = fault.New(fault.Unavailable, "keyring_locked", "The keyring is locked.",
		"Unlock it and try again. Everything that needs no secret still works.")
	errNoKeyring = fault.New(fault.Unavailable, "keyring_unavailable", "No keyring is running, and Pinbox keeps secrets nowhere else.",
		"Start one (on Linux: GNOME Keyring, KWallet or KeePassXC, in a D-Bus session). Everything that needs no secret still works.")
	errTooLong = fault.New(fault.Invalid, "secret_value_invalid", "The secret is too long for this keyring.", "Use a shorter token.")
)

// ask makes one call to the keyring, which can block for ever on its prompt.
func ask(ctx context.Context, call func() (string, error)) (string, error) {
	type reply struct {
		value string
		err   error
	}
	replies := make(chan reply, 1)
	go func() {
		value, err := call()
		replies <- reply{value, err}
	}()
	select {
	case r := <-replies:
		return r.value, classify(r.err)
	case <-time.After(unlockWait):
		return "", errLocked
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// classify drops the keyring's own text: on macOS it comes from a program that was given the value.
func classify(err error) error {
	switch {
	case err == nil, errors.Is(err, keyring.ErrNotFound):
		return err
	case errors.Is(err, keyring.ErrSetDataTooBig):
		return errTooLong
	case strings.Contains(err.Error(), "unlock"), strings.Contains(err.Error(), "locked"), strings.HasPrefix(err.Error(), "exit status"):
		return errLocked
	}
	return errNoKeyring
}
