package work

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

func (w *workspace) diff(paths ...string) Changes {
	w.t.Helper()
	changes, err := w.runner().diff(w.t.Context(), w.sandbox, DiffQuery{Paths: paths})
	if err != nil {
		w.t.Fatalf("%#v", err)
	}
	return changes
}

func summary(changes Changes) string {
	var lines []string
	for _, f := range changes.Files {
		lines = append(lines, fmt.Sprintf("%s %q %s +%d-%d %dB uncommitted=%t %q", f.Status, f.OldPath+">"+f.Path, f.Content, f.Added, f.Removed, f.Size, f.Uncommitted, f.Patch))
	}
	return strings.Join(lines, "\n")
}

func TestDiffShowsEveryKindOfChange(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "seq 50 >old; echo x >link; mkdir dir; echo in >dir/f; echo '*.txt -diff' >.gitattributes; "+withSubmodule)
	w.sh(`git mv old new; git commit -qm 'Move it'; echo 'diff --git a/x b/x' >>a.txt; rm b.txt; ln -sf a.txt link; rm -r dir; echo file >dir
		printf '\0\1' >bin; truncate -s 3G huge; echo é >$'-odd\n\t"name'; echo more >>lib/l.txt; mkdir ignored; touch ignored/x; git init -q nested`)
	before := w.sh("find .git -type f | sort | xargs cksum")
	changes := w.diff()
	want := `added ">-odd\n\t\"name" text +1-0 3B uncommitted=true "@@ -0,0 +1 @@\n+é\n"
modified ">a.txt" text +1-0 23B uncommitted=true "@@ -1 +1,2 @@\n one\n+diff --git a/x b/x\n"
deleted ">b.txt" text +0-1 0B uncommitted=true "@@ -1 +0,0 @@\n-two\n"
added ">bin" binary +0-0 2B uncommitted=true ""
added ">dir" text +1-0 5B uncommitted=true "@@ -0,0 +1 @@\n+file\n"
deleted ">dir/f" text +0-1 0B uncommitted=true "@@ -1 +0,0 @@\n-in\n"
added ">huge" huge +0-0 3221225472B uncommitted=true ""
modified ">lib/l.txt" text +1-0 9B uncommitted=true "@@ -1 +1,2 @@\n lib\n+more\n"
modified ">link" text +1-1 5B uncommitted=true "@@ -1 +0,0 @@\n-x\n@@ -0,0 +1 @@\n+a.txt\n\\ No newline at end of file\n"
renamed "old>new" text +0-0 141B uncommitted=false ""`
	if got := summary(changes); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if changes.CommitCount != 1 || changes.Commits[0].Subject != "Move it" || fmt.Sprint(changes.Nested) != "[nested/]" {
		t.Errorf("got %+v and %v", changes.Log, changes.Nested)
	}
	streamed, err := w.runner().diff(t.Context(), w.sandbox, DiffQuery{Patch: io.Discard})
	if err != nil || streamed.FileCount != changes.FileCount || streamed.Added != changes.Added || streamed.Removed != changes.Removed {
		t.Errorf("with a streamed patch, got %d files, +%d -%d and %v", streamed.FileCount, streamed.Added, streamed.Removed, err)
	}
	for _, path := range []string{".", "-odd\n\t\"name", "a.txt", "a", "dir", "dir/f", "huge", "lib", "lib/l.txt", "link"} {
		within := Changes{Files: slices.DeleteFunc(slices.Clone(changes.Files), func(f File) bool {
			return path != "." && !strings.HasPrefix(f.Path+"/", path+"/")
		})}
		if got := summary(w.diff(path)); got != summary(within) {
			t.Errorf("for %q, got\n%s", path, got)
		}
	}
	if w.sh("find .git -type f | sort | xargs cksum") != before {
		t.Error("the diff wrote to the repository")
	}
}

func TestPatchesPastTheBudgetAreLoadedByPath(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "")
	w.sh("seq 100000 >a-long; for i in {10..29}; do seq -f $i%g 10000 >f$i; done")
	files := w.diff().Files
	if files[0].Content != Long || files[1].Content != Text || files[20].Content != Pending || files[20].Added != 10000 {
		t.Errorf("got %s, %s and %+v", files[0].Content, files[1].Content, files[20])
	}
	for path, end := range map[string]string{"a-long": "+100000\n", "f29": "+2910000\n"} {
		if files := w.diff(path).Files; len(files) != 1 || !strings.HasSuffix(files[0].Patch, end) {
			t.Errorf("%s was not loaded", path)
		}
	}
}

func TestAHooksChangesAreNotTheUsers(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "")
	w.sh(`echo hooked | tee a.txt 'n[1]'; rm b.txt; git update-index --skip-worktree a.txt b.txt; printf '# Pinbox\n/n\\[1]\n' >>.git/info/exclude
		sum=$(sha256sum <a.txt | cut -c-64); mkdir .git/pinbox; printf '%s\0' "$sum a.txt" "$sum n[1]" 'gone b.txt' >.git/pinbox/hook-changes; echo mine >c.txt`)
	if got := w.diff().Files; len(got) != 1 || got[0].Path != "c.txt" {
		t.Errorf("the diff has %+v", got)
	}
	if err := w.commit(); err != nil || w.sh("git show --name-status --format=; git status --short") != "A\tc.txt" {
		t.Errorf("%v: %s", err, w.sh("git show --name-status --format=; git status --short"))
	}
	w.sh("echo mine | tee -a a.txt b.txt 'n[1]'")
	lines, err := w.runner().unsaved(t.Context(), w.sandbox)
	if got := strings.Join(lines[1:], ", "); err != nil || got != "edited: a.txt, edited: b.txt, untracked: n[1]" {
		t.Errorf("got %s, %v", got, err)
	}
	if err := w.commit(); err == nil || !strings.Contains(err.Error(), "hook also changed a.txt") {
		t.Errorf("got %v", err)
	}
}

// FuzzReport gives the readers of a helper's output whatever a hostile workspace might make git print.
func FuzzReport(f *testing.F) {
	id := strings.Repeat("a", 40)
	f.Add([]byte("commits\x001\x00size\x00" + id + "\x002\x00:100644 120000 " + id + " " + id + " T\x00a\x001\t1\ta\x00\x00diff --git a b\n@@ -1 +1 @@\n-a\n"))
	f.Add([]byte(":1 2 3 4 R9\x00a\x00b\x00-\t-\t\x00a\x00b\x00\x00x"))
	f.Add([]byte(id + id[:24] + " 3\nabcend\n"))
	f.Fuzz(func(t *testing.T, report []byte) {
		var changes Changes
		_ = changes.read(newRecords(bytes.NewReader(report)), DiffQuery{})
		for _, file := range changes.Files {
			if !bytes.Contains(report, []byte(file.Path)) || len(file.Patch) > 2*longPatch {
				t.Errorf("made up %+v", file)
			}
		}
		_, _ = archiveLFS(new(bytes.Buffer), newRecords(bytes.NewReader(report)))
		_ = new(Pulled).read(newRecords(bytes.NewReader(report)))
	})
}

func TestNamesThatAreNotUTF8StayApartAndPromiseNoPatch(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "")
	w.sh(`echo x >$'caf\xe8'; seq 30000 >$'caf\xe9'`)
	var got []string
	for _, file := range w.diff().Files {
		got = append(got, file.Path, string(file.Content))
	}
	if want := []string{`"caf\xe8"`, "text", `"caf\xe9"`, "huge"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
