package secret

import (
	"regexp"
	"sync"
)

var tokenShape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(gh[pousr]_[A-Za-z0-9]{20}|github_pat_\w{20}|glpat-[\w-]{20})`)
})

// LooksLikeToken reports whether text holds something shaped like a token of GitHub or GitLab.
func LooksLikeToken(text string) bool { return tokenShape().MatchString(text) }
