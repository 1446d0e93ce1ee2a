# shellcheck shell=bash disable=SC2154
# The workspace's side of a push.

# outgoing SANDBOX_ID PIN COMMIT... reports what a push would send and what it would leave.
outgoing() {
	(survey "${@:2}")
	enter_folder "$root"
	local pushed=$gitdir/pinbox/pushed-$1
	report_head "$2"
	[[ ! -f $pushed ]] || head -c 1000 "$pushed" | sed -n "1s/ /\x00/p" | sed 's/^/pushed\x00/' | tr '\n' '\0'
	{ echo "$head" && published "$2"; } | record_commits
	record since-pin "$(git rev-list --count "$head" "^$2")"
	git for-each-ref --merged=HEAD --format='contains %(objectname)' refs/remotes/origin | tr ' \n' '\0'
}

# report_head PIN sets head, and records it with where its history starts and what its commits say.
report_head() {
	local branch body
	head=$(git rev-parse --verify 'HEAD^{commit}')
	branch=$(git branch --show-current)
	record head "$head" "$branch"
	{ echo "$head" && since_pin "$1"; } | git rev-list --boundary --stdin >"$GIT_DIR/walk"
	[[ -s $GIT_DIR/walk ]] || record base "$head"
	sed -n 's/^-/base /p' "$GIT_DIR/walk" | tr ' \n' '\0'
	git log -z --first-parent --no-merges --max-count=50 --format='own%x00%<(250,trunc)%s' HEAD "^$1"
	body=$(git log -1 --first-parent --no-merges --format=%b)
	record body "${body:0:20000}"
}

# commit_and_report PIN HEAD NAME EMAIL MESSAGE
commit_and_report() {
	commit_edits "${@:2}"
	enter_folder "$root"
	report_head "$1"
}

# commit_edits HEAD NAME EMAIL MESSAGE commits what `git add --all` would, with no hook. It records
# "refused" and changes nothing where only git inside the sandbox could do it right.
commit_edits() {
	enter_folder "$root"
	export GIT_OBJECT_DIRECTORY=$common/objects GIT_AUTHOR_NAME=$2 GIT_AUTHOR_EMAIL=$3 GIT_COMMITTER_NAME=$2 GIT_COMMITTER_EMAIL=$3
	git config lfs.storage "$common/lfs"
	[[ $(git rev-parse HEAD) == "$1" ]] || refuse moved ''
	local name path tree commit
	for name in MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD rebase-merge rebase-apply index.lock; do
		[[ ! -e $gitdir/$name ]] || refuse busy "$name"
	done
	[[ ! $(git ls-files --unmerged) ]] || refuse busy 'a conflict'
	list_edits
	while IFS= read -rd '' path; do refuse hooked "$path"; done <"$GIT_DIR/hooked"
	# A filter may be what encrypts a file.
	edited_paths | git check-attr -z --stdin filter | tr '\0\n' '\n?' | paste - - - |
		sed -nE '/\t(unspecified|unset|lfs)$/!s/\tfilter\t.*//p' >"$GIT_DIR/filtered"
	[[ ! -s $GIT_DIR/filtered ]] || refuse filtered "$(head -1 "$GIT_DIR/filtered")"
	if (($(grep -zc '' "$GIT_DIR/edits") < 100)); then
		git config core.fsync committed,index
		git config core.fsyncMethod batch
	else # One pack is quicker to write, and is sent as it is. Git cannot finish it during a batch.
		git config core.fsync pack,pack-metadata,index
		git config core.bigFileThreshold 1
	fi
	# On a full disk, git and git-lfs leave half a file behind, which would keep it full.
	trap 'find "$common"/{lfs/tmp/,objects/pack/tmp_*} -type f -newer "$GIT_DIR/config" -delete 2>/dev/null || true' EXIT
	edited_paths | stage
	trap - EXIT
	tree=$(git write-tree)
	[[ $tree != "$(git rev-parse 'HEAD^{tree}')" ]] || return 0
	commit=$(git stripspace <<<"$4" | git commit-tree -p "$1" "$tree")
	GIT_INDEX_FILE=$gitdir/index git read-tree -i --reset "$tree"
	real_git update-ref -m 'commit: by pinbox push' HEAD "$commit" "$1"
}

refuse() {
	record refused "$1" "$2"
	exit
}

# send_work PIN HEAD [BASE]... writes the LFS objects and the pack of HEAD over the bases.
send_work() {
	enter_folder "$root"
	{ echo "$2" && published "$1"; } | lfs_pointers | send_stored_lfs
	local bases=("${@:3}")
	printf '%s\n' "$2" "${bases[@]/#/^}" | git -c pack.useSparse=false pack-objects --compression=1 --quiet --revs --thin --window=0 --stdout
}

# mark_pushed SANDBOX_ID HEAD LOCAL_BRANCH BRANCH notes what the host now has.
mark_pushed() {
	enter_folder "$root"
	real_git update-ref -m 'update by push' --no-deref "refs/remotes/origin/$4" "$2"
	mkdir -p "$gitdir/pinbox"
	echo "$3 $4" >"$gitdir/pinbox/pushed-$1"
}
