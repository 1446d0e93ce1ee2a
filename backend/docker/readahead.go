package docker

import (
	"bufio"
	"context"
	"io"
	"time"
)

const (
	chunkSize = 32 << 10
	// usualChunks are read ahead of a running process's reader, and reserveChunks of an ended one's.
	usualChunks   = 2
	reserveChunks = 128
	askEvery      = 300 * time.Millisecond
)

// readAhead saves the end of a process's output from a slow reader: Docker drops what it still holds
// two seconds after the exit, and reports success. While the reader is behind, it asks whether the
// process runs. A late answer counts as no, because Docker holds a lock during those seconds.
func readAhead(ctx context.Context, output io.Reader, running func(context.Context) bool) *bufio.Reader {
	r := &aheadReader{chunks: make(chan []byte, reserveChunks), taken: make(chan struct{}, 1), spare: make(chan []byte, usualChunks+2)}
	go func() {
		defer close(r.chunks)
		r.err = r.fill(ctx, output, running)
	}()
	return bufio.NewReader(r)
}

type aheadReader struct {
	chunks chan []byte
	taken  chan struct{}
	// spare holds chunks that have been read, so that a fast stream makes no garbage.
	spare chan []byte
	// err may be read once chunks is closed.
	err         error
	chunk, rest []byte
}

func (r *aheadReader) fill(ctx context.Context, output io.Reader, running func(context.Context) bool) error {
	ask := time.NewTicker(askEvery)
	defer ask.Stop()
	ended := false
	for {
		var buffer []byte
		select {
		case buffer = <-r.spare:
		default:
			buffer = make([]byte, chunkSize)
		}
		n, err := output.Read(buffer)
		ended = ended && len(r.chunks) > 0
		select {
		case r.chunks <- buffer[:n]:
		case <-ctx.Done():
			return ctx.Err()
		}
		if err != nil {
			return err
		}
		for !ended && len(r.chunks) >= usualChunks {
			select {
			case <-r.taken:
			case <-ask.C:
				brief, cancel := context.WithTimeout(ctx, askEvery)
				ended = !running(brief)
				cancel()
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
}

func (r *aheadReader) Read(p []byte) (int, error) {
	for len(r.rest) == 0 {
		var open bool
		if r.chunk, open = <-r.chunks; !open {
			return 0, r.err
		}
		r.rest = r.chunk
		select {
		case r.taken <- struct{}{}:
		default:
		}
	}
	n := copy(p, r.rest)
	if r.rest = r.rest[n:]; len(r.rest) == 0 {
		select {
		case r.spare <- r.chunk[:chunkSize]:
		default:
		}
	}
	return n, nil
}
