# shellcheck shell=bash disable=SC2030,SC2031,SC2034,SC2154 # The files are joined, and shared.sh sets lastpipe.
# Finds all that exists only in the workspace. Each finding is the record
# "unsaved" KIND FOLDER NAME COUNT, and the first 20 of a kind of file are named, with every moved submodule.
declare -A surveyed

# survey COMMIT... looks at every repository. The commits are known to be safe elsewhere.
survey() {
	safe=("$@")
	survey_folder "$root"
	# A submodule that was removed keeps its commits here.
	[[ -d $root/.git/modules ]] || return 0
	local heads head
	find "$root/.git/modules" -name HEAD -type f -print0 | mapfile -d '' heads
	for head in "${heads[@]}"; do
		[[ -d ${head%/HEAD}/objects && ! ${surveyed[${head%/HEAD}]:-} ]] || continue
		enter "${head%/HEAD}"
		prefix=${gitdir#"$root/.git/modules/"}/
		survey_commits
	done
}

survey_folder() {
	enter_folder "$1"
	[[ ! ${surveyed[$gitdir]:-} ]] || return 0
	surveyed[$gitdir]=1
	survey_commits
	list_edits
	perl -0ne '
		BEGIN { $prefix = shift }
		my ($state, $path) = /^(..) (.*)\0/s;
		my $kind = $state eq "??" ? "untracked" : $state =~ /^( D|D )/ ? "deleted" : "edited";
		print "unsaved\0$kind\0$prefix\0$path\0", "1\0" if $kind eq "edited" && -d $path || ++$count{$kind} <= 20;
		END { $count{$_} > 20 and print "unsaved\0more $_\0$prefix\0\0", $count{$_} - 20, "\0" for sort keys %count }' \
		"$prefix" "$GIT_DIR/edits"

	local inner=("${submodules[@]/#/$1/}") link folder
	if [[ $gitdir == "$common" ]]; then
		for link in "$common"/worktrees/*/gitdir; do
			folder=$(cd "${link%/*}" && realpath -m "$(head -c 4096 gitdir)/..")
			if [[ $folder == "$root"/* && -e $folder/.git ]]; then
				inner+=("$folder")
				continue
			fi
			[[ $folder == "$root"/* ]] || record unsaved outside "$folder" "" 1
			enter "${link%/*}"
			prefix=${folder#"$root"/}/
			survey_commits
		done
	fi
	for folder in "${inner[@]}"; do survey_folder "$folder"; done
}

survey_commits() {
	published "${safe[@]}" >"$GIT_DIR/counted"
	# HEAD comes first, so that no other ref is credited with its commits.
	local current
	if current=$(git symbolic-ref --quiet HEAD); then
		git for-each-ref --format='%(objectname) %(refname)' "$current" >"$GIT_DIR/tips"
	else
		current=HEAD
		git rev-parse --verify 'HEAD^{commit}' | sed 's/$/ HEAD/' >"$GIT_DIR/tips"
	fi
	if [[ $gitdir == "$common" ]]; then
		git for-each-ref --format='%(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end) %(refname)' |
			sed -E '/^\S+ refs\/(stash$|remotes\/origin\/)/d' >>"$GIT_DIR/tips"
		survey_stashes
	else
		git for-each-ref --format='^%(objectname)' refs/heads >>"$GIT_DIR/counted"
	fi
	left_behind | sed 's/$/ left/' >>"$GIT_DIR/tips"

	# One walk picks the tips that have anything, so that thousands of tags cost nothing.
	cut -d' ' -f1 "$GIT_DIR/tips" | cat - "$GIT_DIR/counted" | git rev-list --stdin >"$GIT_DIR/unpushed"
	[[ -s $GIT_DIR/unpushed ]] || return 0
	local id ref count
	grep -Ff "$GIT_DIR/unpushed" "$GIT_DIR/tips" | while read -r id ref; do
		count=$(git rev-list --count --stdin "$id" <"$GIT_DIR/counted")
		echo "^$id" >>"$GIT_DIR/counted"
		if ((count == 0)); then
			continue
		elif [[ $ref == left ]]; then
			record unsaved left "$prefix" "${id:0:7}" "$count"
		elif [[ $ref == "$current" ]]; then
			record unsaved head "$prefix" "$ref" "$count"
		else
			record unsaved commits "$prefix" "$ref" "$count"
		fi
	done
}

survey_stashes() {
	local title
	if [[ -s $common/logs/refs/stash ]]; then
		cut -f2- "$common/logs/refs/stash" | tac | while read -r title; do
			record unsaved stash "$prefix" "${title:0:200}" 1
		done
	elif git show-ref --quiet --verify refs/stash; then
		record unsaved stash "$prefix" refs/stash 1
	fi
}

# left_behind prints the commits at which a detached HEAD stood when it was moved away, newest first.
# Amending, rebasing and resetting drop commits on purpose, so those do not count.
left_behind() {
	local file
	for file in "$gitdir"/{logs/HEAD,rebase-merge/orig-head,rebase-apply/orig-head}; do
		[[ ! -e $file ]] || sed -nE 's/^([0-9a-f]{40,64})($|.*\tcheckout: moving from \1 to .*)/\1/p' "$file"
	done | tac | existing
}
