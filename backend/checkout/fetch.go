package checkout

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"pinbox/backend/box"
	"pinbox/backend/courier"
	"pinbox/backend/credential"
	"pinbox/backend/fault"
	"pinbox/backend/image"
	"pinbox/backend/resolve"
	"pinbox/backend/source"
)

var (
	//go:embed scripts/fetch.sh
	fetchFunctions string
	//go:embed scripts/lfs.sh
	lfsFunctions string
)

// parallelJobs is how many repositories are fetched at once.
const parallelJobs = 8

var (
	errUnverified = fault.New(fault.Failed, "checkout_unverified", "The checkout could not be verified against the recorded commit.",
		"Retry. If it stays, clear the cache.").WithCommand("pinbox cache prune")
	errNotWhole = fault.New(fault.Failed, "prefetch_partial", "Some submodules or LFS files could not be fetched ahead of time.",
		"Create the sandbox to see which.")
)

// fetching is the making of one snapshot's tree: a repository, its submodules and their LFS files.
type fetching struct {
	carrier *courier.Courier
	want    Want
	rules   *credential.Rules
	slots   chan struct{}
	// before is what the parent snapshot held.
	before box.Contents
	// spent counts towards want.MaxBytes, and submodules towards maxSubmodules.
	spent, submodules atomic.Int64

	mu       sync.Mutex
	contents box.Contents
	// orders are the fields for the script's finish.
	orders []string
}

// repository is the sandbox's own repository, or a submodule at any level.
type repository struct {
	// folder and gitDir are relative to the snapshot's root, which is the folder "".
	folder, gitDir string
	level          int
	commit         string
	// remote is its place on a host, and grant is what was accepted there. A local clone may have none.
	remote source.Repo
	grant  credential.Grant
	// clone is its place on this machine, if it comes from there.
	clone source.Repo
	// trusted says that someone with write access chose the commit. If not, the URLs that it names get
	// a credential only when the revision in baseline names them too.
	trusted  bool
	baseline string
}

// fetch brings the tree in the courier to the wanted commit, and fills in what the snapshot holds.
// An incomplete one gets a key of its own, under which no later request finds it.
func (c *Cache) fetch(ctx context.Context, carrier *courier.Courier, want Want, snapshot *Snapshot) (err error) {
	pin := want.Pin
	root := &repository{gitDir: ".git", commit: pin.Commit, remote: pin.Repo, trusted: pin.Trusted(), baseline: "HEAD"}
	if pin.Repo.IsLocal() {
		root.clone, root.remote, root.baseline = pin.Repo, source.Repo{}, ""
		if origin, _ := resolve.Origin(ctx, pin.Repo.Path); !origin.IsLocal() {
			root.remote = origin
		}
	}
	f := &fetching{carrier: carrier, want: want, slots: make(chan struct{}, parallelJobs)}
	if f.rules, err = c.Credentials.Rules(pin.Repo, root.remote); err != nil {
		return err
	}
	defer f.rules.Close()

	var found report
	if args := f.arguments(root, pin.Repo.URL(), localRef(pin), want.Depth, snapshot.Key); pin.Repo.IsLocal() {
		found, err = f.fromClone(ctx, root.clone, args)
	} else if root.grant, err = f.rules.Main(pin.Repo); err == nil {
		found, err = f.run(ctx, pin.Repo, root.grant, nil, slices.Concat([]string{"fetch_repository", "direct"}, args)...)
	}
	if err == nil && found.ready == "" {
		found, err = f.completeAndSeal(ctx, root, found, snapshot)
	}
	if err != nil {
		return err
	}
	return readMarker([]byte(found.ready), snapshot)
}

func (f *fetching) completeAndSeal(ctx context.Context, root *repository, found report, snapshot *Snapshot) (report, error) {
	if err := f.carrier.Isolate(ctx); err != nil {
		return report{}, err
	}
	var before marker
	_ = json.Unmarshal([]byte(found.before), &before) // There is none without a parent.
	f.before = before.Contents
	if err := f.complete(ctx, root, found); err != nil {
		return report{}, err
	}
	if f.want.MaxBytes > 0 && (len(f.contents.Missing) > 0 || f.spent.Load() > f.want.MaxBytes) {
		return report{}, errNotWhole
	}
	if len(f.contents.Missing) > 0 {
		snapshot.Key = image.Digest(snapshot.Key, snapshot.Layers[0])
	}
	sortContents(&f.contents)
	contents, err := json.Marshal(f.contents)
	if err != nil {
		return report{}, err
	}
	orders := strings.Join(append(f.orders, "seal", "", string(contents), ""), "\x00")
	return f.run(ctx, f.want.Pin.Repo, credential.Grant{}, strings.NewReader(orders), "finish", snapshot.Key)
}

func sortContents(contents *box.Contents) {
	slices.SortFunc(contents.Submodules, func(a, b box.Submodule) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortFunc(contents.Missing, func(a, b box.Warning) int { return cmp.Compare(a.Path, b.Path) })
}

// arguments are those of the script's fetch_repository, after the way.
func (f *fetching) arguments(r *repository, url, ref string, depth int, key string) []string {
	return []string{r.folder, r.gitDir, url, r.commit, ref, strconv.Itoa(depth), f.bytesLeft(), key}
}

func (f *fetching) bytesLeft() string {
	if f.want.MaxBytes == 0 {
		return "0"
	}
	return strconv.FormatInt(max(f.want.MaxBytes-f.spent.Load(), 1), 10)
}

// run calls one of the scripts' functions in the courier. The report is good after a failure too.
func (f *fetching) run(ctx context.Context, about source.Repo, grant credential.Grant, stdin io.Reader, call ...string) (report, error) {
	var printed records
	err := f.exchange(ctx, courier.Job{Repo: about, Grants: []credential.Grant{grant}, Args: call, Stdin: stdin, Stdout: &printed})
	found := printed.report()
	f.spent.Add(found.bytes)
	return found, err
}

func (f *fetching) exchange(ctx context.Context, job courier.Job) error {
	f.slots <- struct{}{}
	defer func() { <-f.slots }()
	job.Script = fetchFunctions + lfsFunctions + "config_paths=(" + strings.Join(box.ConfigPaths, " ") + `); "$@"`
	return f.carrier.Run(ctx, job)
}

const pinRef = "refs/pinbox/pin"

// localRef is where the checkout keeps its commit. Without a ref, git would offer the host nothing
// that it has, and the next commit would be fetched whole.
func localRef(pin source.Pin) string {
	switch {
	case pin.Ref == "":
		return pinRef
	case strings.HasPrefix(pin.Ref, "refs/tags/"), strings.HasPrefix(pin.Ref, "refs/remotes/"):
		return pin.Ref
	}
	return "refs/remotes/origin/" + strings.TrimPrefix(strings.TrimPrefix(pin.Ref, "refs/heads/"), "refs/")
}

// marker is .git/pinbox-ready, the last thing that a checkout writes.
type marker struct {
	Key             string       `json:"key"`
	Head            string       `json:"head"`
	Bytes           int64        `json:"bytes"`
	HasDevcontainer bool         `json:"has_devcontainer"`
	ConfigDigest    string       `json:"config_digest"`
	Contents        box.Contents `json:"contents"`
}

func readMarker(text []byte, snapshot *Snapshot) error {
	var ready marker
	if json.Unmarshal(text, &ready) != nil || ready.Key != snapshot.Key || ready.Head != snapshot.Pin.Commit {
		return errUnverified
	}
	snapshot.Bytes, snapshot.Contents = ready.Bytes, ready.Contents
	snapshot.Contents.HasDevcontainer, snapshot.Contents.ConfigDigest = ready.HasDevcontainer, ready.ConfigDigest
	return nil
}
