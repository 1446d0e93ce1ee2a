// Package scan finds a secret, plain or encoded, in streams and archives, and
// records what passes over a Docker socket.
package scan

import (
	"archive/tar"
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
)

// Secret is a value in each spelling that a search knows.
type Secret struct {
	spellings [][]byte
	longest   int
}

// NewSecret prepares a search for value, which should be long and random.
func NewSecret(value string) Secret {
	quoted, _ := json.Marshal(value) // A string always encodes.
	var percent strings.Builder
	for _, b := range []byte(value) {
		fmt.Fprintf(&percent, "%%%02X", b)
	}
	hexed := hex.EncodeToString([]byte(value))
	spellings := []string{
		value, string(quoted[1 : len(quoted)-1]), hexed, strings.ToUpper(hexed),
		url.QueryEscape(value), url.PathEscape(value), url.User(value).String(), percent.String(), strings.ToLower(percent.String()),
	}
	// Inside longer base64, as in "user:token", the value starts at any of three offsets.
	// Its whole groups of three bytes encode the same whatever surrounds them.
	for skip := range min(3, len(value)) {
		groups := []byte(value[skip : skip+(len(value)-skip)/3*3])
		spellings = append(spellings, base64.StdEncoding.EncodeToString(groups), base64.URLEncoding.EncodeToString(groups))
	}
	slices.Sort(spellings)
	var s Secret
	for _, spelling := range slices.Compact(spellings) {
		if needle := unwrap([]byte(spelling)); len(needle) > 0 {
			s.spellings, s.longest = append(s.spellings, needle), max(s.longest, len(needle))
		}
	}
	return s
}

// unwrap drops line ends in place: base64 and hex tools wrap their output.
func unwrap(data []byte) []byte {
	kept := data[:0]
	for line := range bytes.Lines(data) {
		kept = append(kept, bytes.TrimRight(line, "\r\n")...)
	}
	return kept
}

// In reports whether text has the secret.
func (s Secret) In(text string) bool { return s.inUnwrapped(unwrap([]byte(text))) }

func (s Secret) inUnwrapped(data []byte) bool {
	return slices.ContainsFunc(s.spellings, func(needle []byte) bool { return bytes.Contains(data, needle) })
}

// InStream reads r to its end and reports whether it had the secret.
func (s Secret) InStream(r io.Reader) (found bool, err error) {
	window, kept := make([]byte, s.longest+64<<10), 0
	for {
		n, err := r.Read(window[kept:])
		filled := kept + len(unwrap(window[kept:kept+n]))
		found = found || s.inUnwrapped(window[:filled])
		kept = copy(window, window[max(0, filled-s.longest):filled])
		if errors.Is(err, io.EOF) {
			return found, nil
		} else if err != nil {
			return found, err
		}
	}
}

// InArchive lists the entries of a tar stream that have the secret in their content, name or link.
func (s Secret) InArchive(r io.Reader) (names []string, err error) {
	for archive := tar.NewReader(r); ; {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return names, nil
		} else if err != nil {
			return nil, err
		}
		found, err := s.InStream(archive)
		if err != nil {
			return nil, err
		}
		if found || s.In(entry.Name+" "+entry.Linkname) {
			names = append(names, entry.Name)
		}
	}
}
