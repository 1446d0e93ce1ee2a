package work

import (
	"context"
	"errors"
	"io"
)

// errEnough is how a consumer says that it needs no more.
var errEnough = errors.New("enough")

// pipe streams what produce writes to consume. The first to fail stops the other, and its error is
// the one returned.
func pipe(ctx context.Context, produce func(context.Context, io.Writer) error, consume func(context.Context, io.Reader) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	reader, writer := io.Pipe()
	produced := make(chan struct{})
	go func() {
		defer close(produced)
		if err := produce(ctx, writer); err != nil {
			stop(err)
		}
		_ = writer.Close()
	}()
	if err := consume(ctx, reader); err != nil {
		stop(err)
	}
	_, _ = io.Copy(io.Discard, reader)
	<-produced
	if err := context.Cause(ctx); !errors.Is(err, errEnough) {
		return err
	}
	return nil
}
