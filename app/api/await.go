package api

import (
	"context"
	"reflect"
	"slices"

	"pinbox/backend/fault"
	"pinbox/backend/sandbox"
	"pinbox/backend/store"
)

var errGone = fault.New(fault.NotFound, store.CodeNoSandbox, "The sandbox was deleted.", "")

// AwaitSandbox sends the sandbox with an id now and after each change, whichever process makes it,
// and returns it once it is no longer being created or rebuilt.
func (s *Service) AwaitSandbox(ctx context.Context, id string, send func(Sandbox)) (Sandbox, error) {
	watch, stop := context.WithCancel(ctx)
	defer stop()
	var last Sandbox
	var settled, gone bool
	err := s.WatchSandboxes(watch, Empty{}, func(list SandboxList) {
		at := slices.IndexFunc(list.Sandboxes, func(each Sandbox) bool { return each.ID == id })
		if settled || at >= 0 && reflect.DeepEqual(last, list.Sandboxes[at]) {
			return
		}
		if gone = at < 0; !gone {
			last = list.Sandboxes[at]
			send(last)
		}
		if settled = gone || last.Status != sandbox.Creating && last.Status != sandbox.Rebuilding; settled {
			stop()
		}
	})
	switch {
	case gone:
		return last, errGone
	case settled:
		return last, nil
	default:
		return last, err
	}
}
