#!/bin/bash
# Applies a hook's changes to the workspace, and hides them from git there.
# Stdin has three parts, whose lengths are the arguments: paths to remove, the manifest, an archive.
set -euo pipefail

# hide runs in a repository that nothing but the hook has touched, so all that git sees is the hook's.
hide() {
	local exclude entry
	git update-index -q --ignore-submodules --refresh
	git diff-files -z --name-only --ignore-submodules=dirty | git update-index -z --skip-worktree --stdin

	exclude=$(git rev-parse --git-path info/exclude)
	mkdir -p "${exclude%/*}"
	git ls-files -z --others --exclude-standard |
		LC_ALL=C sed -z -e 's/[][\\*? ]/\\&/g' -e 's/[\n\r]/?/g' -e 's|^|/|' -e '1s/^/\n# Pinbox: made by the hook\n/' |
		tr '\0' '\n' >>"$exclude"

	# A "!" rule in a .gitignore beats info/exclude. An intent to add is in no commit.
	git ls-files -z --others --exclude-standard | xargs -0r bash -c \
		'git --literal-pathspecs add --intent-to-add -- "$@" && git update-index --skip-worktree -- "$@"' hide

	git ls-files -z --stage | LC_ALL=C sed -z -n 's/^160000 [^\t]*\t//p' | while IFS= read -r -d '' entry; do
		if [[ ! -L $entry && -e $entry/.git ]]; then
			(cd "./$entry" && hide </dev/null)
		fi
	done
}

head -c "$1" | xargs -0r rm -rf --
mkdir -p .git/pinbox
head -c "$2" >.git/pinbox/hook-changes
head -c "$3" | tar --extract --preserve-permissions --no-same-owner --touch --file -
hide </dev/null
