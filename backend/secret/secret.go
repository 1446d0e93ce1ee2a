// Package secret holds a token for the length of one callback and keeps it out of all formatting.
package secret

import (
	"context"
	"fmt"
	"io"
	"log/slog"
)

const redacted = "[redacted]"

// Token is a borrowed secret. It is empty once the callback that received it has returned.
type Token struct {
	// A closure, because fmt prints even unexported fields and what they point to.
	reveal func() []byte
}

// Lender fetches a fresh token, passes it to use, and wipes it.
type Lender func(ctx context.Context, use func(Token) error) error

// Lend passes value to use and then overwrites it, after a panic too.
func Lend(value []byte, use func(Token) error) error {
	defer func() {
		clear(value)
		value = nil
	}()
	return use(Token{reveal: func() []byte { return value }})
}

// Bytes returns the secret itself. Whoever copies it wipes the copy.
func (t Token) Bytes() []byte {
	if t.reveal == nil {
		return nil
	}
	return t.reveal()
}

// Format redacts the token under every fmt verb.
func (Token) Format(w fmt.State, _ rune) { _, _ = io.WriteString(w, redacted) }

// MarshalText redacts the token in JSON and other encodings.
func (Token) MarshalText() ([]byte, error) { return []byte(redacted), nil }

// LogValue redacts the token under slog.
func (Token) LogValue() slog.Value { return slog.StringValue(redacted) }
