package desktop

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"pinbox/backend/fault"
	"pinbox/backend/home"
	"pinbox/backend/lock"
	"pinbox/backend/store"
)

const (
	handOverWithin = 20 * time.Second
	handOverCheck  = 20 * time.Millisecond
)

var errNotAnswering = fault.New(fault.Conflict, "desktop_not_answering", "Pinbox is already running, and does not answer.", "Quit it and start it again.")

// instance keeps an installation to one desktop program. Wails' own way needs a session bus and
// makes the second program fail, so this one uses a lock and a file.
type instance struct {
	locks lock.Dir
	// handOver holds a later launch's link until the first program takes it.
	handOver string
}

func instanceIn(folders home.Folders) instance {
	return instance{locks: lock.In(folders), handOver: filepath.Join(folders.Data, "desktop-launch")}
}

// claimOrHandOver makes this program the first, or passes its launch to the one that is.
func (i instance) claimOrHandOver(l launch) (release lock.Release, first bool, err error) {
	if release, first = i.locks.Try("desktop"); first {
		_ = os.Remove(i.handOver)
		return release, true, nil
	}
	if err := atomic.WriteFile(i.handOver, strings.NewReader(l.Link)); err != nil {
		return nil, false, err
	}
	defer func() {
		if first || err != nil {
			_ = os.Remove(i.handOver)
		}
	}()
	for deadline := time.Now().Add(handOverWithin); time.Now().Before(deadline); time.Sleep(handOverCheck) {
		if _, err := os.Stat(i.handOver); errors.Is(err, fs.ErrNotExist) {
			return nil, false, nil
		}
		// The other one may have been quitting.
		if release, first = i.locks.Try("desktop"); first {
			return release, true, nil
		}
	}
	return nil, false, errNotAnswering
}

// receive reports later launches until ctx ends.
func (i instance) receive(ctx context.Context, launched func(launch)) error {
	return store.WatchFile(ctx, i.handOver, func() {
		if link, err := os.ReadFile(i.handOver); err == nil && ctx.Err() == nil {
			_ = os.Remove(i.handOver)
			launched(launch{Link: string(link)})
		}
	})
}
