package work

import (
	"context"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/source"
)

// Standing is where the pinned ref is now.
type Standing string

// The standings.
const (
	// Current is at the pin, as a bare commit always is.
	Current Standing = "current"
	// Moved is at a commit that the sandbox has not fetched.
	Moved Standing = "moved"
	// Fetched is at a commit that the sandbox has in origin/*, and Merged at one that its HEAD holds.
	Fetched Standing = "fetched"
	Merged  Standing = "merged"
	Gone    Standing = "gone"
)

// Drift says whether the pinned ref has moved past the pin.
type Drift struct {
	Standing Standing `json:"standing"`
	// Commit is where the ref is, and Ref what the sandbox calls it.
	Commit string `json:"commit"`
	Ref    string `json:"ref"`
	// Unmerged is how many fetched commits HEAD lacks.
	Unmerged int `json:"unmerged"`
	// Merge is the command that takes them, inside the sandbox.
	Merge string `json:"merge"`
}

// Drift asks the repository where the pinned ref is. It starts a container only if that has moved.
func (d *Desk) Drift(ctx context.Context, sandbox box.Sandbox) (Drift, error) {
	drift := Drift{Standing: Current, Commit: sandbox.Pin.Commit, Ref: trackingName(sandbox.Pin)}
	if sandbox.Pin.Ref == "" {
		return drift, nil
	}
	now, err := d.Resolver.Resolve(ctx, source.Spec{Repo: sandbox.Pin.Repo, Ref: sandbox.Pin.Ref})
	if code := fault.Code(err); code == "ref_not_found" || code == "merge_ref_gone" {
		return Drift{Standing: Gone, Ref: drift.Ref}, nil
	}
	if err != nil || now.Commit == sandbox.Pin.Commit {
		return drift, err
	}
	drift.Standing, drift.Commit, drift.Merge = Moved, now.Commit, mergeCommand(drift.Ref)
	err = d.helper(sandbox, readOnly).report(ctx, surveyLimit, standingScript.with(now.Commit), func(r *records) error {
		return r.each(func(string) {
			if drift.Standing, drift.Unmerged = Fetched, r.number(); drift.Unmerged == 0 {
				drift.Standing = Merged
			}
		})
	})
	return drift, err
}
