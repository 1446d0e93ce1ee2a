#!/bin/bash
# Brings /snapshot, which is empty or another commit's snapshot, to one commit, and prints its marker.
url=$1 commit=$2 ref=$3 depth=$4 key=$5 max_bytes=$6
((max_bytes == 0)) || ulimit -f $((max_bytes / 1024))
cd /snapshot
[[ ! -d /parent ]] || cp -a /parent/. .

previous=
if [[ -d .git ]]; then
	previous=$(<.git/HEAD)
	rm -f .git/pinbox-ready
	# Nothing has edited a snapshot, so files as new as its index need not be hashed again.
	touch .git/index
else
	git init -q --template= --object-format="$([[ ${#commit} == 64 ]] && echo sha256 || echo sha1)"
	# The index must stay valid through an overlay, a copy and a change of owner.
	printf '[core]\n\tcheckStat = minimal\n\ttrustctime = false\n' >>.git/config
fi
git config remote.origin.url "$url"
git config remote.origin.fetch '+refs/heads/*:refs/remotes/origin/*'

# Unpacking into loose objects is slow, and each would be a file in the layer.
fetch=(git -c fetch.unpackLimit=1 fetch -q --no-tags --no-recurse-submodules --no-write-fetch-head --no-auto-gc)
((depth < 0)) || fetch+=("--depth=$((depth > 0 ? depth : 1))")
# Always by id: the ref may have moved since it was resolved. A tag's own object is only a bonus.
target=$commit
if [[ $ref == refs/tags/* ]] && "${fetch[@]}" origin "$commit" "+$ref:refs/pinbox/tag" 2>/dev/null; then
	[[ $(git rev-parse "refs/pinbox/tag^{}") != "$commit" ]] || target=$(git rev-parse refs/pinbox/tag)
else
	"${fetch[@]}" origin "$commit"
fi

# A small pack can hold a huge tree.
if ((max_bytes > 0)); then
	git ls-tree -rl "$commit" | awk -v limit="$max_bytes" '{ total += $4 + 4096 } total > limit { exit 1 }'
fi

# A checkout rewrites only the files that changed, and attributes can change the bytes of the others.
if [[ -n $previous ]] && ! git diff-tree -r --quiet "$previous" "$commit" -- ':(glob)**/.gitattributes'; then
	git read-tree --empty
	git clean -qffdx
fi
git -c checkout.workers=0 checkout -q --force --detach "$commit"

rm -rf .git/refs/{remotes,tags,pinbox}
mkdir -p .git/{refs/tags,hooks,info}
git update-ref "$ref" "$target"

devcontainer=false
[[ ! -e .devcontainer && ! -e .devcontainer.json ]] || devcontainer=true
own=/snapshot
[[ ! -d /layer/.git ]] || own=/layer
read -r kilobytes _ < <(du -sk $own)
printf '{"key":"%s","head":"%s","bytes":%d,"contents":{"has_devcontainer":%s}}\n' \
	"$key" "$(<.git/HEAD)" $((kilobytes * 1024)) $devcontainer | tee .git/pinbox-ready
