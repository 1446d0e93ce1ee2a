package checkout

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pinbox/backend/box"
	"pinbox/backend/source"
	"pinbox/backend/stdx"
)

func listing(namesAndPaths ...string) report {
	var printed records
	for pair := range slices.Chunk(namesAndPaths, 2) {
		fmt.Fprintf(&printed, "gitlink %s\t%s\x00setting submodule.%s.path\n%s\x00", strings.Repeat("a", 40), path.Clean(pair[1]), pair[0], pair[1])
	}
	return printed.report()
}

func TestEntriesAreThoseThatGitFetches(t *testing.T) {
	found := listing("a.b c", "./x/", "skipped", "y", "second name", "x")
	found.settings["submodule.skipped.update"] = "none"
	found.settings["submodule.no gitlink.path"] = "z"
	if got := found.entries(); len(got) != 1 || got[0].name != "a.b c" || got[0].path != "x" || got[0].unsafe {
		t.Errorf("got %+v", got)
	}
}

func TestNoGitDirectoryLeavesModulesOrLiesInAnother(t *testing.T) {
	name := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "/", ".", "..", "./", "\t"}), 1, 4), func(parts []string) string {
		return strings.Join(parts, "")
	})
	rapid.Check(t, func(t *rapid.T) {
		var pairs, used []string
		for i, name := range rapid.SliceOfN(name, 1, 6).Draw(t, "names") {
			pairs = append(pairs, name, fmt.Sprint("folder", i))
		}
		for _, e := range listing(pairs...).entries() {
			if e.unsafe {
				continue
			}
			dir := path.Join("modules", e.folderName())
			if !strings.HasPrefix(dir, "modules/") || slices.ContainsFunc(used, func(other string) bool { return stdx.Within(dir, other) || stdx.Within(other, dir) }) {
				t.Fatalf("%q gets %q, beside %q", e.name, dir, used)
			}
			used = append(used, dir)
		}
	})
}

func TestTooManySubmodulesAreRefusedWithoutAFetch(t *testing.T) {
	var pairs []string
	for i := range maxSubmodules + 1 {
		pairs = append(pairs, fmt.Sprint(i), fmt.Sprint(i))
	}
	for level, found := range map[int]report{0: listing(pairs...), maxLevels: listing("a", "a")} {
		f := &fetching{} // It has no courier.
		if err := f.complete(t.Context(), &repository{trusted: true, level: level}, found); err != nil ||
			len(f.contents.Missing) != 1 || f.contents.Missing[0].Code != box.SubmoduleRefused {
			t.Errorf("at level %d: %+v, %v", level, f.contents, err)
		}
	}
}

func TestLFSEndpoint(t *testing.T) {
	own := source.Repo{Host: "h.test", Path: "o/r", NoSuffix: true}
	for named, want := range map[string]string{
		"":                                     "https://h.test/o/r.git/info/lfs",
		"https://github.com/o/s.git/info/lfs/": "https://github.com/o/s.git/info/lfs",
		"https://u:p@store.test/api/lfs/r":     "https://store.test/api/lfs/r",
		"ssh://git@h.test/o/s.git":             "https://h.test/o/s.git/info/lfs",
		"file:///run/pinbox":                   "",
	} {
		if _, got, _ := lfsEndpoint(named, own); got != want {
			t.Errorf("%q gives %q, want %q", named, got, want)
		}
	}
}

func TestALaterFailureDoesNotCallPresentPartsMissing(t *testing.T) {
	lost := box.Warning{Code: box.SubmoduleMissing, Path: "a/inner"}
	has := box.Contents{Submodules: []box.Submodule{{Path: "a"}}, Missing: []box.Warning{lost, {Code: box.SubmoduleMissing, Path: "b"}}}
	fuller := box.Contents{
		Submodules: []box.Submodule{{Path: "b"}},
		Missing:    []box.Warning{{Code: box.LFSMissing}, {Code: box.SubmoduleMissing, Path: "a"}, {Code: box.LFSMissing, Path: "b"}},
	}
	now := afterFill(has, fuller, nil)
	if len(now.Submodules) != 2 || !slices.Equal(now.Missing, []box.Warning{lost, fuller.Missing[2]}) {
		t.Errorf("got %+v", now)
	}
}

func FuzzReport(f *testing.F) {
	f.Add("gitlink " + strings.Repeat("a", 40) + "\tx\x00setting submodule.../x.path\nx\x00pointer ab c\x00bytes 1\x00cut")
	f.Fuzz(func(t *testing.T, text string) {
		var printed records
		_, _ = printed.Write([]byte(text))
		for _, e := range printed.report().entries() {
			if !e.unsafe && strings.Contains("/"+e.folderName()+"/"+e.path+"/", "/../") {
				t.Fatalf("%+v is called safe", e)
			}
		}
	})
}
