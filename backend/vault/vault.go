// Package vault keeps named secrets in the OS keyring. The database holds only their names.
package vault

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/zalando/go-keyring"

	"pinbox/backend/fault"
	"pinbox/backend/home"
	"pinbox/backend/secret"
	"pinbox/backend/store"
)

// MaxValueBytes is what the smallest keyring, that of Windows, holds.
const MaxValueBytes = 2560

// CodeMissing is the code of the fault for a secret that is not there.
const CodeMissing = "secret_missing"

// Entry is all that can be read back about a secret.
type Entry struct {
	Name    string    `json:"name"`
	Updated time.Time `json:"updated"`
}

// Vault is one installation's secrets.
type Vault struct {
	entries store.Documents[Entry]
	// service keeps the secrets of two installations apart in one keyring.
	service string
}

// New returns the vault. It does not contact the keyring.
func New(db *store.Store, folders home.Folders) *Vault {
	return &Vault{entries: store.Of[Entry](db, "secret"), service: "pinbox-" + folders.ID}
}

var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)

// CheckName refuses what cannot name a secret. It does not repeat the text, which may be a token.
func CheckName(name string) error {
	if len(name) > 64 || !validName.MatchString(name) {
		return fault.New(fault.Invalid, "secret_name_invalid", "That is not a valid name for a secret.",
			"Use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit.")
	}
	if secret.LooksLikeToken(name) {
		return fault.New(fault.Invalid, "secret_name_invalid", "That looks like a token, and a secret's name is not kept secret.",
			"Choose a name such as work-gitlab, and give the token as the secret's value.")
	}
	return nil
}

// List returns the secrets in the order of their names. It needs no keyring.
func (v *Vault) List() ([]Entry, error) { return v.entries.List() }

// Set stores or replaces a secret, without the white space around it.
func (v *Vault) Set(ctx context.Context, name, value string) (Entry, error) {
	if err := CheckName(name); err != nil {
		return Entry{}, err
	}
	value = strings.TrimSpace(strings.TrimPrefix(value, "\uFEFF"))
	if err := checkValue(value); err != nil {
		return Entry{}, err
	}
	if _, err := ask(ctx, func() (string, error) { return "", keyring.Set(v.service, key(name), value) }); err != nil {
		return Entry{}, err
	}
	entry := Entry{Name: name, Updated: time.Now().UTC()}
	return entry, v.entries.Put(key(name), entry)
}

// Remove deletes a secret. The name stays listed if the keyring cannot be reached, as its value does.
func (v *Vault) Remove(ctx context.Context, name string) (Entry, error) {
	entry, err := v.entry(name)
	if err != nil {
		return entry, err
	}
	_, err = ask(ctx, func() (string, error) { return "", keyring.Delete(v.service, key(name)) })
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return entry, err
	}
	return entry, v.entries.Delete(key(name))
}

// Lender reads the secret afresh each time that it is called.
func (v *Vault) Lender(name string) secret.Lender {
	return func(ctx context.Context, use func(secret.Token) error) error {
		if _, err := v.entry(name); err != nil {
			return err
		}
		value, err := ask(ctx, func() (string, error) { return keyring.Get(v.service, key(name)) })
		if errors.Is(err, keyring.ErrNotFound) {
			return missing(name)
		}
		if err != nil {
			return err
		}
		return secret.Lend([]byte(value), use)
	}
}

// Has reports whether a secret is saved. It needs no keyring.
func (v *Vault) Has(name string) bool {
	_, err := v.entry(name)
	return err == nil
}

func (v *Vault) entry(name string) (Entry, error) {
	if err := CheckName(name); err != nil {
		return Entry{}, err
	}
	entry, known, err := v.entries.Get(key(name))
	if err == nil && !known {
		err = missing(name)
	}
	return entry, err
}

// key ignores case everywhere, because the keyring of Windows does.
func key(name string) string { return strings.ToLower(name) }

func missing(name string) error {
	return fault.New(fault.NotFound, CodeMissing, fmt.Sprintf("There is no secret named %q.", name), "Add it.").
		WithCommand("pinbox secret set " + name)
}

func checkValue(value string) error {
	invalid := func(message, remedy string) error {
		return fault.New(fault.Invalid, "secret_value_invalid", message, remedy)
	}
	switch {
	case value == "":
		return invalid("The secret is empty.", "Type or paste the token.")
	case len(value) > MaxValueBytes:
		return invalid(fmt.Sprintf("The secret is longer than %d bytes.", MaxValueBytes), "Give the token alone.")
	case strings.ContainsAny(value, "\r\n\x00"):
		return invalid("The secret holds a line break or a NUL, which git cannot send.", "Give the token alone, as one line of UTF-8.")
	}
	return nil
}
