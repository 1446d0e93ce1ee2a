# shellcheck shell=bash
# Functions for a copy of a snapshot, run in its root. Git's index holds each file's inode, owner and
# time of change, so until it is refreshed every `git status` in a copy would read every file.

# Only a courier has written these repositories.
export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=safe.directory GIT_CONFIG_VALUE_0='*'

git_dirs() { find .git -name index -type f -execdir test -d objects \; -printf '%h\0'; }

# keep_indexes saves the indexes of an ancestor's copy, which are right for the files that stay.
keep_indexes() {
	mkdir /tmp/kept
	git_dirs | sed -z 's|$|/index|' | xargs -0 cp --parents --preserve=timestamps -t /tmp/kept
}

# refresh_indexes OWNER reads only the files that no kept index describes.
refresh_indexes() {
	local dir
	git_dirs | while IFS= read -rd '' dir; do
		if [[ -f /tmp/kept/$dir/index ]]; then
			! cmp -s "/tmp/kept/$dir/index" "$dir/index" || continue
			# Dated now, since nothing has edited the files that are as new as it is.
			cp "/tmp/kept/$dir/index" "$dir/index"
			git --git-dir="$dir" read-tree --reset HEAD
		fi
		lfs_git --git-dir="$dir" update-index -q --ignore-submodules --refresh >/dev/null || true
		rm -rf "$dir/lfs/tmp"
	done
	find .git \( ! -uid "${1%:*}" -o ! -gid "${1#*:}" \) -exec chown -h "$1" {} +
}
