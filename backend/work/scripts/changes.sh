# shellcheck shell=bash disable=SC2154
# Compares the files as they are now with the pin.

# changes PIN COUNTS [PATH]... reports the commits since the pin, and every difference from it.
changes() {
	local trees wanted=("${@:3}")
	trees=$(trees_of "$root" "$1" worth_reading)
	enter_folder "$root"
	printf '%s\n' HEAD "^$1" | record_commits
	cat "$scratch/notes"
	record_diff "${trees% *}" "${trees#* }" "${@:2}"
}

# trees_of FOLDER BASE FILTER prints the trees of BASE and of the files as they are now. In both, a
# submodule that changed is a plain folder. The paths to be read pass through FILTER.
trees_of() {
	enter_folder "$1"
	list_edits
	perl -0ne 'BEGIN { $prefix = shift } print "uncommitted\0$prefix", substr $_, 3' "$prefix" "$GIT_DIR/edits" >>"$scratch/notes"
	edited_paths | "$3" | stage
	local before module base trees
	before=$(git rev-parse --verify "$2^{tree}")
	for module in "${submodules[@]}"; do
		base=$(git rev-parse --quiet --verify "$2:$module") || continue
		(enter_folder "$1/$module" && git cat-file -e "$base^{commit}" 2>/dev/null) || continue
		trees=$(trees_of "$1/$module" "$base" "$3")
		[[ ${trees% *} != "${trees#* }" ]] || continue
		unfold "$module" "${trees#* }"
		before=$(export GIT_INDEX_FILE=$GIT_DIR/before && git read-tree "$before" && unfold "$module" "${trees% *}" && git write-tree)
	done
	echo -n "$before "
	git write-tree
}

unfold() { git update-index --force-remove -- "$1" && git read-tree -i --prefix="$1/" "$2"; }

# worth_reading passes on the paths that are wanted, but stages a few bytes in place of a huge file.
worth_reading() {
	local path blob
	perl -0ne '
		BEGIN { ($limit, $prefix, @wanted) = splice @ARGV; $wanted = join "|", map { $_ eq "." ? "" : quotemeta "$_/" } @wanted }
		chomp;
		next unless "$prefix$_/" =~ /^(?:$wanted)/o;
		print { !-l && -f _ && -s _ > $limit ? STDERR : STDOUT } "$_\0"' \
		-- "$largest_shown" "$prefix" "${wanted[@]}" >"$GIT_DIR/small" 2>"$GIT_DIR/huge"
	while IFS= read -rd '' path; do
		record huge "$prefix$path" "$(stat -c %s -- "$path")" >>"$scratch/notes"
		blob=$(record "$path" | git hash-object -w --stdin)
		git update-index --add --replace --cacheinfo "100644,$blob,$path"
	done <"$GIT_DIR/huge"
	cat "$GIT_DIR/small"
}
