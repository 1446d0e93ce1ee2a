package api

import (
	"context"

	"pinbox/backend/access/process"
	"pinbox/backend/access/terminal"
)

func accessOperations() []Operation {
	return []Operation{
		stream("openTerminal", (*Service).OpenTerminal),
		call("writeTerminal", (*Service).WriteTerminal),
		call("resizeTerminal", (*Service).ResizeTerminal),
		stream("watchPorts", (*Service).WatchPorts),
		stream("forwardPorts", (*Service).ForwardPorts),
		call("copyIn", (*Service).CopyIn),
		call("copyOut", (*Service).CopyOut),
		call("getSSHConfig", (*Service).GetSSHConfig),
		call("setSSHConfig", (*Service).SetSSHConfig),
		call("listEditors", (*Service).ListEditors),
		call("openEditor", (*Service).OpenEditor),
	}
}

// Target returns what runs programs in a sandbox, which it starts if it is stopped.
func (s *Service) Target(ctx context.Context, name string) (process.Target, error) {
	shell, err := s.sandboxes.Shell(ctx, name)
	return process.Target{Engine: s.engine, Shell: shell}, err
}

// TerminalSize is a terminal's size in characters.
type TerminalSize struct {
	Rows uint16 `json:"rows"`
	Cols uint16 `json:"cols"`
}

func (t TerminalSize) size() process.Size {
	return process.Size{Rows: uint(t.Rows), Cols: uint(t.Cols)}
}

// OpenTerminalRequest asks for a shell.
type OpenTerminalRequest struct {
	Name string       `json:"name"`
	Size TerminalSize `json:"size"`
}

// OpenTerminal runs a shell in a sandbox. Cancelling it ends the shell's processes.
func (s *Service) OpenTerminal(ctx context.Context, request OpenTerminalRequest, emit func(terminal.Event)) error {
	target, err := s.Target(ctx, request.Name)
	if err != nil {
		return err
	}
	return s.terminals.Run(ctx, target, request.Size.size(), emit)
}

// WriteTerminalRequest is input for a terminal.
type WriteTerminalRequest struct {
	ID    string `json:"id"`
	Input []byte `json:"input"`
}

// WriteTerminal types into a terminal.
func (s *Service) WriteTerminal(_ context.Context, request WriteTerminalRequest) (Empty, error) {
	return Empty{}, s.terminals.Write(request.ID, request.Input)
}

// ResizeTerminalRequest is a terminal's new size.
type ResizeTerminalRequest struct {
	ID   string       `json:"id"`
	Size TerminalSize `json:"size"`
}

// ResizeTerminal changes a terminal's size.
func (s *Service) ResizeTerminal(_ context.Context, request ResizeTerminalRequest) (Empty, error) {
	return Empty{}, s.terminals.Resize(request.ID, request.Size.size())
}
