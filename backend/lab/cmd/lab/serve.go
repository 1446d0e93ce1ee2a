package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

func serveCommand() *cobra.Command {
	var (
		name   string
		extra  int
		clones []string
	)
	cmd := &cobra.Command{
		Use:   "serve [-- COMMAND...]",
		Short: "Inside a lab, serve sample private repositories to a signed-in user",
		Long: "Inside a lab, serve sample private repositories to a signed-in user. With a command, run it as that\n" +
			"user. Without one, print the user's environment for a shell to source, and serve until interrupted.",
		RunE: func(_ *cobra.Command, argv []string) error {
			signals, stop := catchSignals(), catchSignals()
			if len(argv) > 0 {
				stop = nil // The command decides what an interrupt means.
			}
			var exit error
			err := lab.Program(stop, func(t githost.T) {
				var options []lab.Option
				if name != "" {
					options = append(options, lab.Named(name))
				}
				w := lab.New(t, options...)
				w.AddSamples()
				for i := range extra {
					w.Host.Repo(fmt.Sprintf("archive/project-%04d", i))
				}
				for _, clone := range clones {
					fullName, dir, _ := strings.Cut(clone, "=")
					w.Host.Repo(fullName).Git("fetch", "--update-shallow", absolute(t, dir), "HEAD:refs/heads/main")
				}
				if len(argv) == 0 {
					printExports(w)
					select {}
				}
				command := w.Command(argv[0], argv[1:]...)
				command.Dir = ""
				exit = foreground(command, signals)
			})
			return cmp.Or(err, exit)
		},
	}
	cmd.Flags().StringVar(&name, "as", "", "serve under this name, such as github.com, through a proxy")
	cmd.Flags().IntVar(&extra, "extra", 0, "list this many empty repositories too")
	cmd.Flags().StringArrayVar(&clones, "repo", nil, "also serve a local clone's HEAD, as `OWNER/NAME=PATH`")
	return cmd
}

func absolute(t githost.T, path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return path
}

func printExports(w *lab.World) {
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); value != "" && w.Getenv(name) == "" {
			fmt.Println("unset", name)
		}
	}
	for _, entry := range w.Env() {
		if !slices.Contains(os.Environ(), entry) {
			fmt.Printf("export '%s'\n", strings.ReplaceAll(entry, "'", `'\''`))
		}
	}
}
