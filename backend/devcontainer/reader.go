package devcontainer

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"pinbox/backend/docker"
	"pinbox/backend/fault"
	"pinbox/backend/stdx"
)

//go:embed reader.pl
var readerScript string

const (
	// maxFileBytes limits a config, a Dockerfile and the like, and maxListBytes a context's list of files.
	maxFileBytes = 1 << 20
	maxListBytes = 256 << 20

	answerMissing, answerOutside = -1, -2
)

var errReaderEnded = fault.New(fault.Failed, "workspace_unreadable", "The workspace could not be read for its dev container.", "Try again.")

// reader reads a workspace through one container, which starts at the first question. No path of
// the repository's choosing is ever opened on the host.
type reader struct {
	engine *docker.Engine
	helper func(context.Context) (docker.Spec, error)

	questions io.Writer
	answers   *bufio.Reader
	stop      func()
}

func (r *reader) start(ctx context.Context) error {
	if r.stop != nil {
		return nil
	}
	spec, err := r.helper(ctx)
	if err != nil {
		return err
	}
	spec.Command = []string{"perl", "-e", readerScript}
	stdin, questions := io.Pipe()
	answers, stdout := io.Pipe()
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		_, err := r.engine.Run(ctx, spec, docker.Streams{Stdin: stdin, Stdout: stdout})
		if err == nil {
			err = errReaderEnded
		}
		stdin.CloseWithError(err)
		stdout.CloseWithError(err)
	}()
	r.questions, r.answers = questions, bufio.NewReader(answers)
	r.stop = func() {
		cancel()
		_ = answers.Close()
		<-done
	}
	return nil
}

// close removes the container. A later question starts another.
func (r *reader) close() {
	if r.stop != nil {
		r.stop()
		r.stop = nil
	}
}

func question(operation, path string, prefixes ...string) string {
	var list strings.Builder
	for _, prefix := range prefixes {
		list.WriteString("/" + prefix + "\n")
	}
	return strings.Join(stdx.Map([]string{operation, path, list.String(), ""}, func(s string) string { return strings.ReplaceAll(s, "\x00", "") }), "\x00")
}

// send does not wait, so that many questions can be under way.
func (r *reader) send(ctx context.Context, questions string) error {
	err := r.start(ctx)
	if err == nil {
		go func(to io.Writer) { _, _ = io.WriteString(to, questions) }(r.questions)
	}
	return err
}

// next returns the size of the next answer, which is about path. Its error may be fs.ErrNotExist.
func (r *reader) next(path string) (size int64, err error) {
	if _, err = fmt.Fscanln(r.answers, &size); err != nil {
		return 0, err
	}
	switch size {
	case answerMissing:
		err = fs.ErrNotExist
	case answerOutside:
		err = unusable("%s leads out of the checkout", quote(path))
	}
	return size, err
}

func (r *reader) ask(ctx context.Context, limit int64, operation, path string, prefixes ...string) ([]byte, error) {
	if err := r.send(ctx, question(operation, path, prefixes...)); err != nil {
		return nil, err
	}
	size, err := r.next(path)
	if err != nil {
		return nil, err
	}
	if size > limit {
		r.close()
		return nil, unusable("%s is larger than %d MB", quote(path), limit>>20)
	}
	answer := make([]byte, size)
	if _, err := io.ReadFull(r.answers, answer); err != nil {
		return nil, err
	}
	return answer, nil
}

// read returns a small file, and nil if there is none.
func (r *reader) read(ctx context.Context, path string) ([]byte, error) {
	content, err := r.ask(ctx, maxFileBytes, "read", path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

func fields(answer []byte) []string {
	all := strings.Split(string(answer), "\x00")
	return all[:len(all)-1]
}
