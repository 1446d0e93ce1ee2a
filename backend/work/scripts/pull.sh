# shellcheck shell=bash disable=SC2154
# The workspace's side of a pull. It writes only below .git, and moves the refs last.

# take_in COMMIT REF [TAG] stores what send_fetched wrote, and points REF, and TAG if it is new, at COMMIT.
take_in() {
	enter_folder "$root"
	export GIT_OBJECT_DIRECTORY=$common/objects
	local size
	read -r size
	head -c "$size" >"$GIT_DIR/fetched"
	receive_lfs "$common/lfs"
	git -c core.fsync=pack,pack-metadata index-pack --stdin >/dev/null
	move_boundary
	git rev-list --quiet --objects "$1" --not --all
	record previous "$(git rev-parse --quiet --verify "$2" || true)"
	real_git update-ref -m 'fetch: by pinbox pull' --no-deref "$2" "$1"
	[[ ! ${3:-} ]] || git show-ref --quiet --verify "$3" || real_git update-ref "$3" "$1"
	standing "$1"
}

# move_boundary updates the list of commits whose parents are absent. It never shortens a history.
move_boundary() {
	touch "$GIT_DIR/shallow"
	git rev-list --all | perl -e '
		open my $old, "<", "$ENV{GIT_DIR}/shallow" or die;
		open my $fetched, "<", "$ENV{GIT_DIR}/fetched" or die;
		my %known = map { $_ => 1 } <STDIN>;
		my %edge = map { $_ => 1 } <$old>;
		while (<$fetched>) {
			if (!s/^edge //) { delete $edge{$_} } elsif (!$known{$_}) { $edge{$_} = 1 }
		}
		print sort keys %edge' >"$common/shallow.pinbox"
	cp "$common/shallow.pinbox" "$GIT_DIR/shallow"
	mv "$common/shallow.pinbox" "$common/shallow"
	[[ -s $common/shallow ]] || rm "$common/shallow"
}

# standing COMMIT records how many of its commits HEAD lacks, if the workspace has fetched it.
standing() {
	enter_folder "$root"
	[[ $(git for-each-ref --count=1 --points-at="$1" refs/remotes/origin 2>/dev/null) ]] || return 0
	record unmerged "$(git rev-list --count "$1" --not HEAD)"
}
