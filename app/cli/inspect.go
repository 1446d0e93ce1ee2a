package cli

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/box"
	"pinbox/backend/fault"
)

func newInspect(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:               "inspect NAME",
		Short:             "Show a sandbox's state and its receipt: what went in, and what it was granted",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeSandbox,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			sandbox, err := s.GetSandbox(ctx, api.SandboxName{Name: args[0]})
			if err != nil {
				return err
			}
			if a.json {
				return printJSON(sandbox)
			}
			return printTable(nil, receiptRows(sandbox))
		}),
	})
}

func receiptRows(sandbox api.Sandbox) [][]string {
	var rows [][]string
	add := func(label string, values ...string) {
		for _, value := range values {
			if value != "" {
				rows = append(rows, []string{label, value})
			}
		}
	}
	receipt, commit, history := sandbox.Receipt, sandbox.Commit, "depth "+strconv.Itoa(sandbox.Receipt.Depth)
	if sandbox.Verified {
		commit += " (verified)"
	}
	if receipt.Depth == box.FullHistory {
		history = "full"
	}
	add("Name", sandbox.Name)
	add("Status", string(sandbox.Status))
	add("Repository", sandbox.Repository)
	add("Ref", sandbox.Ref)
	add("Commit", commit)
	for _, submodule := range receipt.Submodules {
		add("Submodule", submodule.Commit+" "+submodule.Path)
	}
	add("History", history)
	add("Created", sandbox.Created.Local().Format(time.DateTime))
	add("Workspace", receipt.Workspace)
	add("Container", receipt.Container)
	add("Image", receipt.Image)
	add("Dev container", receipt.Devcontainer)
	add("Layer", receipt.Layers...)
	add("User", receipt.User)
	add("Profile", receipt.Profile)
	add("Workflow", receipt.Workflow)
	add("Env file", receipt.EnvFile)
	add("Hook", receipt.Hook)
	add("Network", map[bool]string{true: "on", false: "none"}[receipt.Network])
	add("Privileged", map[bool]string{true: "yes: root on the Docker host", false: "no"}[receipt.Privileged])
	if receipt.CPUs > 0 {
		add("CPU limit", fmt.Sprint(receipt.CPUs))
	}
	if receipt.MemoryBytes > 0 {
		add("Memory limit", formatBytes(receipt.MemoryBytes))
	}
	add("Granted", receipt.Granted...)
	add("Withheld", receipt.Withheld...)
	add("Set-up", string(sandbox.Setup.State))
	for _, warning := range sandbox.Warnings {
		add("Warning", warning.Message+" "+warning.Remedy)
		add("Run", warning.Command)
	}
	for _, failure := range []*fault.Error{sandbox.Failure, sandbox.Setup.Failure} {
		if failure != nil {
			add("Problem", failure.Error())
			add("Detail", failure.Details...)
			add("Run", failure.Command)
		}
	}
	return rows
}

func formatBytes(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }
