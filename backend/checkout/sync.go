package checkout

import (
	_ "embed"
	"fmt"

	"pinbox/backend/box"
)

//go:embed scripts/differences.pl
var differencesScript string

// SyncScript begins a script for AsRoot. Its sync_changes makes /workspace equal to /source, at a cost
// that follows the size of the Changes. With an owner as "UID:GID", /workspace lies over that owner's
// copy of the snapshot, and what arrives is given to them.
var SyncScript = `sync_changes() (
	tar=(tar --format=posix --numeric-owner --sparse --xattrs --warning=no-file-ignored --warning=no-timestamp)
	cd /source
	perl - "$@" <<'END' | "${tar[@]}" -c ${1:+"--owner=:${1%:*}" "--group=:${1#*:}"} --null --no-recursion -T - | "${tar[@]}" -x -p -C /workspace
` + differencesScript + `END
)
`

// Changes mounts the layers that /source has and /workspace lacks, for SyncScript.
func Changes(layers ...string) []box.Mount {
	mounts := make([]box.Mount, len(layers))
	for i, name := range layers {
		mounts[i] = box.Mount{Source: name, Target: fmt.Sprintf("/changes/%d", i), ReadOnly: true}
	}
	return mounts
}
