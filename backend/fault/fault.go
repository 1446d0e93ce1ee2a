// Package fault is the one error type that users see: a stable code, a message and a remedy.
// A fault holds no cause, so it cannot carry process output or a token by accident.
package fault

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// Kind groups faults for exit codes and HTTP statuses.
type Kind string

// The kinds of fault.
const (
	Failed      Kind = "failed"
	Invalid     Kind = "invalid"
	NotFound    Kind = "not_found"
	Denied      Kind = "denied"
	Unavailable Kind = "unavailable"
	Conflict    Kind = "conflict"
	Cancelled   Kind = "cancelled"
)

// Error is a failure in words that are safe to show and store.
type Error struct {
	Kind    Kind   `json:"kind"`
	Code    string `json:"code"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
	// Command is a line that the user can copy into a terminal.
	Command string `json:"command,omitempty"`
	// Details lists the things concerned, such as the files that would be lost.
	Details []string `json:"details,omitempty"`
}

// ErrCancelled is what a cancelled context becomes.
var ErrCancelled = New(Cancelled, "cancelled", "Cancelled.", "")

// New returns a fault. The message and the remedy are whole sentences.
func New(kind Kind, code, message, remedy string) *Error {
	return &Error{Kind: kind, Code: code, Message: message, Remedy: remedy}
}

// WithCommand returns a copy that offers a command to run.
func (e *Error) WithCommand(command string) *Error {
	c := *e
	c.Command = command
	return &c
}

// WithDetails returns a copy that lists details.
func (e *Error) WithDetails(details ...string) *Error {
	c := *e
	c.Details = slices.Concat(e.Details, details)
	return &c
}

func (e *Error) Error() string {
	return strings.TrimSpace(e.Message + " " + e.Remedy)
}

// Is makes faults with one code equal under errors.Is.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other.Code == e.Code
}

// Code returns the code of the fault in err's chain, or "".
func Code(err error) string {
	if f, ok := errors.AsType[*Error](err); ok {
		return f.Code
	}
	return ""
}

// From turns any error into a fault. It keeps the text of an unknown error, so code that has
// held a token classifies its own errors first.
func From(err error) *Error {
	if err == nil {
		return nil
	}
	if f, ok := errors.AsType[*Error](err); ok {
		return f
	}
	if errors.Is(err, context.Canceled) {
		return ErrCancelled
	}
	if IsDiskFull(err.Error()) {
		return New(Unavailable, "disk_full", "The disk is full.", "Free some space and try again.")
	}
	return New(Failed, "unexpected", "Something went wrong: "+err.Error(), "Check the set-up and try again.").
		WithCommand("pinbox doctor")
}

// IsDiskFull reports whether text, from the OS, SQLite, git or Docker, says that a disk is full.
func IsDiskFull(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(
		[]string{
			"no space left on device", "disk quota exceeded", "disk is full", "not enough space on the disk", "out of diskspace",
			"unable to write file", // A checkout gives no reason.
		},
		func(sign string) bool { return strings.Contains(text, sign) },
	)
}
