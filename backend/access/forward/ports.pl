# Prints the listening TCP ports as one line of tab-parted "PORT PROGRAM", and again when they change.
# Linux announces no new listener, so it looks once a second until stdin ends.
sub lines { open my $file, '<', shift or return; <$file> }
sub entries { opendir my $dir, shift or return; grep /^\d+$/, readdir $dir }

my $last;
do {
	my %port_of;
	for (lines('/proc/net/tcp'), lines('/proc/net/tcp6')) {
		my (undef, $address, undef, $state, @rest) = split;
		my ($ip, $port) = split /:/, $address;
		$port_of{"socket:[$rest[5]]"} = hex $port if $state eq '0A' && $ip ne '0B00007F';    # Docker's DNS
	}
	my $now = join ' ', sort keys %port_of;
	if (!defined $last || $now ne $last) {
		$last = $now;
		my %program = map { $_ => '' } values %port_of;
		for my $pid (%port_of ? entries('/proc') : ()) {
			for my $port (grep defined, map { $port_of{ readlink "/proc/$pid/fd/$_" } } entries("/proc/$pid/fd")) {
				$program{$port} ||= (lines("/proc/$pid/comm"))[0] =~ s/\s+/ /gr;
			}
		}
		syswrite STDOUT, join("\t", map "$_ $program{$_}", keys %program) . "\n" or exit;
	}
} until select my $stdin = "\1", undef, undef, 1;
