package features

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// maxFeatures counts dependencies too. Each Feature takes two of an image's 127 layers.
const maxFeatures = 50

// maxLoads counts a Feature each time that it is named, because only loading shows a duplicate.
const maxLoads = 4 * maxFeatures

// ErrSkip is what a loader returns to leave a Feature out.
var ErrSkip = errors.New("the Feature is left out")

// OrderError says that the Features have no order of installation.
type OrderError string

func (e OrderError) Error() string { return string(e) }

// Resolve returns the wanted Features and all that they depend on, in the specification's order.
// load fills in a Feature's Digest, Spec and Loaded from its Ref. first names those to install as
// early as they can be.
func Resolve[T any](wanted Wanted, first []string, load func(*Feature[T]) error) ([]*Feature[T], error) {
	var all []*Feature[T]
	loads := 0
	var add func(Wanted) ([]*Feature[T], error)
	add = func(wanted Wanted) (added []*Feature[T], err error) {
		for _, ref := range slices.Sorted(maps.Keys(wanted)) {
			if loads++; loads > maxLoads {
				return nil, OrderError(fmt.Sprintf("it names Features more than %d times", maxLoads))
			}
			feature := &Feature[T]{Ref: Canonical(ref), Given: wanted[ref]}
			if err := load(feature); errors.Is(err, ErrSkip) {
				continue
			} else if err != nil {
				return nil, err
			}
			if at := slices.IndexFunc(all, feature.equals); at >= 0 {
				added = append(added, all[at])
				continue
			}
			if all, added = append(all, feature), append(added, feature); len(all) > maxFeatures {
				return nil, OrderError(fmt.Sprintf("it has more than %d Features", maxFeatures))
			}
			if feature.after, err = add(feature.Spec.DependsOn); err != nil {
				return nil, err
			}
		}
		return added, nil
	}
	if _, err := add(wanted); err != nil {
		return nil, err
	}
	for _, feature := range all {
		for _, other := range all {
			if other != feature && slices.ContainsFunc(feature.Spec.InstallsAfter, other.isNamed) {
				feature.after = append(feature.after, other)
			}
		}
	}
	return inRounds(all, first)
}

func (f *Feature[T]) equals(other *Feature[T]) bool {
	return f.Digest == other.Digest && maps.Equal(f.Given, other.Given) && (!IsLocal(f.Ref) || f.Ref == other.Ref)
}

func (f *Feature[T]) isNamed(ref string) bool {
	name, own := withoutVersion(Canonical(ref)), withoutVersion(f.Ref)
	return name == own || path.Dir(name) == path.Dir(own) && slices.Contains(f.Spec.LegacyIDs, path.Base(name))
}

// inRounds installs, in each round, the most urgent of the Features that wait for nothing.
func inRounds[T any](waiting []*Feature[T], first []string) ([]*Feature[T], error) {
	rank := func(f *Feature[T]) int {
		if at := slices.IndexFunc(first, f.isNamed); at >= 0 {
			return at
		}
		return len(first)
	}
	slices.SortStableFunc(waiting, func(a, b *Feature[T]) int {
		return cmp.Or(rank(a)-rank(b), strings.Compare(withoutVersion(a.Ref), withoutVersion(b.Ref)), strings.Compare(a.Ref, b.Ref),
			len(b.Given)-len(a.Given), slices.Compare(a.Env(), b.Env()))
	})
	var ordered []*Feature[T]
	for len(waiting) > 0 {
		var round []*Feature[T]
		for _, feature := range waiting {
			blocked := slices.ContainsFunc(feature.after, func(other *Feature[T]) bool { return slices.Contains(waiting, other) })
			if !blocked && (len(round) == 0 || rank(feature) == rank(round[0])) {
				round = append(round, feature)
			}
		}
		if len(round) == 0 {
			return nil, OrderError(fmt.Sprintf("its Features depend on each other in a circle, which holds up %q", waiting[0].Ref))
		}
		ordered = append(ordered, round...)
		waiting = slices.DeleteFunc(waiting, func(feature *Feature[T]) bool { return slices.Contains(round, feature) })
	}
	return ordered, nil
}
