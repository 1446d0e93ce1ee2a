package checkout

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"strconv"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/courier"
	"pinbox/backend/credential"
	"pinbox/backend/fault"
	"pinbox/backend/source"
)

//go:embed scripts/fetch.sh
var fetchScript string

var errUnverified = fault.New(fault.Failed, "checkout_unverified", "The checkout could not be verified against the recorded commit.",
	"Retry. If it stays, clear the cache.").WithCommand("pinbox cache prune")

// fetch brings the tree in the courier to the wanted commit, and fills in what the snapshot holds.
func (c *Cache) fetch(ctx context.Context, carrier *courier.Courier, want Want, snapshot *Snapshot) error {
	pin := want.Pin
	grant, err := c.Credentials.Main(ctx, pin.Repo)
	if err != nil {
		return err
	}
	var printed bytes.Buffer
	err = carrier.Run(ctx, courier.Job{
		Repo: pin.Repo, Script: fetchScript, Grants: []credential.Grant{grant}, Stdout: &printed,
		Args: []string{pin.Repo.URL(), pin.Commit, localRef(pin), strconv.Itoa(want.Depth), snapshot.Key, strconv.FormatInt(want.MaxBytes, 10)},
	})
	if err != nil {
		return err
	}
	return readMarker(printed.Bytes(), snapshot)
}

// localRef is where the checkout keeps its commit. Without a ref, git would offer the host nothing
// that it has, and the next commit would be fetched whole.
func localRef(pin source.Pin) string {
	switch {
	case pin.Ref == "":
		return "refs/pinbox/pin"
	case strings.HasPrefix(pin.Ref, "refs/tags/"):
		return pin.Ref
	}
	return "refs/remotes/origin/" + strings.TrimPrefix(strings.TrimPrefix(pin.Ref, "refs/heads/"), "refs/")
}

// marker is .git/pinbox-ready, the last thing that a checkout writes.
type marker struct {
	Key      string       `json:"key"`
	Head     string       `json:"head"`
	Bytes    int64        `json:"bytes"`
	Contents box.Contents `json:"contents"`
}

func readMarker(text []byte, snapshot *Snapshot) error {
	var ready marker
	if json.Unmarshal(text, &ready) != nil || ready.Key != snapshot.Key || ready.Head != snapshot.Pin.Commit {
		return errUnverified
	}
	snapshot.Bytes, snapshot.Contents = ready.Bytes, ready.Contents
	return nil
}
