# shellcheck shell=bash
# Functions for adding what /snapshot has and /workspace lacks. They run with no token and no network.

# fill takes from stdin "submodule" PARENT FOLDER for each new one, "lfs" "" FOLDER for each repository
# that was there before, and at last "end".
fill() {
	local kind parent folder
	while IFS= read -rd '' kind && [[ $kind != end ]] && IFS= read -rd '' parent && IFS= read -rd '' folder; do
		if [[ $kind == submodule ]]; then add_submodule </dev/null; else add_lfs </dev/null; fi
	done
	[[ $kind == end ]]
}

# git_dir_of FOLDER prints where the snapshot has a repository's git directory.
git_dir_of() { git -c safe.directory='*' -C "/snapshot/$1" rev-parse --absolute-git-dir | sed 's|^/snapshot/||'; }

# add_submodule renames copies into place. A rename fails if the folder has anything in it, so nothing is overwritten.
add_submodule() {
	local git_dir parent_dir name copy
	git_dir=$(git_dir_of "$folder") parent_dir=$(git_dir_of "$parent")
	name=${git_dir#"$parent_dir/modules/"}
	cd /workspace || return
	if [[ ! -f $parent_dir/config || ! -d ./$folder || $(realpath "./$folder") != "/workspace/$folder" ]]; then
		record gone "$folder"
		return
	fi
	if [[ ! -e ./$folder/.git ]]; then
		if [[ $(ls -A "./$folder") ]]; then
			record occupied "$folder"
			return
		fi
		copy=.git/pinbox-fill
		rm -rf $copy
		mkdir -p $copy "${git_dir%/*}"
		cp -R --preserve=mode,timestamps "/snapshot/$folder" $copy/files
		if [[ ! -e $git_dir ]]; then
			cp -R --preserve=mode,timestamps "/snapshot/$git_dir" $copy/git
			mv -T $copy/git "$git_dir"
		elif ! cmp -s "/snapshot/$git_dir/HEAD" "$git_dir/HEAD"; then
			rm -rf $copy
			record occupied "$folder"
			return
		fi
		mv -T $copy/files "./$folder"
		rmdir $copy
	fi
	git config --file "$parent_dir/config" "submodule.$name.active" true
	git config --file "$parent_dir/config" "submodule.$name.url" "$(git config --file "/snapshot/$git_dir/config" remote.origin.url)"
}

add_lfs() {
	local git_dir object deleted
	git_dir=$(git_dir_of "$folder")
	[[ -d /snapshot/$git_dir/lfs/objects && -d /workspace/$git_dir && -e /workspace/$folder/.git ]] || return 0
	cd "/workspace/$git_dir" || return
	find "/snapshot/$git_dir/lfs/objects" -type f -printf 'lfs/objects/%P\n' | while read -r object; do
		[[ ! -e $object ]] || continue
		mkdir -p "${object%/*}"
		cp "/snapshot/$git_dir/$object" lfs/arriving
		mv lfs/arriving "$object"
	done
	cd "/workspace/$folder" || return
	# git-lfs would bring back a pointer that the user deleted.
	mapfile -d '' deleted < <(lfs_git ls-files -z --deleted)
	place_lfs
	((${#deleted[@]} == 0)) || printf '%s\0' "${deleted[@]}" | xargs -0 rm -f -- 2>/dev/null || true
}
