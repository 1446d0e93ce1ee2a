package lifecycle

import (
	"os"
	"testing"
)

// The first courier shares the engine's network, where a sandbox would reach a port that it opened.
func TestACourierListensOnNothing(t *testing.T) {
	s := newScene(t)
	create, heal := s.stalledCreate(s.Watch())
	defer heal()
	courier := s.Docker("ps", "--quiet", "--filter", "label="+s.Label, "--filter", "label=pinbox.role=courier")
	const countOwnListeners = `my %own = map { readlink($_) =~ /^socket:\[(\d+)/ ? ($1, 1) : () } glob "/proc/[0-9]*/fd/*";
		@ARGV = grep -e, glob "/proc/net/tcp /proc/net/tcp6";
		print scalar grep { my @row = split; $row[3] eq "0A" && $own{$row[9]} } <>`
	s.equal("listeners", s.Docker("exec", courier, "perl", "-e", countOwnListeners), 0)
	s.equal("listeners with one planted", s.Docker("exec", courier, "perl", "-MIO::Socket::INET", "-e",
		`my $planted = IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 1);`+countOwnListeners), 1)
	_ = create.Process.Signal(os.Interrupt)
	_ = create.Wait()
}
