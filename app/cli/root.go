// Package cli is the pinbox command: one file for each command, which only translates to package api.
package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"pinbox/app/api"
)

// Main runs the command in os.Args and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	a := &app{releaseSignals: stop}
	defer a.close()
	command, err := newRoot(a).ExecuteContextC(ctx)
	return a.report(command, err)
}

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:           "pinbox",
		Short:         "Docker sandboxes of any repository at an exact commit, with no token inside",
		Version:       api.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	addGroup(root, "Sandboxes", newCreate(a), newList(a), newInspect(a), newStart(a), newStop(a), newRetry(a), newLogs(a), newSetup(a),
		newFork(a), newRebuild(a), newFetchMissing(a), newRemove(a), newRestore(a))
	addGroup(root, "Getting in", newShell(a), newExec(a), newOpen(a), newSSHConfig(a), newSSHProxy(a), newPorts(a), newForward(a), newCp(a))
	addGroup(root, "Getting work out", newDiff(a), newPush(a), newPull(a), newDrift(a), newExport(a))
	addGroup(root, "Repositories", newBrowse(a), newBranches(a), newRepo(a), newQuickstart(a), newSecret(a), newApprovals(a))
	addGroup(root, "Set-up", newCache(a), newDoctor(a), newServe(a))
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}
