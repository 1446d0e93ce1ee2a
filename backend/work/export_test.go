package work

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pinbox/backend/box"
	"pinbox/backend/fault"
)

func TestAnExportRebuildsTheWorkInAClone(t *testing.T) {
	const files = "find . -name .git -prune -o -name lib -prune -o -type f -printf '%p %m ' -exec cksum {} ';' | sort"
	for format, want := range map[Format]struct{ leftOut, check, checked string }{
		Bundle: {"[edited: lib/l.txt]", "git show box/side:side box/pinbox-stash-0:b.txt", "side\nstashed"},
		Patch:  {"[stash: On (no branch): try 1 unpushed commit on branch side]", "cat lib/l.txt", "changed"},
	} {
		t.Run(string(format), func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t, "git lfs install --local >/dev/null; echo '*.bin filter=lfs -text' >.gitattributes; "+withSubmodule)
			w.sandbox.Workspace.Contents.Submodules = []box.Submodule{{Path: "lib", Commit: w.sh("git rev-parse HEAD:lib")}}
			clone := &workspace{t: t, dir: t.TempDir()}
			w.sh("cp -a . " + clone.dir + `; git switch -qc side; echo side >side; git add .; git commit -qm side; git checkout -q origin/main
				echo stashed >b.txt; git stash -qm try; git mv a.txt moved; git commit -qm move
				printf '\0\377' >raw; chmod +x b.txt; echo large >new.bin; echo changed >lib/l.txt`)
			path := filepath.Join(t.TempDir(), "it's out")
			export, err := w.runner().export(t.Context(), w.sandbox, ExportRequest{Format: format, Path: path})
			if err != nil || fmt.Sprint(export.LeftOut) != want.leftOut {
				t.Fatalf("got %+v, %#v", export, err)
			}
			clone.sh(strings.Join(export.Apply, "\n"))
			if clone.sh(files) != w.sh(files) || clone.sh(want.check) != want.checked {
				t.Errorf("the clone has\n%s\nand the sandbox\n%s", clone.sh(files), w.sh(files))
			}
			if _, err := w.runner().export(t.Context(), w.sandbox, ExportRequest{Format: format, Path: path}); fault.Code(err) != "export_exists" {
				t.Errorf("over an existing file, got %v", err)
			}
		})
	}
}

func TestAnExportOfNothingWritesNothing(t *testing.T) {
	t.Parallel()
	w, dir := newWorkspace(t, ""), t.TempDir()
	for _, format := range []Format{Bundle, Patch} {
		_, err := w.runner().export(t.Context(), w.sandbox, ExportRequest{Format: format, Path: filepath.Join(dir, "out")})
		if written, _ := os.ReadDir(dir); fault.Code(err) != "nothing_to_export" || len(written) > 0 {
			t.Errorf("%s: got %v and %v", format, err, written)
		}
	}
}
