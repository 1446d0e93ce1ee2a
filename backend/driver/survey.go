package driver

import (
	"context"
	"encoding/json"

	"golang.org/x/sync/errgroup"

	"pinbox/backend/box"
	"pinbox/backend/checkout"
	"pinbox/backend/docker"
)

// Survey says what the engine holds, with two calls however many sandboxes there are.
func (d *Driver) Survey(ctx context.Context) (box.Survey, error) {
	var containers []docker.Container
	var volumes map[string]docker.Volume
	var group errgroup.Group
	group.Go(func() (err error) {
		containers, err = d.Docker.Containers(ctx, docker.LabelRole+"="+roleSandbox)
		return err
	})
	group.Go(func() (err error) {
		volumes, err = d.Docker.Volumes(ctx)
		return err
	})
	if err := group.Wait(); err != nil {
		return box.Survey{}, err
	}
	found := map[string]box.Presence{}
	for _, container := range containers {
		found[container.Labels[docker.LabelSandbox]] = box.Presence{HasContainer: true, Running: container.Running}
	}
	for _, volume := range volumes {
		id := volume.Labels[docker.LabelSandbox]
		if id == "" {
			continue
		}
		presence := found[id]
		var record box.Sandbox
		if json.Unmarshal([]byte(volume.Labels[labelRecord]), &record) == nil && (presence.Record == nil || record.Runtime != nil) {
			presence.Record = &record
		}
		found[id] = presence
	}
	return box.Survey{Sandboxes: found, Lost: func(w box.Workspace) []string { return checkout.Lost(w, volumes) }}, nil
}
