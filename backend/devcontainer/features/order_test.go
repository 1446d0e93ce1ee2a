package features

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func order(specs map[string]Spec, wanted Wanted, first ...string) ([]string, error) {
	all, err := Resolve(wanted, first, func(f *Feature[struct{}]) error {
		f.Digest = withoutVersion(f.Ref)
		f.Spec = specs[f.Digest]
		return nil
	})
	var names []string
	for _, f := range all {
		names = append(names, f.Digest)
	}
	return names, err
}

func TestOrder(t *testing.T) {
	specs := map[string]Spec{"r/a": {InstallsAfter: []string{"R/old", "r/absent"}}, "r/c": {LegacyIDs: []string{"old"}}, "r/d": {DependsOn: Wanted{"r/b:1": {"x": "1"}}}}
	got, err := order(specs, Wanted{"r/a:1": nil, "r/b": nil, "r/c@sha256:0": nil, "r/d": nil, "r/e": nil}, "r/d", "r/e")
	if want := []string{"r/e", "r/b", "r/b", "r/c", "r/d", "r/a"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
	_, err = order(map[string]Spec{"r/a": {DependsOn: Wanted{"r/b": nil}}, "r/b": {DependsOn: Wanted{"r/a": nil}}}, Wanted{"r/a": nil})
	if _, ok := errors.AsType[OrderError](err); !ok {
		t.Errorf("a circle gave %v", err)
	}
}

func TestEachFeatureComesOnceAndAfterWhatItNeeds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.Permutation([]string{"r/a", "r/b", "r/c", "r/d", "r/e", "r/f"}).Draw(t, "names")
		specs, wanted := map[string]Spec{}, Wanted{}
		for i, name := range names {
			spec := Spec{DependsOn: Wanted{}}
			for _, earlier := range names[:i] {
				switch rapid.IntRange(0, 3).Draw(t, fmt.Sprint(name, earlier)) {
				case 0:
					spec.DependsOn[earlier] = nil
				case 1:
					spec.InstallsAfter = append(spec.InstallsAfter, earlier)
				}
			}
			if specs[name] = spec; rapid.Bool().Draw(t, name) {
				wanted[name] = nil
			}
		}
		got, err := order(specs, wanted, rapid.Permutation(names).Draw(t, "first")[:3]...)
		if err != nil || len(slices.Compact(slices.Sorted(slices.Values(got)))) != len(got) || len(got) < len(wanted) {
			t.Fatalf("got %q, %v", got, err)
		}
		for i, name := range got {
			for needed := range specs[name].DependsOn {
				if !slices.Contains(got[:i], needed) {
					t.Fatalf("%s is not before %s in %q", needed, name, got)
				}
			}
			if slices.ContainsFunc(specs[name].InstallsAfter, func(other string) bool { return slices.Contains(got[i:], other) }) {
				t.Fatalf("%s comes too early in %q", name, got)
			}
		}
	})
}

func TestDuplicatesCountTowardsTheLimit(t *testing.T) {
	wanted := Wanted{}
	for i := range maxLoads + 1 {
		wanted[fmt.Sprint("r/same:", i)] = nil
	}
	if _, err := order(nil, wanted); err == nil {
		t.Error("one Feature was loaded under any number of names")
	}
}
