# Answers questions about /workspace. A question is an operation, a path and a list of prefixes, each
# ended by NUL. An answer is a line with its length, -1 if there is no such file or -2 if the path
# leads out of the workspace, and then that many bytes.
use strict;
$| = 1;
$/ = "\0";
chdir '/workspace' or die;

sub reply { print length($_[0]), "\n", $_[0] }

sub open_inside {
	my ($path, $as_dir) = @_;
	print("-1\n"), return unless ($as_dir ? -d "./$path" : -f "./$path") && open my $handle, '<', "./$path";
	print("-2\n"), return unless readlink('/proc/self/fd/' . fileno $handle) =~ m{^/workspace(/|\z)};
	return $handle;
}

sub names { opendir my $dir, $_[0] or return; sort grep !/^(\.|\.\.|\.git)\z/, readdir $dir }

sub walk {
	my ($root, $below, @prefixes) = @_;
	my $list = '';
	for my $path (map "$below$_", names "$root/$below") {
		next unless grep { index("$path/", $_) == 0 || index($_, "$path/") == 0 } @prefixes;
		my $mode = (lstat "$root/$path")[2];
		my $kind = -l _ ? 'l' : -d _ ? 'd' : -f _ ? 'f' : next;
		$list .= join "\0", $kind . ($mode & 0100 ? 'x' : ''), $path, readlink("$root/$path") // '', '';
		$list .= walk($root, "$path/", @prefixes) if $kind eq 'd';
	}
	return $list;
}

while (defined(my $operation = <STDIN>)) {
	chomp($operation, my $path = <STDIN>, my $prefixes = <STDIN>);
	if ($operation eq 'configs') {
		reply join '', map "$_\0", grep -f, '.devcontainer/devcontainer.json', '.devcontainer.json',
			map ".devcontainer/$_/devcontainer.json", names '.devcontainer';
	} elsif ($operation eq 'walk') {
		open_inside($path, 1) and reply walk("./$path", '', map substr($_, 1), split /\n/, $prefixes);
	} elsif (my $file = open_inside($path)) {
		print my $left = (stat $file)[7], "\n";
		while ($left > 0) {
			sysread $file, my $chunk, $left < 65536 ? $left : 65536 or die "$path changed while it was read\n";
			$left -= length $chunk;
			print $chunk;
		}
	}
}
