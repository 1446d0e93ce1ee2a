package rest

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"pinbox/backend/fault"
)

// The files in the config folder that hold the bearer tokens.
const (
	TokenFile         = "api-token"
	ReadOnlyTokenFile = "api-token-readonly"
)

const minTokenLength = 16

// access is what a request may do.
type access int

const (
	noAccess access = iota
	readAccess
	fullAccess
)

var (
	errNoToken = fault.New(fault.Denied, "api_token_needed", "The request has no valid bearer token.",
		"Send `Authorization: Bearer TOKEN`, with the content of "+TokenFile+" in Pinbox's config folder.")
	errReadOnly = fault.New(fault.Denied, "api_token_read_only", "The read-only token can neither change anything nor ask GitHub.",
		"Use the token in "+TokenFile+".")
)

type tokens struct{ full, readOnly string }

func loadTokens(config string) (t tokens, err error) {
	if t.full, err = loadToken(filepath.Join(config, TokenFile)); err != nil {
		return tokens{}, err
	}
	t.readOnly, err = loadToken(filepath.Join(config, ReadOnlyTokenFile))
	return t, err
}

// loadToken reads the token at path, after making one if there is none.
func loadToken(path string) (string, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		content = []byte(rand.Text() + "\n")
		err = os.WriteFile(path, content, 0o600)
	}
	if err != nil {
		return "", err
	}
	token := strings.TrimSpace(strings.TrimPrefix(string(content), "\ufeff"))
	if len(token) < minTokenLength {
		return "", fault.New(fault.Invalid, "api_token_weak", "The token in "+path+" is too short.", "Delete the file, and Pinbox makes a new one.")
	}
	return token, os.Chmod(path, 0o600)
}

// check answers for a request whose token does not give the access needed, and reports whether it does.
func (t tokens) check(w http.ResponseWriter, r *http.Request, needed access) bool {
	switch granted := t.accessOf(r); {
	case granted == noAccess:
		w.Header().Set("WWW-Authenticate", "Bearer")
		writeFault(w, http.StatusUnauthorized, errNoToken)
	case granted < needed:
		writeFault(w, http.StatusForbidden, errReadOnly)
	default:
		return true
	}
	return false
}

func (t tokens) accessOf(r *http.Request) access {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	matches := func(known string) bool {
		return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(known)) == 1
	}
	switch {
	case matches(t.readOnly):
		return readAccess
	case matches(t.full):
		return fullAccess
	default:
		return noAccess
	}
}
