# Lists, NUL-ended, the paths of /source that /workspace lacks, and deletes what it has too many.
# Both lie over one snapshot, and /changes is the upper directory of /source, so only the folders in
# it can differ. Their listings are compared, because an overlay records renames and replaced
# folders in attributes that this container cannot read.
use strict;
use warnings;
no warnings 'recursion';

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

# Inode, mode, size and times are those of the snapshot's file wherever an overlay shows it.
sub identity { return join ',', (lstat $_[0])[1, 2, 7, 9, 10] }

sub list_all {
	my ($path) = @_;
	print "$path\0";
	list_all("$path/$_") for is_folder("/source/$path") ? names("/source/$path") : ();
}

sub compare {
	my ($folder) = @_;
	my %surplus = map { $_ => 1 } names("/workspace/$folder");
	my %changed = map { $_ => 1 } names("/changes/$folder");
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
