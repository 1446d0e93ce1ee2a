# shellcheck shell=bash disable=SC2154
# Writes the sandbox's work as a bundle or a patch.

# export_work FORMAT NAME EMAIL PIN COMMIT... reports the survey and then either "empty", or
# "content" followed by the LFS objects and the file itself.
export_work() {
	(survey "${@:4}")
	export GIT_AUTHOR_NAME=$2 GIT_AUTHOR_EMAIL=$3 GIT_COMMITTER_NAME=$2 GIT_COMMITTER_EMAIL=$3
	"export_$1" "$4"
}

export_patch() {
	local trees
	trees=$(trees_of "$root" "$1" cat)
	if [[ ${trees% *} == "${trees#* }" ]]; then
		record empty
		return
	fi
	enter_folder "$root"
	record content
	printf '%s\n' "${trees#* }" "^${trees% *}" | lfs_pointers | send_stored_lfs
	git diff-tree -r -M --patch --binary "${trees% *}" "${trees#* }"
}

export_bundle() {
	enter_folder "$root"
	list_edits
	edited_paths | stage
	local tree tip id count=0
	tree=$(git write-tree)
	tip=$(git rev-parse --verify HEAD)
	[[ $tree == "$(git rev-parse 'HEAD^{tree}')" ]] || tip=$(git commit-tree -p HEAD -m 'Uncommitted work' "$tree")
	git update-ref refs/heads/pinbox-export "$tip"
	git symbolic-ref HEAD refs/heads/pinbox-export
	if [[ -s $common/logs/refs/stash ]]; then
		cut -d' ' -f2 "$common/logs/refs/stash" | tac | while read -r id; do
			git update-ref "refs/heads/pinbox-stash-$((count++))" "$id"
		done
	fi
	left_behind | while read -r id; do
		[[ $(git rev-list -1 "$id" --not --branches "$1") ]] || continue
		git update-ref "refs/heads/pinbox-left-${id:0:7}" "$id"
	done
	{
		echo HEAD
		git for-each-ref --format='%(refname)' | sed '\,^refs/remotes/origin/\|^refs/stash$,d'
		since_pin "$1"
	} >"$GIT_DIR/revisions"
	if [[ ! $(git rev-list -1 --stdin <"$GIT_DIR/revisions") ]]; then
		record empty
		return
	fi
	record content
	lfs_pointers <"$GIT_DIR/revisions" | send_stored_lfs
	git bundle create --quiet - --stdin <"$GIT_DIR/revisions"
}
