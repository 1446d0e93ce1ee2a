package store

import (
	"context"
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"
)

func (s *Store) ring() {
	// No truncation: ext4 flushes a file that is truncated and rewritten.
	if file, err := os.OpenFile(s.bell, os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(".")
		_ = file.Close()
	}
}

// Watch calls changed at once, and then after any process has written to the database.
// It returns when ctx ends.
func (s *Store) Watch(ctx context.Context, changed func()) error {
	return WatchFile(ctx, s.bell, changed)
}

// WatchFile calls changed at once, and then whenever the file at path is created or written.
func WatchFile(ctx context.Context, path string, changed func()) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	if err := watcher.Add(filepath.Dir(path)); err != nil {
		return err
	}
	changed()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case event := <-watcher.Events:
			if event.Name == path {
				changed()
			}
		case <-watcher.Errors: //nolint:errcheck // An overflow means that something changed.
			changed()
		}
	}
}
