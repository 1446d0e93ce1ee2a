package work

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"pinbox/backend/hostcmd"
	"pinbox/backend/resolve"
	"pinbox/backend/source"
)

// sendFromClone writes what send_fetched would, from the user's own clone on this machine. No
// sandbox can write there and no token is needed, so the host's git does it.
func sendFromClone(ctx context.Context, pin source.Pin, commit string, depth int, w io.Writer) error {
	count := "--max-count=" + strconv.Itoa(max(depth, 1))
	var listed strings.Builder
	for _, selection := range [][]string{{"--boundary", pin.Commit + "..." + commit}, {count, pin.Commit}, {count, commit}} {
		if err := gitInClone(ctx, pin.Repo, nil, &listed, append([]string{"rev-list", "--parents"}, selection...)...); err != nil {
			return err
		}
	}
	parents := map[string][]string{}
	for line := range strings.Lines(listed.String()) {
		ids := strings.Fields(strings.TrimPrefix(line, "-"))
		parents[ids[0]] = ids[1:]
	}
	var commits, revisions strings.Builder
	seen := map[string]bool{}
	for queue := []string{pin.Commit, commit}; len(queue) > 0; queue = queue[1:] {
		id := queue[0]
		if seen[id] {
			continue
		}
		seen[id] = true
		// A commit with no parents may be where a shallow clone ends.
		if len(parents[id]) == 0 || slices.ContainsFunc(parents[id], func(parent string) bool { return parents[parent] == nil }) {
			fmt.Fprintln(&commits, "edge", id)
			fmt.Fprintln(&revisions, "--shallow", id)
			continue
		}
		fmt.Fprintln(&commits, id)
		queue = append(queue, parents[id]...)
	}
	if _, err := fmt.Fprintf(w, "%d\n%send\n", commits.Len(), &commits); err != nil {
		return err
	}
	fmt.Fprintf(&revisions, "%s\n%s\n^%[1]s^{tree}\n", pin.Commit, commit)
	return gitInClone(ctx, pin.Repo, strings.NewReader(revisions.String()), w, "pack-objects", "--quiet", "--revs", "--delta-base-offset", "--stdout")
}

func gitInClone(ctx context.Context, clone source.Repo, stdin io.Reader, stdout io.Writer, args ...string) error {
	git, err := hostcmd.UserGit(ctx, append([]string{"--no-replace-objects", "-C", clone.Path}, args...)...)
	if err != nil {
		return source.Checkout.Fault(source.GitMissing, clone)
	}
	var said bytes.Buffer
	git.Stdin, git.Stdout, git.Stderr = stdin, stdout, &said
	if git.Run() != nil {
		return resolve.Classify(source.Checkout, clone, said.Bytes())
	}
	return nil
}
