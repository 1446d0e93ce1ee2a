package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/app/rest"
	"pinbox/frontend"
)

type serveOptions struct {
	listen string
	ui     string
}

func newServe(a *app) *cobra.Command {
	var options serveOptions
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve the REST API, and the UI for a browser, on loopback",
		Args:  cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, s *api.Service, _ []string) error {
			ui := frontend.Files()
			if options.ui != "" {
				ui = os.DirFS(options.ui)
			}
			server, err := rest.Listen(ctx, s, options.listen, ui)
			if err != nil {
				return err
			}
			if err := announce(server, s.Folders().Config, a.json); err != nil {
				return err
			}
			s.Resume()
			return server.Serve(ctx)
		}),
	}
	command.Flags().StringVar(&options.listen, "listen", rest.DefaultAddress, "the loopback `address` to listen on; port 0 takes any free one")
	command.Flags().StringVar(&options.ui, "ui", "", "serve the UI from this `folder`, when working on it")
	_ = command.Flags().MarkHidden("ui")
	return a.withJSON(command)
}

func announce(server *rest.Server, config string, asJSON bool) error {
	tokenFile := filepath.Join(config, rest.TokenFile)
	if asJSON {
		return printJSON(map[string]string{"url": server.URL(), "link": server.SignInLink(), "token_file": tokenFile})
	}
	say("The API is at %s, and its bearer token is in %s.", server.URL(), tokenFile)
	say("This link signs one browser in:")
	_, err := fmt.Println(server.SignInLink())
	return err
}
