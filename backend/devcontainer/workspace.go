package devcontainer

import (
	"context"
	"path"
	"slices"
	"strings"

	"pinbox/backend/stdx"
	"pinbox/backend/store"
)

// snapshotsRemembered is how many of a repository's snapshots have their answers kept.
const snapshotsRemembered = 20

// memo is what was read from one snapshot, which never changes.
type memo struct {
	Snapshot string            `json:"snapshot"`
	Answers  map[string][]byte `json:"answers"`
}

// workspace is a reader that remembers, so that a second sandbox at a commit starts no container
// to read it. With no snapshot key it keeps nothing.
type workspace struct {
	reader
	memos   store.Documents[[]memo]
	repo    string
	memo    memo
	learned bool
}

func (w *workspace) load(snapshot string) error {
	w.memo = memo{Snapshot: snapshot, Answers: map[string][]byte{}}
	all, _, err := w.memos.Get(w.repo)
	if at := slices.IndexFunc(all, w.isOurs); at >= 0 {
		w.memo = all[at]
	}
	return err
}

func (w *workspace) isOurs(m memo) bool { return m.Snapshot == w.memo.Snapshot }

func (w *workspace) save() {
	if !w.learned || w.memo.Snapshot == "" {
		return
	}
	// A memo that is lost costs only time.
	_, _ = w.memos.Update(w.repo, func(all *[]memo, _ bool) error {
		*all = append(slices.DeleteFunc(*all, w.isOurs), w.memo)
		*all = (*all)[max(len(*all)-snapshotsRemembered, 0):]
		return nil
	})
}

func (w *workspace) remember(key string, find func() ([]byte, error)) ([]byte, error) {
	if answer, known := w.memo.Answers[key]; known {
		return answer, nil
	}
	answer, err := find()
	if err == nil {
		w.memo.Answers[key], w.learned = answer, true
	}
	return answer, err
}

// configs lists the configs in the specification's order of precedence.
func (w *workspace) configs(ctx context.Context) ([]string, error) {
	answer, err := w.remember("configs", func() ([]byte, error) { return w.ask(ctx, maxFileBytes, "configs", "") })
	return fields(answer), err
}

// file returns a small file, and nil if there is none.
func (w *workspace) file(ctx context.Context, name string) ([]byte, error) {
	return w.remember("file "+name, func() ([]byte, error) { return w.read(ctx, name) })
}

// inCheckout joins a folder of the checkout and a path that a config wrote.
func inCheckout(dir, name string) (string, error) {
	joined := path.Join(dir, strings.ReplaceAll(name, `\`, "/"))
	if path.IsAbs(name) || stdx.Within(joined, "..") {
		return "", unusable("%s is outside the checkout", quote(name))
	}
	return joined, nil
}
