package profile

import (
	"context"
	"runtime"
	"time"

	"pinbox/backend/fault"
	"pinbox/backend/hostcmd"
)

// An opener that finds no editor exits within this time. One that does may run as long as the editor.
const openerPatience = time.Second

// Open shows a file in the user's text editor.
func (f Files) Open(ctx context.Context, folder Folder, name string) error {
	file, err := f.Path(folder, name)
	if err != nil {
		return err
	}
	noEditor := fault.New(fault.Unavailable, "no_text_editor", "No text editor could be started.", "Open "+file+" yourself.")
	// On macOS and Windows, a script's default program would run it.
	opener := []string{"xdg-open", file}
	switch runtime.GOOS {
	case "darwin":
		opener = []string{"open", "-t", file}
	case "windows":
		opener = []string{"notepad", file}
	}
	command, err := hostcmd.Command(context.WithoutCancel(ctx), opener[0], opener[1:]...)
	if err != nil || command.Start() != nil {
		return noEditor
	}
	exited := make(chan error, 1)
	go func() { exited <- command.Wait() }()
	select {
	case err := <-exited:
		if err != nil {
			return noEditor
		}
	case <-time.After(openerPatience):
	}
	return nil
}
