# shellcheck shell=bash
# A courier's functions for bringing the repositories under /snapshot, which is empty or another
# commit's snapshot, to their commits. They report in NUL-ended records of the form "KIND TEXT".
shopt -s inherit_errexit lastpipe

# Unpacking into loose objects is slow, and each would be a file in the layer.
fetch=(git -c fetch.unpackLimit=1 fetch -q --no-tags --no-recurse-submodules --no-write-fetch-head --no-auto-gc)

record() { printf '%s\0' "$*"; }

# fetch_repository WAY FOLDER GIT_DIR URL COMMIT REF DEPTH MAX_BYTES [KEY] fetches and checks out one
# repository. WAY is direct, redirected (with no credential), tunnel (only fetch, from an upload-pack
# on stdin and stdout) or present (only check out). KEY makes it seal a tree that needs nothing more.
fetch_repository() {
	local way=$1 folder=$2 git_dir=/snapshot/$3 url=$4 commit=$5 ref=$6 depth=$7 max_bytes=$8 key=${9:-} previous=
	((max_bytes == 0)) || ulimit -f $((max_bytes / 1024 + 1))
	enter
	((depth < 0)) || fetch+=("--depth=$((depth > 0 ? depth : 1))")
	case $way in
	tunnel)
		download_through_tunnel
		return
		;;
	direct)
		# A credential that is sent unasked saves a round trip.
		[[ ! -s $PINBOX_AUTH ]] || fetch=(git -c http.proactiveAuth=basic "${fetch[@]:1}")
		download
		;;
	redirected)
		fetch=(git -c http.followRedirects=initial "${fetch[@]:1}")
		download
		;;
	esac
	check_out

	local more=
	if git grep -qF --cached filter=lfs -- ':(glob)**/.gitattributes'; then
		record lfs
		more=true
	fi
	[[ ! -e .gitmodules ]] || more=true
	if [[ $more ]]; then
		describe "$commit"
	elif [[ $key ]]; then
		seal "$key" '{}'
	fi
}

# enter makes FOLDER a repository, and sets previous to the commit that it was at.
enter() {
	cd /snapshot || return
	[[ ! -d /parent || -d .git ]] || cp -a /parent/. .
	if [[ $folder ]]; then
		cd "./$folder" || return
		[[ $(pwd -P) == "/snapshot/$folder" ]]
	fi
	if [[ -f $git_dir/HEAD ]]; then
		previous=$(<"$git_dir/HEAD")
		[[ $previous != ref:* ]] || previous=
	else
		mkdir -p "$git_dir"/{hooks,info}
		git --git-dir="$git_dir" --work-tree=. init -q --template= --object-format="$(format_of "$commit")"
		printf '[remote "origin"]\n\tfetch = +refs/heads/*:refs/remotes/origin/*\n' >>"$git_dir/config"
		if [[ $folder ]]; then
			echo "gitdir: $(realpath --relative-to=. "$git_dir")" >.git
			git config core.worktree "$(realpath --relative-to="$git_dir" .)"
		fi
	fi
	git config remote.origin.url "$url"
}

format_of() { if ((${#1} == 64)); then echo sha256; else echo sha1; fi; }

# download asks by id: the ref may have moved since it was resolved. A tag's own object is only a bonus.
download() {
	local said
	[[ $ref != refs/tags/* ]] || ! "${fetch[@]}" origin "$commit" "+$ref:refs/pinbox/tag" 2>/dev/null || return 0
	said=$("${fetch[@]}" origin "$commit" 2>&1) && return
	printf '%s\n' "$said" >&2
	# An old host serves only what its refs lead to.
	[[ $said == *'unadvertised object'* || $said == *'does not support shallow'* ]]
	((depth < 0)) || unset 'fetch[-1]'
	[[ ! -s $git_dir/shallow ]] || fetch+=(--unshallow)
	"${fetch[@]}" origin '+refs/heads/*:refs/pinbox/heads/*' '+refs/tags/*:refs/pinbox/tags/*'
	git cat-file -e "$commit"
}

download_through_tunnel() {
	local wanted=("$commit")
	[[ $ref != refs/tags/* ]] || wanted+=("+$ref:refs/pinbox/tag")
	# The relay ends when git is done, because the end of stdin may never arrive.
	git -c protocol.file.allow=always "${fetch[@]:1}" --update-shallow \
		--upload-pack='cat <&3 & cat >&4; kill $! 2>/dev/null; :' /snapshot "${wanted[@]}" 3<&0 4>&1 >&2
}

check_out() {
	# A small pack can hold a huge tree.
	if ((max_bytes > 0)); then
		git ls-tree -rl "$commit" | awk '{ print $4 + 4096 }' | within_limit
	fi
	local as_it_was=
	if [[ $previous ]]; then
		leave_previous
	fi
	if [[ $as_it_was ]]; then
		# Unlike a checkout, this does not look at the files that stay the same.
		git -c checkout.workers=0 read-tree --reset -u "$previous" "$commit"
		git update-ref --no-deref HEAD "$commit"
	else
		# In a copy of the parent, only sizes and times still match the index.
		git -c checkout.workers=0 -c core.checkStat=minimal -c core.trustctime=false checkout -q --force --detach "$commit"
	fi
	[[ $(<"$git_dir/HEAD") == "$commit" ]]

	local target=$commit
	if [[ -e $git_dir/refs/pinbox/tag && $(git rev-parse 'refs/pinbox/tag^{}') == "$commit" ]]; then
		target=$(git rev-parse refs/pinbox/tag)
	fi
	rm -rf "$git_dir"/refs/{remotes,tags/*,pinbox}
	git update-ref "$ref" "$target"
}

# within_limit adds up the sizes on stdin, and fails if they are more than max_bytes.
within_limit() {
	local total
	total=$(awk '{ total += $1 } END { printf "%.0f", total }')
	record bytes "$total"
	((total <= max_bytes))
}

# leave_previous removes what a checkout would leave behind of the previous commit. It sets
# as_it_was if the tree is just what git checked out for that commit.
leave_previous() {
	if [[ -f $git_dir/pinbox-ready ]]; then
		record before "$(<"$git_dir/pinbox-ready")"
		rm "$git_dir/pinbox-ready"
	fi
	# Nothing has edited a snapshot, so files as new as its index need not be hashed again.
	touch "$git_dir/index"
	# A checkout rewrites only the files that changed, and attributes can change the bytes of the others.
	if ! GIT_INDEX_FILE=/nonexistent git diff-tree -r --quiet "$previous" "$commit" -- ':(glob)**/.gitattributes'; then
		remove_submodules
		git read-tree --empty
		git clean -qffdx
	elif [[ ! -d $git_dir/modules ]]; then
		[[ -d $git_dir/lfs ]] || as_it_was=true
	elif [[ $(submodule_layout "$previous") != "$(submodule_layout "$commit")" ]]; then
		remove_submodules
	else
		forget_submodule_settings
		record kept
	fi
}

gitlinks() { git ls-tree -r -z "$1" | sed -zn 's/^160000 commit //p'; }

submodule_layout() { { git ls-tree "$1" .gitmodules && gitlinks "$1" | cut -z -f2-; } | sha256sum; }

remove_submodules() {
	[[ -d $git_dir/modules ]] || return 0
	gitlinks "$previous" | cut -z -f2- | xargs -0 rm -rf -- "$git_dir/modules"
	forget_submodule_settings
}

forget_submodule_settings() { sed -i '/^\[submodule /,$d' "$git_dir/config"; }

# describe COMMIT records its submodules and its LFS server.
describe() {
	if git cat-file -e "$1:.gitmodules" 2>/dev/null; then
		gitlinks "$1" | sed -z 's/^/gitlink /'
		settings "$1:.gitmodules" || record unreadable
	fi
	settings "$1:.lfsconfig" || true
}

settings() {
	git config --null --no-includes --blob "$1" --list 2>/dev/null |
		sed -zEn 's/^(submodule\.[^\n]*\.(path|url|update)|lfs\.url|remote\.origin\.lfsurl)\n/setting &/p'
}

# describe_other GIT_DIR URL REVISION describes another commit of a repository, and adds nothing to the snapshot.
describe_other() {
	local own
	own=$(<"/snapshot/$1/HEAD")
	GIT_DIR=$(mktemp -d)
	export GIT_DIR
	git init -q --bare --template= --object-format="$(format_of "$own")"
	echo "/snapshot/$1/objects" >"$GIT_DIR/objects/info/alternates"
	[[ ! -f /snapshot/$1/shallow ]] || cp "/snapshot/$1/shallow" "$GIT_DIR"
	git update-ref refs/own "$own"
	"${fetch[@]}" --depth=1 "$2" "$3:refs/other"
	describe refs/other
}

# finish KEY takes from stdin "drop" GIT_DIR FOLDER for each submodule that failed, "set" GIT_DIR TEXT
# for each that is there, and at last "seal" and the contents.
finish() {
	local kind git_dir text
	cd /snapshot || return
	while IFS= read -rd '' kind && IFS= read -rd '' git_dir && IFS= read -rd '' text; do
		case $kind in
		drop)
			rm -rf "./$git_dir"
			[[ $(realpath -m "./$text") != "/snapshot/$text" ]] || find "./$text" -mindepth 1 -delete
			;;
		set) printf %s "$text" >>"$git_dir/config" ;;
		seal) seal "$1" "$text" && return ;;
		esac
	done
	return 1
}

# config_digest hashes the files in config_paths, which the caller sets. It prints nothing if one is a
# link, which could lead elsewhere, or is large.
config_digest() {
	local path present=()
	for path in "${config_paths[@]:?}"; do
		[[ ! -e $path && ! -L $path ]] || present+=("$path")
	done
	[[ $(find "${present[@]}" \( -type l -o -size +1M \) -print -quit) ]] ||
		tar -c --sort=name --mtime=@0 --numeric-owner "${present[@]}" | sha256sum | cut -c-64
}

# seal KEY CONTENTS writes and records the marker.
seal() {
	local devcontainer=false digest='' own=/snapshot kilobytes marker
	[[ ! -e .devcontainer && ! -e .devcontainer.json ]] || devcontainer=true digest=$(config_digest)
	[[ ! -d /layer/.git ]] || own=/layer
	# After a power cut, a marker must not stand over files that never reached the disk.
	sync -f $own &
	du -sk $own | read -r kilobytes _ && wait $! || return
	printf -v marker '{"key":"%s","head":"%s","bytes":%d,"has_devcontainer":%s,"config_digest":"%s","contents":%s}' \
		"$1" "$(<.git/HEAD)" $((kilobytes * 1024)) $devcontainer "$digest" "$2"
	echo "$marker" >.git/pinbox-ready && record ready "$marker"
}
