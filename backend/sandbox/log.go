package sandbox

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"pinbox/backend/store"
)

// maxLog is the size at which a log starts afresh. Its end is what explains a failure.
const maxLog = 16 << 20

func (m *Manager) logPath(id string) string { return filepath.Join(m.Folders.Data, "logs", id+".log") }

// logFile appends to a sandbox's log, which exists only once something is written. It never fails:
// a full disk must not end the command that is being logged.
type logFile struct {
	path string
	file *os.File
}

func (l *logFile) Write(p []byte) (int, error) {
	if l.file == nil {
		l.file, _ = os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	}
	if info, err := l.file.Stat(); err == nil && info.Size() > maxLog && os.Truncate(l.path, 0) == nil {
		_, _ = l.file.WriteString("[earlier output was dropped]\n")
	}
	_, _ = l.file.Write(p)
	return len(p), nil
}

func (l *logFile) Close() { _ = l.file.Close() }

type lockedWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *lockedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(p)
}

// Log copies a sandbox's log of builds, hooks and set-up commands to out. With follow, it goes on
// until ctx ends.
func (m *Manager) Log(ctx context.Context, name string, follow bool, out io.Writer) error {
	sandbox, err := m.Get(name)
	if err != nil {
		return err
	}
	path, offset := m.logPath(sandbox.ID), int64(0)
	copyNew := func() error {
		file, err := os.Open(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Size() < offset {
			offset = 0
		}
		n, err := io.Copy(out, io.NewSectionReader(file, offset, 2*maxLog))
		offset += n
		return err
	}
	if !follow {
		return copyNew()
	}
	return store.WatchFile(ctx, path, func() { _ = copyNew() })
}
