# shellcheck shell=bash
# Functions for LFS files, which a checkout leaves as pointers.

lfs_git() {
	git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c filter.lfs.required=true \
		-c 'filter.lfs.clean=git-lfs clean -- %f' -c 'filter.lfs.process=git-lfs filter-process --skip' "$@"
}

# fetch_lfs FOLDER GIT_DIR MAX_BYTES [URL ENDPOINT] downloads from ENDPOINT, with the credential of URL,
# and puts in place whatever is at hand. It records the pointers that are left, whatever git-lfs claims.
fetch_lfs() {
	local git_dir=/snapshot/$2 max_bytes=$3 status=0 scratch config
	cd "/snapshot/$1" || return
	if ((max_bytes > 0)); then
		lfs_git lfs ls-files --debug | sed -n 's/^ *size: //p' | within_limit
	fi
	# git-lfs logs what a host said, which must not reach a disk, and writes to the config.
	scratch=$(mktemp -d -p /run/pinbox)
	config=$(<"$git_dir/config")
	mkdir -p "$git_dir/lfs"
	ln -sfn "$scratch" "$git_dir/lfs/logs"
	if [[ ${4:-} ]]; then
		# It would offer a refused credential for ever, so this helper stops it at the first refusal.
		lfs_git -c "credential.helper=!f() { [ \$1 != erase ] || : >$scratch/refused; [ ! -e $scratch/refused ] || echo quit=1; }; f" \
			-c "remote.server.url=$4" -c "lfs.url=$5" -c lfs.skipdownloaderrors=false -c lfs.transfer.maxretries=2 \
			-c lfs.fetchrecentalways=false lfs fetch server HEAD >&2 || status=$?
	fi
	place_lfs
	record_pointers "$scratch/wanted"
	rm -rf "$scratch" "$git_dir"/lfs/{logs,tmp,incomplete}
	printf '%s\n' "$config" >"$git_dir/config"
	return "$status"
}

# record_pointers SCRATCH_FILE records each LFS file that is still a pointer, unless .lfsconfig asks for that.
record_pointers() {
	local include exclude
	include=$(git config --no-includes --blob HEAD:.lfsconfig lfs.fetchinclude 2>/dev/null) || true
	exclude=$(git config --no-includes --blob HEAD:.lfsconfig lfs.fetchexclude 2>/dev/null) || true
	[[ ! $include$exclude ]] || lfs_git -c core.quotePath=false lfs ls-files --name-only --include="$include" --exclude="$exclude" >"$1"
	lfs_git ls-files -z ':(attr:filter=lfs)' | perl -0nle '
		BEGIN { $filtered = open my $list, "<", shift; local $/ = "\n"; chomp(@wanted = $filtered ? <$list> : ()); @wanted{@wanted} = () }
		next if $filtered && !exists $wanted{$_} || -l || !-f _ || -s _ >= 1024;
		open my $file, "<", $_ or die;
		read $file, my $content, 1024;
		print "pointer $1 $_" if $content =~ m{\Aversion https://\S+\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize [1-9]}' "$1"
}

# place_lfs replaces each file that is still its pointer, if its object is at hand.
place_lfs() {
	local started=$EPOCHSECONDS
	lfs_git lfs checkout >&2
	# Git reads a file again while it is as new as the index, and a git with no LFS would call it changed.
	lfs_git ls-files -z ':(attr:filter=lfs)' |
		perl -0nle 'BEGIN { $started = shift } utime $started - 2, $started - 2, $_ if !-l && -f _ && (stat _)[9] >= $started - 1' "$started"
	lfs_git update-index -q --ignore-submodules --refresh >/dev/null || true
}

# receive_lfs GIT_DIR stores the objects on stdin, each "ID SIZE" and its content, up to "end".
receive_lfs() {
	local id size file
	while read -r id size && [[ $id != end ]]; do
		file=/snapshot/$1/lfs/objects/${id:0:2}/${id:2:2}/$id
		mkdir -p "${file%/*}"
		[[ $(head -c "$size" | tee "$file" | sha256sum) == "$id  -" ]] || rm "$file"
	done
	[[ $id == end ]]
}
