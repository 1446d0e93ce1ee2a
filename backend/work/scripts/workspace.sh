# shellcheck shell=bash disable=SC2030,SC2031,SC2034,SC2154 # The files are joined, and shared.sh sets lastpipe.
# Reads a workspace without obeying it. Git gets a shadow of each repository: the real objects and
# copies of the refs and index, under a config of ours. So no hook, filter, fsmonitor, diff driver,
# graft or replacement of the workspace's takes effect, and reading writes nothing there.
export GIT_CONFIG_NOSYSTEM=1 GIT_CONFIG_GLOBAL=/dev/null
root=$(pwd -P)
hook_changes=$root/.git/pinbox/hook-changes
scratch=$(mktemp -d)
mkdir -p "$scratch/objects/info"

# git_dir_of FOLDER prints the git directory of a work tree.
git_dir_of() {
	if [[ -f $1/.git ]]; then
		(cd "$1" && realpath -e "$(head -c 4096 .git | sed -n '1s/^gitdir: //p')")
	else
		realpath -e "$1/.git"
	fi
}

# enter GIT_DIR [FOLDER] points git at a shadow of one repository. It sets gitdir, common and
# prefix, which is FOLDER's path in the workspace.
enter() {
	gitdir=$1 common=$1
	[[ ! -f $gitdir/commondir ]] || common=$(cd "$gitdir" && realpath -e "$(head -c 4096 commondir)")
	[[ ! -e $common/reftable ]]
	GIT_DIR=$(mktemp -d -p "$scratch")
	export GIT_DIR GIT_OBJECT_DIRECTORY=$scratch/objects GIT_WORK_TREE=${2:-$scratch}
	prefix=${GIT_WORK_TREE#"$root"}/ && prefix=${prefix#/}
	cd "$GIT_WORK_TREE" || return
	echo "$common/objects" >>"$scratch/objects/info/alternates"
	mkdir "$GIT_DIR/info"
	local file files=("$common/refs" "$gitdir/HEAD")
	for file in "$common"/{packed-refs,shallow} "$gitdir"/{index,sharedindex.*}; do
		[[ ! -e $file ]] || files+=("$file")
	done
	# Git compares the index's time with those of the files in it.
	cp -RH --preserve=timestamps -t "$GIT_DIR" "${files[@]}"
	[[ ! -f $common/info/exclude ]] || own_excludes <"$common/info/exclude" >"$GIT_DIR/info/exclude"
	echo '* !diff' >"$GIT_DIR/info/attributes"
	cat >"$GIT_DIR/config" <<-CONFIG
		[core]
			hooksPath = /dev/null
			untrackedCache = false
			splitIndex = false
			commitGraph = false
			logAllRefUpdates = false
			fsync = none
		[filter "lfs"]
			process = git-lfs filter-process --skip
			required = true
		[lfs]
			storage = $scratch/lfs
	CONFIG
	if grep -qis 'objectformat *= *sha256' "$common/config"; then echo "$sha256_config" >>"$GIT_DIR/config"; fi
}

# own_excludes drops the lines that hide the hook's new files, which the user may have edited since.
own_excludes() {
	[[ -f $hook_changes ]] || { cat && return; }
	perl -e '
		my ($record, $prefix) = @ARGV;
		open my $in, "<", $record or die;
		my %added = do { local $/ = "\0"; map { /^\S+ (.*)\0/s ? ($1, 1) : () } <$in> };
		print grep { !(m{^/(.*)} && $added{$prefix . $1 =~ s/\\(.)/$1/gr}) } <STDIN>' "$hook_changes" "$prefix"
}

# enter_folder FOLDER is enter for a work tree.
enter_folder() {
	local found
	found=$(git_dir_of "$1")
	enter "$found" "$1"
}

# read_index sets submodules to the paths of those that are checked out, and drops the marks that
# make git overlook a file. A skipped file that is absent stays skipped: that is a sparse checkout.
read_index() {
	git ls-files -z --stage -v | perl -0ne '
		my ($mark, $mode, $path) = /^(.) (\d+) [^\t]*\t(.*)\0/s or die;
		print "module $path\0" if $mode == 160000 && -e "$path/.git" && !-l $path && !$seen{$path}++;
		print "stray $path/\0" if $mode == 160000 && !-e "$path/.git" && opendir(FOLDER, $path) && (() = readdir FOLDER) > 2;
		print "assume-unchanged $path\0" if $mark =~ /[a-z]/;
		print "skip-worktree $path\0" if $mark =~ /s/i && (-e $path || -l $path);' >"$GIT_DIR/marks"
	submodules=()
	[[ -s $GIT_DIR/marks ]] || return 0
	sed -zn 's/^module //p' "$GIT_DIR/marks" | mapfile -d '' submodules
	local mark
	for mark in assume-unchanged skip-worktree; do
		sed -zn "s/^$mark //p" "$GIT_DIR/marks" | git update-index -z "--no-$mark" --stdin
	done
}

# list_edits writes $GIT_DIR/edits: git's status, "XY PATH", without what is as the profile's hook
# left it. A path that the hook changed and the user changed again is also in $GIT_DIR/hooked.
list_edits() {
	read_index
	git --no-optional-locks status --porcelain -z --no-renames --untracked-files=all --ignore-submodules=dirty |
		perl -0e '
			my ($record, $prefix, $hooked) = @ARGV;
			my %left;
			if (-f $record) {
				require Digest::SHA;
				open my $in, "<", $record or die;
				/^(\S+) (.*)\0/s and $left{$2} = $1 while <$in>;
			}
			open my $again, ">", $hooked or die;
			while (<STDIN>) {
				my ($staged, $path) = /^(.). (.*)\0/s or die;
				if (my $sum = $left{"$prefix$path"}) {
					my $now = -l $path ? Digest::SHA::sha256_hex(readlink $path)
						: -f _ ? Digest::SHA->new(256)->addfile("./$path")->hexdigest : "gone";
					next if $now eq $sum && $staged =~ /[ ?]/;
					print $again "$path\0";
				}
				print;
			}' "$hook_changes" "$prefix" "$GIT_DIR/hooked" >"$GIT_DIR/edits"
	# Git does not look into the folder of a submodule that is not checked out.
	[[ ! -s $GIT_DIR/marks ]] || sed -zn 's/^stray /?? /p' "$GIT_DIR/marks" >>"$GIT_DIR/edits"
}

# edited_paths prints the paths whose files differ from the index.
edited_paths() { sed -zn '/^.[^ ] .*[^/]$/s/^...//p' "$GIT_DIR/edits"; }

# stage adds the files whose paths are on stdin to the shadow's index. Deletions go first, so that a
# file can take a folder's place.
stage() {
	perl -0ne 'chomp; print { -l || -f _ || -e "$_/.git" ? STDOUT : STDERR } "$_\0"' >"$GIT_DIR/present" 2>"$GIT_DIR/absent"
	[[ ! -s $GIT_DIR/absent ]] || git update-index -z --force-remove --stdin <"$GIT_DIR/absent"
	[[ -s $GIT_DIR/present ]] || return 0
	local objects=$GIT_OBJECT_DIRECTORY compression=1
	if [[ $objects == "$scratch/objects" ]] && fits_in_memory <"$GIT_DIR/present"; then
		objects=$MEMORY_DIR compression=0
		echo "$objects" >>"$scratch/objects/info/alternates"
	fi
	GIT_OBJECT_DIRECTORY=$objects git -c core.compression=$compression update-index -z --add --replace --stdin <"$GIT_DIR/present"
}

# fits_in_memory succeeds when the files named on stdin would fill at most half of what is free in
# MEMORY_DIR, a tmpfs. Thousands of objects take seconds to write to a disk and remove again.
fits_in_memory() {
	perl -0ne 'BEGIN { $room = shift() * shift() / 2 } chomp; $room -= 4096 + (lstat)[7]; END { $? = $room < 0 }' \
		"$(stat -fc %a "$MEMORY_DIR")" "$(stat -fc %S "$MEMORY_DIR")"
}

# published [COMMIT]... prints "^ID" for each of these commits that exists, and for each that is
# known to be on a remote outside the sandbox.
published() {
	local remotes=(refs/remotes/origin)
	{ git config --file "$common/config" --no-includes --get-regexp '^remote\..*\.url$' '^(https?|ssh|git)://|^[^/]+@[^/]+:' || true; } |
		sed -E 's|^remote\.([^ ]*)\.url .*|refs/remotes/\1|' | mapfile -t -O 1 remotes
	git for-each-ref --format='^%(objectname)' "${remotes[@]}"
	printf '%s\n' "$@" | existing | sed 's/^/^/'
}

# since_pin PIN prints "^ID" for the commits at which a sandbox's own history starts.
since_pin() {
	echo "^$1"
	[[ ! -e $GIT_DIR/shallow ]] || existing <"$GIT_DIR/shallow" | sed 's/^/^/'
}

# send_stored_lfs sends those of the LFS objects named on stdin that the workspace has.
send_stored_lfs() {
	local stores
	sed 's/objects$/lfs/' "$scratch/objects/info/alternates" | mapfile -t stores
	send_lfs "$scratch/lfs" "${stores[@]}"
}

# real_git runs plumbing that changes the repository's own refs.
real_git() {
	env -u GIT_OBJECT_DIRECTORY -u GIT_WORK_TREE GIT_DIR="$gitdir" \
		git -c safe.directory='*' -c core.hooksPath=/dev/null -c core.fsmonitor=false "$@"
}
