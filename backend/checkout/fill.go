package checkout

import (
	"context"
	_ "embed"
	"slices"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/docker"
	"pinbox/backend/fault"
	"pinbox/backend/stdx"
)

//go:embed scripts/fill.sh
var fillFunctions string

// FetchMissing adds the submodules and LFS files that a sealed workspace lacks, and returns what it
// holds then. A courier makes a new snapshot, without the workspace. helper, which has the workspace
// and neither token nor network, then copies from that into places that are still empty.
func (c *Cache) FetchMissing(ctx context.Context, want Want, has box.Contents, helper docker.Spec) (box.Contents, error) {
	release, err := c.Reserve(ctx)
	if err != nil {
		return has, err
	}
	defer release()
	fuller, err := c.Get(ctx, want)
	if err != nil {
		return has, err
	}
	if err := fuller.Settle(); err != nil {
		return has, err
	}
	view, done, err := c.View(ctx, fuller.Layers, snapshotDir)
	if err != nil {
		return has, err
	}
	defer done() //nolint:errcheck // What is left is swept.
	helper.Mounts = append(helper.Mounts, apart(view)...)
	helper.Command = []string{"bash", "-euo", "pipefail", "-c", fetchFunctions + lfsFunctions + fillFunctions + "fill"}
	var printed, complaint records
	code, err := c.Engine.Run(ctx, helper, docker.Streams{
		Stdin: strings.NewReader(strings.Join(fillOrders(has, fuller.Contents), "\x00")), Stdout: &printed, Stderr: &complaint,
	})
	switch {
	case err != nil:
		return has, err
	case code != 0 && fault.IsDiskFull(complaint.text.String()):
		return has, docker.ErrDiskFull
	case code != 0:
		return has, fault.New(fault.Failed, "fill_failed", "What was fetched could not all be added to the workspace. Your files are as they were.",
			"Let any git command in the sandbox finish, then try again.")
	}
	return afterFill(has, fuller.Contents, printed.report().skipped), nil
}

func holds(contents box.Contents, folder string) bool {
	return slices.ContainsFunc(contents.Submodules, func(s box.Submodule) bool { return s.Path == folder })
}

// fillOrders are the fields for the script's fill. A new submodule brings those below it along.
func fillOrders(has, fuller box.Contents) (orders []string) {
	for i, submodule := range fuller.Submodules {
		var parent string
		for _, earlier := range fuller.Submodules[:i] {
			if stdx.Within(submodule.Path, earlier.Path) {
				parent = earlier.Path
			}
		}
		if !holds(has, submodule.Path) && (parent == "" || holds(has, parent)) {
			orders = append(orders, "submodule", parent, submodule.Path)
		}
	}
	for _, warning := range has.Missing {
		if warning.Code == box.LFSMissing && (warning.Path == "" || holds(fuller, warning.Path)) {
			orders = append(orders, "lfs", "", warning.Path)
		}
	}
	return append(orders, "end", "")
}

// afterFill returns what a workspace holds once the fuller snapshot's additions, except those in
// skipped, are in it.
func afterFill(has, fuller box.Contents, skipped map[string]string) box.Contents {
	isSkipped := func(path string) bool {
		for folder := range skipped {
			if stdx.Within(path, folder) {
				return true
			}
		}
		return false
	}
	now := box.Contents{HasDevcontainer: has.HasDevcontainer, Submodules: slices.Clone(has.Submodules)}
	for _, submodule := range fuller.Submodules {
		if !holds(has, submodule.Path) && !isSkipped(submodule.Path) {
			now.Submodules = append(now.Submodules, submodule)
		}
	}
	for folder, why := range skipped {
		if why == "occupied" {
			now.Missing = append(now.Missing, occupiedSubmodule(folder))
		}
	}
	// This fetch may have failed where the first did not. The workspace lacks only what both lack.
	for _, warning := range fuller.Missing {
		lackedBefore := slices.ContainsFunc(has.Missing, func(old box.Warning) bool {
			return old.Path == warning.Path && old.Code == warning.Code || old.Code != box.LFSMissing && !holds(has, old.Path) && stdx.Within(warning.Path, old.Path)
		})
		if lackedBefore && !isSkipped(warning.Path) {
			now.Missing = append(now.Missing, warning)
		}
	}
	for _, old := range has.Missing {
		if slices.ContainsFunc(fuller.Missing, func(warning box.Warning) bool {
			return warning.Code != box.LFSMissing && holds(has, warning.Path) && !holds(fuller, warning.Path) && stdx.Within(old.Path, warning.Path)
		}) {
			now.Missing = append(now.Missing, old)
		}
	}
	sortContents(&now)
	return now
}
