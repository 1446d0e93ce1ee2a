package docker

import (
	"context"

	"github.com/docker/docker/api/types/events"
)

// WatchSandboxes calls changed once it is listening, and then whenever a sandbox's container starts,
// stops or goes. It returns when ctx ends or the engine goes away.
func (e *Engine) WatchSandboxes(ctx context.Context, changed func()) error {
	c, err := e.connect(ctx)
	if err != nil {
		return err
	}
	filter := e.ours(LabelRole + "=sandbox")
	filter.Add("type", string(events.ContainerEventType))
	for _, action := range []string{"start", "die", "died", "destroy", "remove", "pause", "unpause"} {
		filter.Add("event", action) // "died" and "remove" are Podman's words.
	}
	messages, failed := c.Events(ctx, events.ListOptions{Filters: filter})
	changed()
	for {
		select {
		case message := <-messages:
			// Docker reports a death before its list shows it. Inspecting waits until it does.
			if message.Action == events.ActionDie {
				_, _ = c.ContainerInspect(ctx, message.Actor.ID)
			}
			changed()
		case err := <-failed:
			return e.explain(err)
		}
	}
}
