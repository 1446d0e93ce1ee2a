// Package features fetches dev container Features and puts them in their order of installation.
package features

import (
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Text is a JSON string, number or boolean, as a shell sees it.
type Text string

// UnmarshalJSON refuses lists and objects.
func (t *Text) UnmarshalJSON(content []byte) error {
	switch content[0] {
	case '"', 'n':
		return json.Unmarshal(content, (*string)(t))
	case '{', '[':
		return errors.New("expected a string, a number or a boolean")
	}
	*t = Text(content)
	return nil
}

// Options are the values given to a Feature.
type Options map[string]Text

// Wanted are Features by reference.
type Wanted map[string]Options

// UnmarshalJSON also reads the short forms: a version in place of the options, true and false.
func (w *Wanted) UnmarshalJSON(content []byte) error {
	var raw map[string]json.RawMessage
	if err := json.Unmarshal(content, &raw); err != nil {
		return err
	}
	*w = Wanted{}
	for ref, value := range raw {
		var options Options
		var version Text
		switch {
		case string(value) == "false":
			continue
		case string(value) == "true" || json.Unmarshal(value, &options) == nil:
		case json.Unmarshal(value, &version) == nil:
			options = Options{"version": version}
		default:
			return errors.New("a Feature's options are an object of strings and booleans")
		}
		(*w)[ref] = options
	}
	return nil
}

// Spec is the part of a devcontainer-feature.json that installing needs.
type Spec struct {
	Options       map[string]struct{ Default Text }
	DependsOn     Wanted
	InstallsAfter []string
	LegacyIDs     []string
}

// Feature is one Feature to install. T is what its loader keeps with it.
type Feature[T any] struct {
	Ref string
	// Digest identifies its files.
	Digest string
	Spec   Spec
	Given  Options
	Loaded T

	after []*Feature[T]
}

var (
	notInName    = regexp.MustCompile(`\W`)
	notFirstName = regexp.MustCompile(`^[\d_]+`)
)

// Env returns the options, with their defaults, as the NAME=value list that install.sh gets.
func (f *Feature[T]) Env() []string {
	values := Options{}
	for name, option := range f.Spec.Options {
		values[name] = option.Default
	}
	maps.Copy(values, f.Given)
	var env []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if name != "" {
			env = append(env, strings.ToUpper(notFirstName.ReplaceAllString(notInName.ReplaceAllString(name, "_"), "_"))+"="+string(values[name]))
		}
	}
	return env
}

// IsLocal reports whether a reference is a folder beside the config.
func IsLocal(ref string) bool { return strings.HasPrefix(ref, "./") || strings.HasPrefix(ref, "../") }

func isURL(ref string) bool { return strings.Contains(ref, "://") }

// formerNames are Features that were built into early tools, and have since been renamed.
var formerNames = map[string]string{"golang": "go", "common": "common-utils"}

// Canonical returns the full spelling of a reference.
func Canonical(ref string) string {
	switch {
	case IsLocal(ref) || isURL(ref):
		return strings.TrimSuffix(ref, "/")
	case !strings.Contains(ref, "/"):
		if renamed, ok := formerNames[ref]; ok {
			ref = renamed
		}
		return "ghcr.io/devcontainers/features/" + ref + ":1"
	}
	name := withoutVersion(ref)
	return strings.ToLower(name) + ref[len(name):]
}

func withoutVersion(ref string) string {
	if IsLocal(ref) || isURL(ref) {
		return ref
	}
	ref, _, _ = strings.Cut(ref, "@")
	if colon := strings.LastIndexByte(ref, ':'); colon > strings.LastIndexByte(ref, '/') {
		return ref[:colon]
	}
	return ref
}
