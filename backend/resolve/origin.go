package resolve

import (
	"context"
	"path/filepath"

	"pinbox/backend/source"
)

// Origin returns the repository that the clone around dir came from, or the clone itself where
// that is on no host.
func Origin(ctx context.Context, dir string) (source.Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return source.Repo{}, err
	}
	clone, err := listLocal(ctx, source.SetUp, source.Repo{Path: dir})
	if err != nil {
		return source.Repo{}, err
	}
	address, _ := localGit(ctx, clone.repo, "remote", "get-url", "origin")
	if origin, err := source.ParseRemote(address, clone.repo); err == nil {
		return origin, nil
	}
	return clone.repo, nil
}
