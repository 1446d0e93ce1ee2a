package hook

import (
	"os/exec"

	"golang.org/x/sys/windows"
)

const powerShell = "powershell"

// runWithChildren runs a command and ends whatever it leaves running.
func runWithChildren(command *exec.Cmd) error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(job)
	defer windows.TerminateJobObject(job, 1)
	if err := command.Start(); err != nil {
		return err
	}
	if process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(command.Process.Pid)); err == nil {
		_ = windows.AssignProcessToJobObject(job, process)
		_ = windows.CloseHandle(process)
	}
	return command.Wait()
}
