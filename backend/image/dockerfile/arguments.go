package dockerfile

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/shell"
)

const (
	// maxNameBytes is above any image's name, and stops arguments that double each other.
	maxNameBytes = 512
	// maxWork bounds the bytes that all of a file's expansions may write.
	maxWork = 64 << 20
)

// replaceAll starts ${NAME//OLD/NEW}, which multiplies NEW by the length of a value.
var replaceAll = regexp.MustCompile(`\$\{[^/}:]*//`)

// arguments are those before the first FROM. They serve as the lexer's variables.
type arguments struct {
	lexer   *shell.Lex
	globals map[string]string
	work    float64
	// These describe the word that is being expanded, and the values that it has read so far.
	size, longest, replacements float64
}

func (a *arguments) declare(in *instruction, args map[string]string) {
	for _, declaration := range in.arguments() {
		name, fallback, hasFallback := strings.Cut(declaration, "=")
		if value, given := args[name]; given {
			a.globals[name] = value
		} else if hasFallback {
			a.globals[name] = a.expand(fallback)
		}
	}
}

// expand returns nonsense once the arguments are overgrown.
func (a *arguments) expand(word string) string {
	a.size, a.longest, a.replacements = float64(len(word)), 0, float64(len(replaceAll.FindAllStringIndex(word, -1)))
	// Each level of nesting copies what is inside it.
	if a.work += a.size * float64(strings.Count(word, "$")); a.overgrown() {
		return ""
	}
	expanded, _, _ := a.lexer.ProcessWord(word, a)
	return strings.Clone(expanded[:min(len(expanded), maxNameBytes)])
}

func (a *arguments) overgrown() bool { return a.work > maxWork }

func errOvergrown(in *instruction) error {
	return &Error{Line: in.StartLine, Reason: "the arguments grow too large when they are expanded"}
}

func (a *arguments) Keys() []string { return slices.Collect(maps.Keys(a.globals)) }

// Get counts the most that the word can come to with this value, before the lexer builds that.
func (a *arguments) Get(name string) (string, bool) {
	value, ok := a.globals[name]
	a.size, a.longest = a.size+float64(len(value)), max(a.longest, float64(len(value)))
	if a.work += a.size * math.Pow(a.longest+1, a.replacements); a.overgrown() {
		return "", ok
	}
	return value, ok
}
