package work

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pinbox/backend/source"
)

// Whatever is pulled in whatever order, the history stays whole, never shrinks, and has the merge base.
func TestPullsKeepAShallowHistoryWhole(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 1))
			var history strings.Builder
			const commits = 30
			for i := 1; i <= commits; i++ {
				fmt.Fprintf(&history, "commit refs/heads/b%d\nmark :%[1]d\ncommitter A <a@b> %[1]d +0000\ndata 0\n", i)
				for _, link := range []string{"from", "merge"}[:min(i-1, 1+random.IntN(4)/3)] {
					fmt.Fprintf(&history, "%s :%d\n", link, i-1-random.IntN(min(i-1, 5)))
				}
				fmt.Fprintf(&history, "M 644 inline f%d\ndata <<.\n%[1]d\n.\n", i)
			}
			clone, w := &workspace{t: t, dir: t.TempDir()}, &workspace{t: t, dir: t.TempDir()}
			clone.sh("git init -q; git fast-import --quiet <<'END'\n" + history.String() + "END")
			pin := source.Pin{Repo: source.Repo{Path: clone.dir}, Commit: w.sh("git clone -q --depth 1 -b b20 file://" + clone.dir + " .; git rev-parse HEAD")}

			var had []string
			for _, depth := range []int{0, 0, 3, 0, math.MaxInt32} {
				branch := fmt.Sprint("b", 1+random.IntN(commits))
				target := source.Pin{Ref: heads + branch, Commit: clone.sh("git rev-parse " + branch)}
				_, err := w.runner().takeIn(t.Context(), target, func(ctx context.Context, to io.Writer) error {
					return sendFromClone(ctx, pin, target.Commit, depth, to)
				})
				if err != nil {
					t.Fatalf("%s: %#v", branch, err)
				}
				mergeBase := "git merge-base --all " + pin.Commit + " " + target.Commit
				if got := w.sh("git fsck --no-dangling; git status --short; " + mergeBase); got != clone.sh(mergeBase) {
					t.Fatalf("%s: got %s", branch, got)
				}
				has := strings.Fields(w.sh("git rev-list --all"))
				if slices.ContainsFunc(had, func(id string) bool { return !slices.Contains(has, id) }) {
					t.Fatalf("%s shortened the history", branch)
				}
				had = has
			}
			if count := "git rev-list --count " + pin.Commit; w.sh(count) != clone.sh(count) {
				t.Error("the whole history did not arrive")
			}
		})
	}
}
