# The sandbox's end of a tunnel. A frame is a kind, a stream id, a length and that many bytes:
# see tunnel.go. It connects to what the host names, and never asks the host to connect to anything.
my $window = shift;
my ($AF_UNIX, $AF_INET, $AF_INET6, $EAGAIN, $EINPROGRESS) = (1, 2, 10, 11, 115);
my ($input, $output, %streams) = ('', '');
$SIG{PIPE} = 'IGNORE';

sub tell_host { $output .= pack 'a N N/a', $_[0], $_[1], $_[2] // '' }
sub drop { tell_host('c', $_[0]); delete $streams{ $_[0] } }
sub ipv4 { my ($port, @ips) = @_; map { pack 'S n a4 x8', $AF_INET, $port, $_ } @ips }
sub ipv6 { pack 'S n x4 a16 x4', $AF_INET6, @_ }
sub look_up { my @entry = gethostbyname shift; @entry[4 .. $#entry] }

sub addresses {
	my ($kind, $port, $host) = split / /, shift, 3;
	return pack 'S Z108', $AF_UNIX, $host if $kind eq 'unix';
	return ipv6($port, pack 'H*', $host) if $kind eq 'ipv6';
	return ipv4($port, look_up($host)) if $kind eq 'name';
	return ipv4($port, "\x7f\0\0\1"), ipv6($port, "\0" x 15 . "\1"), sub { ipv4($port, bound_to($port)) };
}

# A server may listen on just one other address of the sandbox. The table takes milliseconds to read.
sub bound_to {
	my $port = sprintf '%04X', shift;
	open my $table, '<', '/proc/net/tcp' or return;
	map { /^\s*\d+: (\w{8}):$port \S+ 0A/ ? pack 'L', hex $1 : () } <$table>;
}

sub connect_next {
	my ($id) = @_;
	my $untried = $streams{$id}{untried};
	while (my $address = shift @$untried) {
		if (ref $address) { unshift @$untried, $address->(); next }
		socket my $socket, unpack('S', $address), 1, 0 or next;
		fcntl $socket, 4, 04000;        # F_SETFL, O_NONBLOCK
		setsockopt $socket, 6, 1, 1;    # TCP_NODELAY
		connect $socket, $address or $! == $EINPROGRESS or next;
		return $streams{$id}{socket} = $socket;
	}
	drop($id);
}

sub obey {
	my ($kind, $id, $body) = @_;
	if ($kind eq 'o') {
		$streams{$id} = { untried => [addresses($body)], pending => '', credit => $window };
		return connect_next($id);
	}
	my $stream = $streams{$id} or return;
	if    ($kind eq 'd') { $stream->{pending} .= $body }
	elsif ($kind eq 'w') { $stream->{credit} += unpack 'N', $body }
	elsif ($kind eq 'e') { $stream->{host_done} = 1 }
	else                 { delete $streams{$id} }
}

sub write_socket {
	my ($id, $stream) = @_;
	if ($stream->{untried}) {
		return connect_next($id) if unpack 'i', getsockopt $stream->{socket}, 1, 4;    # SO_ERROR
		delete $stream->{untried};
		return tell_host('k', $id);
	}
	if (length $stream->{pending}) {
		my $written = syswrite $stream->{socket}, $stream->{pending};
		return if !defined $written && $! == $EAGAIN;
		# A server that has stopped reading may still have an answer waiting.
		$written //= length $stream->{pending};
		substr $stream->{pending}, 0, $written, '';
		return tell_host('w', $id, pack 'N', $written);
	}
	shutdown $stream->{socket}, 1;
	delete $stream->{host_done};
}

sub read_socket {
	my ($id, $stream) = @_;
	my $count = sysread $stream->{socket}, my $data, $stream->{credit} < 65536 ? $stream->{credit} : 65536;
	return $! == $EAGAIN || drop($id) unless defined $count;
	$stream->{credit} -= $count;
	$stream->{server_done} = !$count;
	tell_host($count ? 'd' : 'e', $id, $data);
}

while (1) {
	my ($readable, $writable) = ("\1", '');
	for my $stream (values %streams) {
		my $fd = fileno $stream->{socket};
		vec($writable, $fd, 1) = 1 if $stream->{untried} || $stream->{host_done} || length $stream->{pending};
		vec($readable, $fd, 1) = 1 if !$stream->{untried} && !$stream->{server_done} && $stream->{credit};
	}
	select($readable, $writable, undef, undef) > 0 or next;
	for my $id (keys %streams) {
		my $fd = fileno $streams{$id}{socket};
		write_socket($id, $streams{$id}) if vec $writable, $fd, 1;
		read_socket($id, $streams{$id})  if vec $readable, $fd, 1;
	}
	if (vec $readable, 0, 1) {
		sysread STDIN, $input, 262144, length $input or exit;
		while (length $input >= 9 && length $input >= (my $size = 9 + unpack 'x5 N', $input)) {
			obey(unpack 'a N N/a', substr $input, 0, $size, '');
		}
	}
	substr $output, 0, (syswrite(STDOUT, $output) // exit), '' while length $output;
}
