# shellcheck shell=bash disable=SC2154
# The courier's side: a clean bare repository that borrows the objects of the sandbox's snapshot,
# mounted below /layers. Every function starts with the arguments URL and PIN.
export GIT_DIR=/tmp/work.git
# How far back to look for the commit at which two histories meet.
deepest_search=8192

open_repository() {
	[[ ! -e $GIT_DIR/config ]] || return 0
	mkdir -p "$GIT_DIR"/{refs,info,objects/info}
	echo 'ref: refs/heads/none' >"$GIT_DIR/HEAD"
	echo '* !diff' >"$GIT_DIR/info/attributes"
	printf '%s\n' /layers/*/.git/objects >"$GIT_DIR/objects/info/alternates"
	cat >"$GIT_DIR/config" <<-CONFIG
		[core]
			bare = true
			fsync = none
			hooksPath = /dev/null
			commitGraph = false
			alternateRefsCommand = true
		[maintenance]
			auto = false
		[fetch]
			unpackLimit = 1
		[push]
			negotiate = true
		[lfs]
			locksverify = false
		[lfs "transfer"]
			maxretries = 1
	CONFIG
	((${#2} == 40)) || echo "$sha256_config" >>"$GIT_DIR/config"
	git config remote.origin.url "$1"
	if git cat-file -e "$2" 2>/dev/null; then
		echo "$2" >"$GIT_DIR/shallow"
		git update-ref "refs/have/$2" "$2"
	fi
}

# fetch DEPTH COMMIT...
fetch() {
	local id specs=()
	for id in "${@:2}"; do specs+=("$id:refs/have/$id"); done
	git fetch --quiet --no-tags --no-write-fetch-head --depth="$1" origin "${specs[@]}"
}

# meet A B succeeds when no missing history could change what the two have in common.
meet() {
	[[ -s $GIT_DIR/shallow ]] || return 0
	git rev-list "$1...$2" >"$GIT_DIR/apart" || exit
	! grep -qFf "$GIT_DIR/shallow" "$GIT_DIR/apart"
}

# connect DEPTH A B COMMIT... fetches ever more history of the commits until A and B meet.
connect() {
	local depth=$1
	until meet "$2" "$3" || ((depth >= deepest_search)); do
		depth=$((depth < 16 ? 16 : depth * 8))
		fetch "$depth" "${@:4}"
	done
}

# lfs runs git-lfs, which would offer a refused credential for ever, and log what a host said to a disk.
lfs() {
	local memory
	memory=$(mktemp -d -p /run/pinbox)
	mkdir -p "$GIT_DIR/lfs"
	ln -sfn "$memory" "$GIT_DIR/lfs/logs"
	git -c "credential.helper=!f() { [ \$1 != erase ] || : >$memory/refused; [ ! -e $memory/refused ] || echo quit=1; }; f" lfs "$@" >&2
}

has() { git show-ref --quiet --verify "refs/have/$1"; }

# fetch_bases URL PIN BASE...
fetch_bases() {
	open_repository "$1" "$2"
	local id wanted=()
	for id in "${@:3}"; do has "$id" || wanted+=("$id"); done
	((${#wanted[@]} == 0)) || fetch 1 "${wanted[@]}"
}

# receive_work URL PIN HEAD checks and stores what send_work wrote, and records the LFS servers that
# HEAD names. It runs with no token.
receive_work() {
	open_repository "$1" "$2"
	receive_lfs "$GIT_DIR/lfs"
	git index-pack --stdin --fix-thin --strict --max-input-size=$((2 << 30)) >/dev/null
	git rev-list --quiet --objects "$3" --not --all
	git update-ref refs/heads/work "$3"
	local key named
	for key in lfs.url lfs.pushurl remote.origin.lfsurl; do
		if named=$(git config --no-includes --blob "$3:.lfsconfig" $key 2>/dev/null); then record lfs-server "${named:0:2000}"; fi
	done
}

# push URL PIN BRANCH EXPECTED FORCE BASE... replaces EXPECTED, which may be empty, and only that.
# It prints git's verdict for the caller to classify.
push() {
	if [[ $4 && $5 != true ]] && ! git merge-base --is-ancestor "$4" work 2>/dev/null; then
		fetch 16 "$4" "${@:6}"
		connect 16 "$4" work "$4" "${@:6}"
		if ! git merge-base --is-ancestor "$4" work; then
			echo '[rejected] (non-fast-forward)'
			return 1
		fi
	fi
	local objects=("$GIT_DIR"/lfs/objects/*/*/*) at said
	objects=("${objects[@]##*/}")
	for ((at = 0; at < ${#objects[@]}; at += 5000)); do lfs push --object-id origin "${objects[@]:at:5000}"; done
	said=$(git push --quiet --porcelain --force-with-lease="refs/heads/$3:$4" origin "refs/heads/work:refs/heads/$3" 2>&1) && return
	echo "$said"
	echo "$said" >&2
	return 1
}

# fetch_ref URL PIN COMMIT DEPTH LFS fetches COMMIT down to where it meets the pin, or DEPTH commits
# of both if that is more, and the LFS objects that a merge of it would need.
fetch_ref() {
	open_repository "$1" "$2"
	if (($4 > 0)) || ! has "$2"; then
		fetch "$(($4 > 0 ? $4 : 1))" "$2" "$3"
	elif [[ $2 != "$3" ]]; then
		fetch 16 "$3"
	fi
	connect "$4" "$2" "$3" "$2" "$3"
	: >"$GIT_DIR/pointers"
	[[ $5 == false ]] || printf '%s\n' "$3^{tree}" "^$2^{tree}" | lfs_pointers >"$GIT_DIR/pointers"
	[[ -s $GIT_DIR/pointers ]] || return 0
	# git-lfs fetches by commit, so it gets one that holds only the new pointers.
	local tree commit
	tree=$(sed 's/^/100644 blob /; s/ \([0-9a-f]*\)$/\t\1/' "$GIT_DIR/pointers" | git mktree)
	commit=$(git -c user.name=Pinbox -c user.email=pinbox@invalid commit-tree -m pointers "$tree")
	lfs fetch origin "$commit" || true
}

# send_fetched URL PIN COMMIT writes the list of commits, the LFS objects and a pack of all that the
# pin's own files do not hold. The snapshot's layers may hold more than the workspace still does.
send_fetched() {
	touch "$GIT_DIR/shallow"
	git rev-list "$2" "$3" | perl -pe '
		BEGIN { open my $shallow, "<", "$ENV{GIT_DIR}/shallow" or die; %edge = map { $_ => 1 } <$shallow> }
		$_ = "edge $_" if $edge{$_}' >"$GIT_DIR/commits"
	stat -c %s "$GIT_DIR/commits"
	cat "$GIT_DIR/commits"
	send_lfs "$GIT_DIR/lfs" <"$GIT_DIR/pointers"
	printf '%s\n' "$2" "$3" "^$2^{tree}" | git pack-objects --quiet --revs --delta-base-offset --window=0 --stdout
}

# pull_request_changes URL PIN MERGE_BASE COUNTS [PATH]... reports the pin's commits and changes since then.
pull_request_changes() {
	open_repository "$1" "$2"
	fetch 16 "$2" "$3"
	connect 16 "$2" "$3" "$2" "$3"
	printf '%s\n' "$2" "^$3" | record_commits
	record_diff "$3" "$2" "${@:4}"
}
