package devcontainer

import (
	"context"
	"path"
	"slices"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/stdx"
	"pinbox/backend/store"
)

// memosKept is how many of a repository's memos are kept.
const memosKept = 40

// memo is what was read from files that never change: those of a snapshot, or those with a digest.
type memo struct {
	Files   string            `json:"snapshot"`
	Answers map[string][]byte `json:"answers"`
}

// workspace is a reader that remembers, so that a second sandbox starts no container to read the
// same commit, or another commit with the same config. A memo with no name is not kept.
type workspace struct {
	reader
	memos store.Documents[[]memo]
	repo  string
	// config is for what lies in box.ConfigPaths, if they have a digest, and tree for the rest.
	config, tree memo
	learned      bool
}

func (w *workspace) load(snapshot, configDigest string) error {
	all, _, err := w.memos.Get(w.repo)
	of := func(files string) memo {
		if at := slices.IndexFunc(all, func(m memo) bool { return m.Files == files }); at >= 0 {
			return all[at]
		}
		return memo{Files: files, Answers: map[string][]byte{}}
	}
	w.config, w.tree = of(configDigest), of(snapshot)
	return err
}

func (w *workspace) save() {
	ours := slices.DeleteFunc([]memo{w.tree, w.config}, func(m memo) bool { return m.Files == "" })
	if !w.learned || len(ours) == 0 {
		return
	}
	// A memo that is lost costs only time.
	_, _ = w.memos.Update(w.repo, func(all *[]memo, _ bool) error {
		*all = append(slices.DeleteFunc(*all, func(m memo) bool { return m.Files == w.tree.Files || m.Files == w.config.Files }), ours...)
		*all = (*all)[max(len(*all)-memosKept, 0):]
		return nil
	})
}

// remember answers a question about what is at or below a path.
func (w *workspace) remember(question, about string, find func() ([]byte, error)) ([]byte, error) {
	answers := w.tree.Answers
	if w.config.Files != "" && slices.ContainsFunc(box.ConfigPaths, func(folder string) bool { return stdx.Within(path.Clean(about), folder) }) {
		answers = w.config.Answers
	}
	if answer, known := answers[question]; known {
		return answer, nil
	}
	answer, err := find()
	if err == nil {
		answers[question], w.learned = answer, true
	}
	return answer, err
}

// configs lists the configs in the specification's order of precedence.
func (w *workspace) configs(ctx context.Context) ([]string, error) {
	answer, err := w.remember("configs", ".devcontainer", func() ([]byte, error) { return w.ask(ctx, maxFileBytes, "configs", "") })
	return fields(answer), err
}

// file returns a small file, and nil if there is none.
func (w *workspace) file(ctx context.Context, name string) ([]byte, error) {
	return w.remember("file "+name, name, func() ([]byte, error) { return w.read(ctx, name) })
}

// inCheckout joins a folder of the checkout and a path that a config wrote.
func inCheckout(dir, name string) (string, error) {
	joined := path.Join(dir, strings.ReplaceAll(name, `\`, "/"))
	if path.IsAbs(name) || stdx.Within(joined, "..") {
		return "", unusable("%s is outside the checkout", quote(name))
	}
	return joined, nil
}
