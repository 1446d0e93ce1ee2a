// Package terminal keeps the shells that the window shows, so that input can find them by id.
package terminal

import (
	"context"
	"crypto/rand"
	"io"
	"sync"

	"pinbox/backend/access/process"
	"pinbox/backend/fault"
)

// MaxOpen is how many terminals may be open at once.
const MaxOpen = 64

var (
	errClosed  = fault.New(fault.NotFound, "terminal_closed", "The terminal has closed.", "Open a new one.")
	errTooMany = fault.New(fault.Unavailable, "too_many_terminals", "Too many terminals are open.", "Close one.")
)

// Event is one of a terminal's messages: first its id, then output, and last the shell's exit code.
type Event struct {
	ID     string `json:"id,omitempty"`
	Output []byte `json:"output,omitempty"`
	Exit   *int   `json:"exit,omitempty"`
}

// Set is the open terminals. Its zero value is ready to use.
type Set struct {
	mu   sync.Mutex
	open map[string]*terminal
}

type terminal struct {
	input   io.Writer
	resized chan process.Size
}

// Run runs a shell until it exits or ctx ends. While emit blocks, so does the shell's output.
func (s *Set) Run(ctx context.Context, target process.Target, size process.Size, emit func(Event)) error {
	stdin, input := io.Pipe()
	defer stdin.CloseWithError(errClosed)
	t := &terminal{input: input, resized: make(chan process.Size, 1)}
	id := rand.Text()
	if !s.add(id, t) {
		return errTooMany
	}
	defer s.remove(id)
	emit(Event{ID: id})

	output := newBatcher(func(data []byte) { emit(Event{Output: data}) })
	code, err := target.Run(ctx, process.Command{
		Streams: process.Streams{Stdin: stdin, Stdout: output}, Env: []string{"COLORTERM=truecolor"},
		Terminal: &process.Terminal{Size: size, Resized: t.resized},
	})
	output.close()
	if err == nil {
		emit(Event{Exit: &code})
	}
	return err
}

// Write types into a terminal, and waits while its shell is not reading.
func (s *Set) Write(id string, input []byte) error {
	t, err := s.find(id)
	if err == nil {
		_, err = t.input.Write(input)
	}
	return err
}

// Resize changes a terminal's size.
func (s *Set) Resize(id string, size process.Size) error {
	t, err := s.find(id)
	if err == nil {
		process.Offer(t.resized, size)
	}
	return err
}

func (s *Set) add(id string, t *terminal) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.open) >= MaxOpen {
		return false
	}
	if s.open == nil {
		s.open = map[string]*terminal{}
	}
	s.open[id] = t
	return true
}

func (s *Set) remove(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.open, id)
}

func (s *Set) find(id string) (*terminal, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t := s.open[id]; t != nil {
		return t, nil
	}
	return nil, errClosed
}
