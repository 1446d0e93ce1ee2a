package work

import (
	"errors"
	"strings"
	"testing"
)

func (w *workspace) commit() error {
	after, err := w.runner().commit(w.t.Context(), w.sandbox, w.sh("git rev-parse HEAD"), "Ann", "ann@example.com", "Finish\n\nit's done")
	if err == nil && (after.Head != w.sh("git rev-parse HEAD") || after.body != "it's done") {
		w.t.Errorf("the commit is reported as %+v", after)
	}
	return err
}

func TestCommitTakesWhatAddAllWould(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "echo '*.bin filter=lfs -text' >.gitattributes")
	w.sh("git lfs install --local; git switch -qc fix; echo edit >a.txt; rm b.txt; echo large >c.bin; echo s >staged; git add staged; mkdir ignored; touch ignored/x")
	if err := w.commit(); err != nil {
		t.Fatalf("%#v", err)
	}
	got := w.sh("git fsck --no-dangling; git lfs fsck; git status --short; git show fix --name-status --format='%an %B'; git show HEAD:c.bin | tail -1")
	if want := "Git LFS fsck OK\nAnn Finish\n\nit's done\n\n\nM\ta.txt\nD\tb.txt\nA\tc.bin\nA\tstaged\nsize 6"; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestACommitOfManyFilesIsOnePackAndStillConverts(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, `printf '*.bin filter=lfs -text\n*.bat text\n' >.gitattributes`)
	w.sh(`git lfs install --local; for i in {1..150}; do seq $i >f$i; done; : >empty; ln -s f1 link; echo large >c.bin; printf 'a\r\n' >d.bat`)
	if err := w.commit(); err != nil {
		t.Fatalf("%#v", err)
	}
	got := w.sh(`git fsck --no-dangling; git status --short; ls .git/objects/pack/*.pack | wc -l; git show HEAD:f150 HEAD:d.bat | tail -2; git show HEAD:c.bin | tail -1`)
	if want := "1\n150\na\nsize 6"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestCommitRefusesWhatOnlyGitInsideCanDo(t *testing.T) {
	t.Parallel()
	for do, want := range map[string]string{
		"echo 'key* filter=git-crypt' >.gitattributes; echo plain >key": "key goes through a git filter",
		"echo edit >a.txt; git rev-parse HEAD >.git/MERGE_HEAD":         "in the middle of something",
	} {
		w := newWorkspace(t, "")
		w.sh(do)
		if err := w.commit(); err == nil || !strings.Contains(err.Error(), want) || w.sh("git rev-parse HEAD") != w.sandbox.Pin.Commit {
			t.Errorf("%s: got %v", do, err)
		}
	}
	w := newWorkspace(t, "")
	w.sh("git commit -q --allow-empty -m later; touch new")
	if _, err := w.runner().commit(t.Context(), w.sandbox, w.sandbox.Pin.Commit, "Ann", "ann@example.com", "m"); !errors.Is(err, ErrStalePlan) {
		t.Errorf("after HEAD moved, got %v", err)
	}
}

func TestCommitWillNotPointAtAnUnpushedSubmoduleCommit(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, withSubmodule)
	for _, do := range []string{
		"git -C lib commit -q --allow-empty -m mine",
		"git -C lib branch a-copy",
		"git -C lib branch -qD a-copy; touch a{1..30}; git add a*",
	} {
		w.sh(do)
		work, err := w.runner().outgoing(t.Context(), w.sandbox)
		if refused := (PushOptions{Commit: true}).Check(work.PushPlan); err != nil || refused == nil || !strings.Contains(refused.Error(), "submodule lib") {
			t.Errorf("after %s: got %v and %v", do, err, refused)
		}
	}
}
