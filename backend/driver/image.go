package driver

import (
	"context"

	"pinbox/backend/box"
)

// Image makes the sandbox's image and says how to run it.
func (d *Driver) Image(ctx context.Context, _ box.Sandbox, report box.Reporter) (box.Runtime, error) {
	base, err := d.Images.Base(ctx, report.Log)
	return box.Runtime{
		Image: base.ID, ImageTag: base.Tag, ContainerUser: "pinbox", User: "pinbox", Owner: box.DefaultOwner,
		Home: "/home/pinbox", Shell: "/bin/bash",
	}, err
}
