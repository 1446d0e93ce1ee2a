package cli

import (
	"errors"
	"fmt"
	"strings"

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
		err = fault.New(fault.Invalid, "usage", usageProblem(command, err), "Usage: "+command.UseLine()).WithCommand(command.CommandPath() + " --help")
	}
	failure := fault.From(err)
	if a.json {
		_ = printJSON(map[string]any{"error": failure})
	}
	printFailure(failure)
	return exitCodes[failure.Kind]
}

// usageProblem rewords cobra's "accepts 1 arg(s), received 0".
func usageProblem(command *cobra.Command, err error) string {
	switch given := command.Flags().Args(); {
	case !strings.Contains(err.Error(), "arg(s)"):
		return err.Error()
	case len(given) == 0 || command.ValidateArgs(append(given, "one more")) == nil:
		return "An argument is missing."
	}
	return "There are too many arguments."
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
			if _, printed := errors.AsType[exitError](last); last != nil && !printed {
				printFailure(fault.From(last))
			}
			last = err
		}
	}
	return last
}
