package resolve

import (
	"slices"
	"strings"

	"pinbox/backend/fault"
	"pinbox/backend/source"
)

const (
	head  = "HEAD"
	heads = "refs/heads/"
	tags  = "refs/tags/"
	// maxRefParts bounds how many leading parts of a page's path are tried as its ref.
	maxRefParts = 16
)

type ref struct {
	name string
	// object is what the ref points to, and commit is that with any tag peeled.
	object, commit string
}

// listing is what a repository said about its refs.
type listing struct {
	// repo is where it was found.
	repo source.Repo
	all  []ref
	// headTarget is the branch that HEAD names.
	headTarget string
}

// readings returns the full names that spec's ref may mean, in groups from the most literal to the
// least. Two matches in one group are ambiguous.
func readings(spec source.Spec) [][]string {
	if spec.Ref == "" || spec.Ref == head {
		return [][]string{{head}}
	}
	if source.IsCommit(firstPart(spec)) {
		return nil // As in git, a full id is never a branch's name.
	}
	names := []string{spec.Ref}
	if spec.PathFollows {
		names = nil
		parts := strings.Split(spec.Ref, "/")
		for count := min(len(parts), maxRefParts); count > 0; count-- {
			if name := strings.Join(parts[:count], "/"); source.CheckRef(name) == nil {
				names = append(names, name)
			}
		}
	}
	var full, short, loose []string
	for _, name := range names {
		short = append(short, heads+name, tags+name)
		switch first, rest, hasSlash := strings.Cut(name, "/"); {
		case name == head:
			loose = append(loose, head)
		case first == "refs" && strings.Contains(rest, "/"):
			full = append(full, name)
		case first == "origin" && hasSlash:
			loose = append(loose, heads+rest)
		case name[0] == '#' && len(name) > 1:
			loose = append(loose, source.PullRef(name[1:]))
		case first == "pull" && hasSlash && !strings.Contains(rest, "/"):
			loose = append(loose, source.PullRef(rest))
		case hasSlash && first != "refs":
			loose = append(loose, "refs/"+name)
		}
	}
	if spec.Repo.IsLocal() {
		return [][]string{full, short, {"refs/remotes/" + spec.Ref}, loose, {"refs/remotes/origin/" + spec.Ref}}
	}
	return [][]string{full, short, loose}
}

// firstPart is the part of spec's ref that may be a commit id.
func firstPart(spec source.Spec) string {
	if spec.PathFollows {
		first, _, _ := strings.Cut(spec.Ref, "/")
		return first
	}
	return spec.Ref
}

// queryFor returns the starts of the names to ask for, so that a repository's other refs are not sent.
func queryFor(spec source.Spec, wanted [][]string) []string {
	prefixes := slices.Concat(wanted...)
	switch id := firstPart(spec); {
	case source.IsCommit(id):
		// The id may be an annotated tag's.
		return []string{tags}
	case source.IsShortCommit(id):
		return append(prefixes, heads, tags)
	}
	return prefixes
}

// choose returns the pin of the first reading that exists, or the zero pin.
func (l listing) choose(spec source.Spec, wanted [][]string) (source.Pin, error) {
	for _, group := range wanted {
		found := slices.DeleteFunc(slices.Clone(group), func(name string) bool { return l.find(name) == "" })
		switch {
		case len(found) > 1:
			return source.Pin{}, source.Resolution.Explain(fault.Invalid, "ref_ambiguous", l.repo,
				spec.Ref+" could be "+strings.Join(found, " or "), "Give the full name of the one that you mean.")
		case len(found) == 1 && found[0] == head:
			return source.Pin{Repo: l.repo, Ref: l.headTarget, Commit: l.find(head)}, nil
		case len(found) == 1:
			return source.Pin{Repo: l.repo, Ref: found[0], Commit: l.find(found[0])}, nil
		}
	}
	return source.Pin{}, nil
}

func (l listing) find(name string) string {
	if name == head && l.headTarget != "" && l.find(l.headTarget) != "" {
		name = l.headTarget // An old host names HEAD's branch and not its commit.
	}
	for _, ref := range l.all {
		if ref.name == name {
			return ref.commit
		}
	}
	return ""
}

func (l listing) peel(id string) string {
	for _, ref := range l.all {
		if ref.object == id {
			return ref.commit
		}
	}
	return id
}

// tipStarting returns the one commit at a ref's tip that starts with prefix, or "".
func (l listing) tipStarting(prefix string) (commit string) {
	for _, ref := range l.all {
		if strings.HasPrefix(ref.commit, prefix) {
			if commit != "" && commit != ref.commit {
				return ""
			}
			commit = ref.commit
		}
	}
	return commit
}

// addLine takes "ID NAME", in the forms that show-ref, ls-refs and a remote helper's list print.
func (l *listing) addLine(line string) {
	fields := strings.FieldsFunc(line, func(r rune) bool { return r <= ' ' })
	if len(fields) < 2 {
		return
	}
	added := ref{name: fields[1], object: fields[0], commit: fields[0]}
	if target, ok := strings.CutPrefix(added.object, "@"); ok {
		fields = append(fields, "symref-target:"+target)
	}
	for _, attribute := range fields[2:] {
		switch key, value, _ := strings.Cut(attribute, ":"); {
		case key == "peeled":
			added.commit = value
		case key == "symref-target" && added.name == head && strings.HasPrefix(value, heads) && source.CheckRef(value) == nil:
			l.headTarget = value
		}
	}
	switch last := len(l.all) - 1; {
	case !source.IsCommit(added.commit):
	case last >= 0 && added.name == l.all[last].name+"^{}":
		l.all[last].commit = added.commit
	default:
		l.all = append(l.all, added)
	}
}
