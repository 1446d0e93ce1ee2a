package cli

import (
	"context"

	"github.com/spf13/cobra"

	"pinbox/app/api"
)

func newRepoStarter(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "starter [NAME]",
		Short: "List the starter layers, or copy one into layers/",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			if len(args) > 0 {
				file, err := s.CopyStarterLayer(ctx, api.StarterLayer{Name: args[0]})
				if err != nil {
					return err
				}
				return a.tell(file, "Copied to %s. Use it with: pinbox repo edit ID --image-layer-file %s", file.Folder.Label(file.Name), file.Name)
			}
			files, err := s.ListConfigFiles(ctx, api.Empty{})
			if err != nil {
				return err
			}
			if a.json {
				return printJSON(files.Starters)
			}
			var rows [][]string
			for _, starter := range files.Starters {
				rows = append(rows, []string{starter.Name, starter.Title})
			}
			return printTable([]string{"NAME", "INSTALLS"}, rows)
		}),
	})
}
