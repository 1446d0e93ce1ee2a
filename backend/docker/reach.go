package docker

import (
	"cmp"
	"context"
	"io"

	"pinbox/backend/fault"
)

const (
	listenInBackground = `my $s = IO::Socket::INET->new(LocalPort => 8000, Listen => 1) or exit 1; fork and exit; close STDOUT; close STDERR; sleep`
	// tryToConnect waits long enough for a lost packet to be sent again. A failure counts as blocked
	// only if the next hop has answered ARP, which shows that the container's own link works.
	tryToConnect = `IO::Socket::INET->new(PeerAddr => "$ARGV[0]:8000", Timeout => 2) and exit;
		open my $arp, "<", "/proc/net/arp" or exit 1; exit(grep((split)[2] eq "0x2", <$arp>) ? 3 : 1)`
	exitBlocked = 3
)

var errTrialBroke = fault.New(fault.Unavailable, "docker_isolation_unknown", "Pinbox could not tell whether Docker keeps sandboxes apart, because its trial containers had no working network.",
	"Try again. If it fails again, restart Docker, or create the sandbox with --network none.")

// Separates reports whether a container on the first network is shown to have no way to one on the
// second. It tries with two of an image that has bash and perl, and fails if the trial shows neither.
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
		return false, errTrialBroke
	}
	perl := func(in *Borrowed, script string) (int, error) {
		return e.Exec(ctx, in.ID, Process{
			Command: []string{"perl", "-MIO::Socket::INET", "-e", script, endpoint.IPAddress}, Streams: Streams{Stdout: io.Discard, Stderr: io.Discard},
		})
	}
	if code, err := perl(ends[1], listenInBackground); err != nil || code != 0 {
		return false, cmp.Or[error](err, errTrialBroke)
	}
	code, err := perl(ends[0], tryToConnect)
	if err != nil || code == 0 {
		return false, err
	}
	if code != exitBlocked {
		return false, errTrialBroke
	}
	// The server must still accept at that address, or there was nothing to block.
	if code, err := perl(ends[1], tryToConnect); err != nil || code != 0 {
		return false, cmp.Or[error](err, errTrialBroke)
	}
	return true, nil
}
