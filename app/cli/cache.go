package cli

import (
	"context"
	"os"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/fault"
	"pinbox/backend/source"
	"pinbox/backend/work"
)

func newCache(a *app) *cobra.Command {
	command := &cobra.Command{Use: "cache", Short: "List or prune the cached checkouts", Args: cobra.NoArgs, RunE: showHelp}
	command.AddCommand(newCacheList(a), newCachePrune(a))
	return command
}

// showHelp is the body of a command that only has subcommands. With none, cobra accepts a mistyped one.
func showHelp(command *cobra.Command, _ []string) error { return command.Help() }

func newCacheList(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "ls",
		Short: "List the cached checkouts",
		Args:  cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, s *api.Service, _ []string) error {
			list, err := s.ListCache(ctx, api.Empty{})
			if err != nil {
				return err
			}
			if a.json {
				return printJSON(list.Entries)
			}
			rows := make([][]string, len(list.Entries))
			for i, entry := range list.Entries {
				rows[i] = []string{
					entry.Repository, entry.Ref, source.Pin{Commit: entry.Commit}.ShortCommit(), formatBytes(entry.Bytes),
					strconv.Itoa(entry.Sandboxes), humanize.Time(entry.LastUsed),
				}
			}
			err = printTable([]string{"REPOSITORY", "REF", "COMMIT", "SIZE", "SANDBOXES", "LAST USED"}, rows)
			if isTerminal(os.Stdout) {
				say("The cache takes %s of its %s.", formatBytes(list.Bytes), formatBytes(list.LimitBytes))
			}
			return err
		}),
	})
}

func newCachePrune(a *app) *cobra.Command {
	var request api.PruneRequest
	var yes bool
	command := &cobra.Command{
		Use:   "prune",
		Short: "Remove the checkouts and images that no sandbox uses",
		Args:  cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, s *api.Service, _ []string) error {
			if kept := s.SandboxNames(true); request.All && len(kept) > 0 && interactive() && !yes &&
				!confirm(ctx, "Remove for good the unsaved work of "+strings.Join(kept, ", ")+"?") {
				return fault.ErrCancelled
			}
			pruned, err := s.PruneCache(ctx, request)
			if len(pruned.Sandboxes) > 0 {
				say("Removed for good the unsaved work of %s.", strings.Join(pruned.Sandboxes, ", "))
			}
			if err != nil {
				return err
			}
			if a.json {
				return printJSON(pruned)
			}
			say("Removed %s (%s) and %s.", work.Counted(pruned.Checkouts, "checkout"), formatBytes(pruned.Bytes), work.Counted(pruned.Images, "image"))
			return nil
		}),
	}
	command.Flags().BoolVar(&request.All, "all", false, "also remove the unsaved work of deleted sandboxes")
	command.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return a.withJSON(command)
}
