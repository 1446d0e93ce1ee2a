package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"pinbox/backend/fault"
)

var exitCodes = map[fault.Kind]int{
	fault.Failed:      1,
	fault.Invalid:     2,
	fault.NotFound:    3,
	fault.Denied:      4,
	fault.Unavailable: 5,
	fault.Conflict:    6,
	fault.Cancelled:   130,
}

// exitError ends Pinbox with this code and no message.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// report prints err and returns the exit code.
func (a *app) report(command *cobra.Command, err error) int {
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitError](err); ok {
		return int(code)
	}
	if !a.ran && fault.Code(err) == "" {
		err = fault.New(fault.Invalid, "usage", err.Error(), "Usage: "+command.UseLine()).WithCommand(command.CommandPath() + " --help")
	}
	failure := fault.From(err)
	if a.json {
		_ = printJSON(map[string]any{"error": failure})
	}
	printFailure(failure)
	return exitCodes[failure.Kind]
}

func printFailure(failure *fault.Error) {
	if failure.Kind == fault.Cancelled { // The user's own choice is no error.
		say("%s", failure.Message)
		return
	}
	printProblem("error", failure.Message, failure.Details, failure.Remedy, failure.Command)
}

// forEach goes on past a failure. It returns the last one, having printed those before it.
func forEach(names []string, do func(name string) error) error {
	var last error
	for _, name := range names {
		if err := do(name); err != nil {
			if earlier := fault.From(last); earlier != nil {
				printFailure(earlier)
			}
			last = err
		}
	}
	return last
}
