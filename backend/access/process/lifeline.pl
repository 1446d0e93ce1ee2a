# Sends each signal named on stdin to a session leader's group. When stdin ends, hangs up on the session.
my $leader = shift;
while (my $order = <STDIN>) {
	chomp $order;
	exit if $order eq 'release';
	last if $order eq 'hangup';
	kill "-$order", $leader;
}

sub slurp { open my $file, '<', shift or return ''; local $/; <$file> }

# Those that ignore SIGHUP were started with nohup, and stay.
sub members {
	grep {
		my ($state, $session) = slurp("/proc/$_/stat") =~ /.*\) (\S) \d+ \d+ (\d+)/s;
		$session == $leader && $state ne 'Z' && slurp("/proc/$_/status") !~ /^SigIgn:\s*\w*[13579bdf]$/m;
	} do { opendir my $proc, '/proc'; grep /^\d+$/, readdir $proc };
}

for my $signal ('HUP', 'TERM', 'KILL') {
	kill $_, members() for $signal, 'CONT';
	for (1 .. 40) {
		exit unless members();
		select undef, undef, undef, 0.05;
	}
}
