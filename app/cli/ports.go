package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/access/forward"
)

func newPorts(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:               "ports NAME",
		Short:             "List the ports that listen in a sandbox",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeSandbox,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			ctx, seen := context.WithCancel(ctx)
			defer seen()
			var listening []forward.Listener
			err := s.WatchPorts(ctx, api.SandboxName{Name: args[0]}, func(ports api.Ports) {
				listening = append([]forward.Listener{}, ports.Listening...)
				seen()
			})
			if listening == nil {
				return err
			}
			if a.json {
				return printJSON(listening)
			}
			if len(listening) == 0 {
				say("Nothing listens in %s.", args[0])
			}
			var rows [][]string
			for _, listener := range listening {
				rows = append(rows, []string{strconv.Itoa(listener.Port), listener.Program})
			}
			return printTable([]string{"PORT", "PROGRAM"}, rows)
		}),
	})
}
