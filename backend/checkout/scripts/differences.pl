# Lists, NUL-ended, the paths of /source that /workspace lacks, and deletes what it has too many.
# /source is the layers in /changes/* over a snapshot, and /workspace lies over that snapshot or, with
# an argument, over a copy of it. So only the folders in those layers can differ. Their listings are
# compared, because an overlay records renames and replaced folders in attributes that this container
# cannot read.
use strict;
use warnings;
no warnings 'recursion';

my $over_copy = @ARGV;
my @layers = names('/changes');

sub names {
	opendir(my $dir, $_[0]) or return ();
	return grep { $_ ne '.' && $_ ne '..' } readdir $dir;
}

sub is_folder { return lstat($_[0]) && -d _ }

sub remove {
	my ($path) = @_;
	if (is_folder($path)) {
		remove("$path/$_") for names($path);
		rmdir $path or die "$path: $!\n";
	} else {
		unlink $path or die "$path: $!\n";
	}
}

# Inode, mode, size and times are those of the snapshot's file wherever an overlay shows it. A copy
# keeps the mode, and a file's size and time of writing.
sub identity {
	my @status = lstat $_[0];
	return join ',', @status[!$over_copy ? (1, 2, 7, 9, 10) : -d _ ? 2 : (2, 7, 9)];
}

sub list_all {
	my ($path) = @_;
	print "$path\0";
	list_all("$path/$_") for is_folder("/source/$path") ? names("/source/$path") : ();
}

sub compare {
	my ($folder) = @_;
	my %surplus = map { $_ => 1 } names("/workspace/$folder");
	my %changed = map { $_ => 1 } map { names("/changes/$_/$folder") } @layers;
	my (@folders, @copies);
	for my $name (names("/source/$folder")) {
		my $path = "$folder/$name";
		if (!$surplus{$name}) {
			push @copies, $path;
		} elsif (!$changed{$name} && identity("/source/$path") eq identity("/workspace/$path")) {
			delete $surplus{$name};
		} elsif ($changed{$name} && is_folder("/source/$path") && is_folder("/workspace/$path")) {
			delete $surplus{$name};
			push @folders, $path;
		} else {
			push @copies, $path;
		}
	}
	remove("/workspace/$folder/$_") for keys %surplus;
	print "$folder\0";
	list_all($_) for @copies;
	compare($_) for @folders;
}

compare('.');
