package transfer

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"path"

	"pinbox/backend/access/process"
)

// packScript follows a link that is itself the source. It exits with 1 if there is no source. A file
// that changes while it is read makes tar do that too, which is no failure.
const packScript = `[ -e "$1" ] || exit 1
if [ -d "$1" ]; then cd "$1" && set -- .; else cd "${1%/*}/" && set -- --dereference "./${1##*/}"; fi || exit 2
` + tarProgram + ` -cf - -b 512 --hard-dereference "$@" || [ $? = 1 ] || exit 2`

// Out copies a file or folder of a sandbox to the host. Unless withGit is set, it makes and changes
// no repository, because git on the host would run the hooks and programs named there.
func Out(ctx context.Context, target process.Target, source, destination string, withGit bool) (Report, error) {
	destination, err := onHost(destination)
	if err != nil {
		return Report{}, err
	}
	from := inSandbox(target, source)
	if !withGit && isGitName(path.Base(from)) {
		return Report{}, errGit
	}
	name := ownName(source)
	if source == "" { // The workspace as a whole, and not its contents.
		name = path.Base(from)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	archive, packer := io.Pipe()
	packed := make(chan struct{})
	go func() {
		defer close(packed)
		err := script(ctx, target, process.Streams{Stdout: packer}, notFound(from, "in the sandbox"), packScript, from)
		packer.CloseWithError(err)
	}()
	report, err := extract(bufio.NewReaderSize(archive, bufferSize), name, destination, withGit)
	if err == nil || errors.Is(err, io.EOF) { // An empty archive is of a source that cannot be read.
		_, failure := io.Copy(io.Discard, archive)
		err = cmp.Or(failure, err)
	}
	archive.Close()
	cancel()
	<-packed
	return report, hostFault(err)
}
