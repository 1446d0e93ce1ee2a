package box

import (
	"context"
	"io"
	"time"

	"pinbox/backend/fault"
)

// Progress is the state of a step or of the set-up.
type Progress string

// The states.
const (
	Running Progress = "running"
	Done    Progress = "done"
	Broken  Progress = "failed"
)

// Step is one named part of creating or rebuilding a sandbox.
type Step struct {
	// Name is one of resolve, base, checkout, copy, hook, image and start.
	Name  string   `json:"name"`
	Title string   `json:"title"`
	State Progress `json:"state"`
	// Note says a little more, such as "cached".
	Note    string    `json:"note,omitempty"`
	Started time.Time `json:"started"`
	Millis  int64     `json:"millis"`
}

// Setup is the state of the commands that run in a ready sandbox.
type Setup struct {
	State   Progress     `json:"state,omitempty"`
	Stage   string       `json:"stage,omitempty"`
	Failure *fault.Error `json:"failure,omitempty"`
	// Created says that the OnCreate stages have all succeeded in this container.
	Created bool `json:"created,omitempty"`
}

// Question is something that only the user can decide.
type Question struct {
	// ID is new each time that a question is put to the user.
	ID string `json:"id"`
	// Kind is "hook", "host_access" or "config".
	Kind  string `json:"kind"`
	Title string `json:"title"`
	// Items are the exact requests to approve or, when Choose is set, the options to pick from.
	Items  []string `json:"items"`
	Choose bool     `json:"choose,omitempty"`
}

// Answer is the reply to a Question. Its zero value refuses.
type Answer struct {
	Approved bool   `json:"approved,omitempty"`
	Choice   string `json:"choice,omitempty"`
}

// Asker puts a question to the user and waits.
type Asker func(ctx context.Context, question Question) (Answer, error)

// Reporter is how a step talks to the user. No field is nil.
type Reporter struct {
	// Log takes build and command output. It is kept on disk, so never a courier's.
	Log io.Writer
	// Note sets the running step's note.
	Note func(note string)
	Warn func(Warning)
	// Ask returns the zero Answer where there is nobody to ask.
	Ask Asker
}
