# shellcheck shell=bash disable=SC2034
# What both a helper and a courier use.
export LC_ALL=C GIT_NO_REPLACE_OBJECTS=1 GIT_LITERAL_PATHSPECS=1
shopt -s nullglob inherit_errexit lastpipe

# A file above this many bytes is listed in a diff, and its content is not read.
largest_shown=$((4 << 20))

record() { printf '%s\0' "$@"; }

sha256_config=$'[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256'

# existing keeps the ids on stdin that name a commit.
existing() { git cat-file --batch-check='%(objecttype) %(objectname)' | sed -n 's/^commit //p'; }

# record_commits records how many commits the revisions on stdin select, and the newest of them.
record_commits() {
	local revisions count
	revisions=$(cat)
	count=$(git rev-list --count --stdin <<<"$revisions")
	record commits "$count"
	git log -z --stdin --max-count=250 --format='commit%x00%H%x00%<(100,trunc)%an%x00%aI%x00%<(300,trunc)%s' <<<"$revisions"
}

# record_diff BEFORE AFTER COUNTS [PATH]... ends a report with git's own list and patch. If COUNTS is
# true it adds each file's sizes and line counts, which take as long again.
record_diff() {
	local formats=(--raw --patch)
	if [[ $3 == true ]]; then
		formats+=(--numstat)
		git diff-tree -r --no-renames "$1" "$2" -- "${@:4}" | cut -d' ' -f3,4 | tr ' ' '\n' |
			git cat-file --buffer --batch-check='%(objecttype) %(objectname) %(objectsize)' | sed -n 's/^blob/size/p' | tr ' \n' '\0'
	fi
	git -c core.bigFileThreshold="$largest_shown" -c core.quotePath=false \
		diff-tree -r -z -M "${formats[@]}" --ignore-submodules=none "$1" "$2" -- "${@:4}"
}

# lfs_pointers prints "BLOB LFS_ID" for each LFS pointer among the objects that the revisions on stdin select.
lfs_pointers() {
	git rev-list --objects --no-object-names --stdin | git cat-file --batch-check --buffer |
		sed -nE 's/ blob [12][0-9]{2}$//p' | git cat-file --batch --buffer | perl -e '
			while (<STDIN>) {
				my ($blob, undef, $size) = split;
				read STDIN, my $content, $size + 1;
				print "$blob $1\n" if $content =~ m{\Aversion https://git-lfs\S+\n(?:.*\n)*oid sha256:([0-9a-f]{64})\n};
			}'
}

lfs_file() { file=$1/objects/${2:0:2}/${2:2:2}/$2; }

# send_lfs STORE... writes "ID SIZE" and the content of each object that lfs_pointers names on stdin,
# "ID missing" for one that no store has, and then "end".
send_lfs() {
	local id store file
	while read -r _ id; do
		for store in "$@"; do
			lfs_file "$store" "$id"
			[[ -f $file ]] || continue
			echo "$id $(stat -Lc %s "$file")"
			cat "$file"
			continue 2
		done
		echo "$id missing"
	done
	echo end
}

# receive_lfs STORE checks and keeps what send_lfs wrote, reads no further, and records what was missing.
receive_lfs() {
	local id size file sum
	while read -r -n 100 id size && [[ $id != end ]]; do
		[[ $id =~ ^[0-9a-f]{64}$ && $size =~ ^(missing|[0-9]{1,10})$ ]]
		if [[ $size == missing ]]; then
			record lfs-missing
			continue
		fi
		lfs_file "$1" "$id"
		mkdir -p "${file%/*}" "$1/tmp"
		sum=$(head -c "$size" | tee "$1/tmp/$id" | sha256sum)
		[[ $sum == "$id  -" ]]
		mv "$1/tmp/$id" "$file"
		record lfs
	done
	[[ $id == end ]]
}
