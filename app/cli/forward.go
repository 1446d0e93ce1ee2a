package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/access/forward"
)

func newForward(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "forward NAME [[LOCAL:]PORT...]",
		Short: "Reach a sandbox's ports on localhost, until interrupted",
		Long: `Reach a sandbox's ports on localhost, until interrupted. It prints each port's address.
With no port, it forwards those that the sandbox's devcontainer.json asks for.`,
		Example: `  pinbox forward app 3000
  pinbox forward app 8080:80 5432`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeSandbox,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			request := api.ForwardRequest{Name: args[0]}
			for _, text := range args[1:] {
				mapping, err := forward.ParseMapping(text)
				if err != nil {
					return err
				}
				request.Ports = append(request.Ports, mapping)
			}
			err := s.ForwardPorts(ctx, request, func(port api.Forwarded) {
				switch {
				case a.json:
					_ = json.NewEncoder(os.Stdout).Encode(port)
				case isTerminal(os.Stdout):
					fmt.Printf("%s → port %d of %s (Ctrl+C stops)\n", port.URL, port.Port, request.Name)
				default:
					fmt.Println(port.URL)
				}
			})
			if ctx.Err() != nil {
				return nil // That is how it is meant to end.
			}
			return err
		}),
	})
}
