package work

import (
	"cmp"
	"context"
	"io"
	"math"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/source"
)

// PullOptions say what to bring into a sandbox.
type PullOptions struct {
	// Ref is a branch, tag, pull request or commit. It defaults to the pinned ref.
	Ref string `json:"ref"`
	// Depth is how many commits of history to have at least, or box.FullHistory.
	Depth int `json:"depth"`
}

// Pulled is what a pull brought.
type Pulled struct {
	// Ref is the name by which git in the sandbox knows Commit, such as origin/main.
	Ref    string `json:"ref"`
	Commit string `json:"commit"`
	// Previous is where Ref was, and empty if it is new.
	Previous string `json:"previous"`
	// Unmerged is how many of its commits HEAD lacks.
	Unmerged int `json:"unmerged"`
	// Merge is the command that takes them, inside the sandbox.
	Merge string `json:"merge"`
	// MissingLFS is how many LFS files could not be fetched.
	MissingLFS int `json:"missing_lfs"`

	// storedLFS is how many LFS files arrived, and lfsServers are the URLs in a pushed .lfsconfig.
	storedLFS  int
	lfsServers []string
}

// Pull brings commits into the sandbox's origin/*. It changes no file, branch or index there.
func (d *Desk) Pull(ctx context.Context, sandbox box.Sandbox, options PullOptions) (Pulled, error) {
	if options.Depth < box.FullHistory {
		return Pulled{}, fault.New(fault.Invalid, "depth_invalid", "The depth cannot be negative.", "Give a number of commits.")
	}
	// Git takes the largest depth to mean all.
	depth := min(options.Depth, math.MaxInt32)
	if depth == box.FullHistory {
		depth = math.MaxInt32
	}
	spec, err := source.Spec{Repo: sandbox.Pin.Repo, Ref: cmp.Or(sandbox.Pin.Ref, sandbox.Pin.Commit)}.WithRef(options.Ref)
	if err != nil {
		return Pulled{}, err
	}
	target, err := d.Resolver.Resolve(ctx, spec)
	if err != nil {
		return Pulled{}, err
	}
	sandbox.Pin.Repo = target.Repo
	workspace := d.helper(sandbox, writable)
	if target.Repo.IsLocal() {
		return workspace.takeIn(ctx, target, func(ctx context.Context, w io.Writer) error {
			return sendFromClone(ctx, sandbox.Pin, target.Commit, depth, w)
		})
	}
	errand, err := d.openErrand(ctx, sandbox, source.Checkout)
	if err != nil {
		return Pulled{}, err
	}
	defer errand.close()
	fetch := fetchScript.with(target.Commit, strconv.Itoa(depth), strconv.FormatBool(!sandbox.Plan.SkipLFS))
	if err := errand.withToken(ctx, transferLimit, fetch, nil, nil); err != nil {
		return Pulled{}, err
	}
	return workspace.takeIn(ctx, target, func(ctx context.Context, w io.Writer) error {
		return errand.withoutToken(ctx, transferLimit, sendFetchedScript.with(target.Commit), nil, w)
	})
}

// takeIn stores what send writes, and points the workspace's ref at target.
func (run runner) takeIn(ctx context.Context, target source.Pin, send func(context.Context, io.Writer) error) (Pulled, error) {
	pulled, tag := Pulled{Ref: trackingName(target), Commit: target.Commit}, ""
	pulled.Merge = mergeCommand(pulled.Ref)
	if strings.HasPrefix(target.Ref, "refs/tags/") {
		tag = target.Ref
	}
	err := pipe(ctx, send, func(ctx context.Context, r io.Reader) error {
		return run.exchange(ctx, transferLimit, takeInScript.with(target.Commit, "refs/remotes/"+pulled.Ref, tag), r, pulled.read)
	})
	return pulled, err
}

func (p *Pulled) read(r *records) error {
	return r.each(func(kind string) {
		switch kind {
		case "lfs":
			p.storedLFS++
		case "lfs-server":
			p.lfsServers = append(p.lfsServers, r.text())
		case "lfs-missing":
			p.MissingLFS++
		case "previous":
			p.Previous = r.text()
			r.require(p.Previous == "" || objectID.MatchString(p.Previous))
		case "unmerged":
			p.Unmerged = r.number()
		default:
			r.require(false)
		}
	})
}

func mergeCommand(ref string) string { return "git merge " + shellescape.Quote(ref) }

// trackingName is what a sandbox calls a ref of its origin.
func trackingName(pin source.Pin) string {
	if pin.Ref == "" {
		return "origin/commit/" + pin.ShortCommit()
	}
	if name, ofClone := strings.CutPrefix(pin.Ref, "refs/remotes/"); ofClone {
		return name
	}
	if branch, isBranch := strings.CutPrefix(pin.Ref, heads); isBranch {
		return "origin/" + branch
	}
	return "origin/" + strings.TrimPrefix(pin.Ref, "refs/")
}
