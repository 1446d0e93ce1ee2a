package docker

import (
	"context"
	"io"
)

const (
	listenInBackground = `my $s = IO::Socket::INET->new(LocalPort => 8000, Listen => 1) or exit 1; fork and exit; close STDOUT; close STDERR; sleep`
	tryToConnect       = `exit(IO::Socket::INET->new(PeerAddr => "$ARGV[0]:8000", Timeout => 1) ? 0 : 3)`
	exitBlocked        = 3
)

// Separates reports whether a container on the first network is shown to have no way to one on the
// second. It tries with two of an image that has bash and perl.
func (e *Engine) Separates(ctx context.Context, image string, networks [2]string) (bool, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return false, err
	}
	var ends [2]*Borrowed
	for i, network := range networks {
		if ends[i], err = e.Borrow(ctx, Spec{Image: image, Labels: Temporary("helper"), Network: network}); err != nil {
			return false, err
		}
		defer ends[i].Close() //nolint:errcheck // What is left removes itself.
	}
	server, err := c.ContainerInspect(ctx, ends[1].ID)
	if err != nil {
		return false, e.explain(err)
	}
	endpoint := server.NetworkSettings.Networks[networks[1]]
	if endpoint == nil {
		return false, nil
	}
	perl := func(in *Borrowed, script string) (int, error) {
		return e.Exec(ctx, in.ID, Process{
			Command: []string{"perl", "-MIO::Socket::INET", "-e", script, endpoint.IPAddress}, Streams: Streams{Stdout: io.Discard, Stderr: io.Discard},
		})
	}
	if code, err := perl(ends[1], listenInBackground); err != nil || code != 0 {
		return false, err
	}
	code, err := perl(ends[0], tryToConnect)
	return code == exitBlocked, err
}
