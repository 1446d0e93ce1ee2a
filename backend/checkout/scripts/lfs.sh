# shellcheck shell=bash
# Functions for LFS files, which a checkout leaves as pointers.

lfs_git() {
	git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c filter.lfs.required=true \
		-c 'filter.lfs.clean=git-lfs clean -- %f' -c 'filter.lfs.process=git-lfs filter-process --skip' "$@"
}

# fetch_lfs FOLDER GIT_DIR MAX_BYTES [URL ENDPOINT] downloads from ENDPOINT, with the credential of URL,
# and puts in place whatever is at hand. Unless the download was whole, it records the pointers that are left.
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
	if [[ ! ${4:-} ]] || ((status != 0)); then
		lfs_git -c core.quotePath=false lfs ls-files --long | sed -nE 's/^([0-9a-f]{64}) - /pointer \1 /p' | tr '\n' '\0'
	fi
	rm -rf "$scratch" "$git_dir"/lfs/{logs,tmp,incomplete}
	printf '%s\n' "$config" >"$git_dir/config"
	return "$status"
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
