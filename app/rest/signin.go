package rest

import (
	"crypto/rand"
	"crypto/sha256"
	"sync"
	"time"
)

// linkLifetime is how long an unused sign-in link works.
const linkLifetime = 10 * time.Minute

// signIns trades one-time codes for browser sessions, which end with the server.
// Both are kept as hashes, so that the time of a look-up tells nothing.
type signIns struct {
	mu       sync.Mutex
	codes    map[[sha256.Size]byte]time.Time
	sessions map[[sha256.Size]byte]bool
}

func newSignIns() *signIns {
	return &signIns{codes: map[[sha256.Size]byte]time.Time{}, sessions: map[[sha256.Size]byte]bool{}}
}

func (s *signIns) newCode() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	code := rand.Text()
	s.codes[sha256.Sum256([]byte(code))] = time.Now().Add(linkLifetime)
	return code
}

// redeem uses a code up and returns a session's token.
func (s *signIns) redeem(code string) (string, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := sha256.Sum256([]byte(code))
	expires := s.codes[key]
	delete(s.codes, key)
	if time.Now().After(expires) {
		return "", false
	}
	token := rand.Text()
	s.sessions[sha256.Sum256([]byte(token))] = true
	return token, true
}

func (s *signIns) isSession(token string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sessions[sha256.Sum256([]byte(token))]
}
