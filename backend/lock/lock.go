// Package lock keeps Pinbox's processes apart with file locks, which die with their process.
package lock

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"pinbox/backend/home"
)

const retryEvery = 10 * time.Millisecond

// Dir is a folder of named locks. A name must be a valid file name.
type Dir string

// Release gives a lock back. It may be called more than once.
type Release func()

// In returns an installation's locks.
func In(folders home.Folders) Dir { return Dir(filepath.Join(folders.Data, "locks")) }

// Exclusive waits until nobody else holds name.
func (d Dir) Exclusive(ctx context.Context, name string) (Release, error) {
	file := d.file(name)
	_, err := file.TryLockContext(ctx, retryEvery)
	return release(file), err
}

// Shared waits until nobody holds name exclusively.
func (d Dir) Shared(ctx context.Context, name string) (Release, error) {
	file := d.file(name)
	_, err := file.TryRLockContext(ctx, retryEvery)
	return release(file), err
}

// Try takes name exclusively if it is free.
func (d Dir) Try(name string) (Release, bool) {
	file := d.file(name)
	locked, _ := file.TryLock()
	return release(file), locked
}

// Held reports whether somebody holds name exclusively. Two callers do not disturb each other.
func (d Dir) Held(name string) bool {
	file := d.file(name)
	defer release(file)()
	free, err := file.TryRLock()
	return err == nil && !free
}

// Forget removes the file of a lock whose subject is gone for good.
func (d Dir) Forget(name string) { _ = os.Remove(filepath.Join(string(d), name)) }

func (d Dir) file(name string) *flock.Flock { return flock.New(filepath.Join(string(d), name)) }

func release(file *flock.Flock) Release { return func() { _ = file.Unlock() } }
