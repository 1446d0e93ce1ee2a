package features

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"

	"pinbox/backend/docker"
)

// SpecFile is the file that describes a Feature.
const SpecFile = "devcontainer-feature.json"

const (
	probeTimeout = 15 * time.Second
	fetchTimeout = 5 * time.Minute
)

// Package is a published Feature.
type Package struct {
	// Ref fetches the same files again, where the source has such a name.
	Ref    string `json:"ref"`
	Digest string `json:"digest"`
	// Spec is the content of its SpecFile.
	Spec []byte `json:"spec"`
	// Size is that of its archive, which only a fetch brings.
	Size    int64    `json:"size"`
	Archive *Archive `json:"-"`
}

// Host returns the host, with its port, that a published Feature comes from.
func Host(ref string) string {
	if address, err := url.Parse(ref); err == nil && isURL(ref) {
		return address.Host
	}
	host, _, _ := strings.Cut(ref, "/")
	return host
}

// Login returns the user's login to the registry of a Feature. An HTTPS address has none.
func Login(ctx context.Context, ref string) docker.Login {
	if isURL(ref) {
		return docker.Login{}
	}
	return docker.RegistryLogin(ctx, Host(ref))
}

// IsPublic reports whether a registry serves the manifest of this full name to anybody.
func IsPublic(ctx context.Context, name string) bool {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	client := newClient(false)
	defer client.CloseIdleConnections()
	_, _, _, err := readManifest(ctx, client, name, docker.Login{})
	return err == nil
}

// Fetch downloads a Feature from an OCI registry or from an HTTPS address. Unless mayBeLocal is
// set, no request goes to this machine itself. The caller closes the package's archive.
func Fetch(ctx context.Context, ref string, mayBeLocal bool, login docker.Login) (Package, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	client := newClient(mayBeLocal)
	defer client.CloseIdleConnections()
	archive, err := newArchive()
	if err != nil {
		return Package{}, err
	}
	fetched := Package{Ref: ref, Archive: archive}
	if isURL(ref) {
		err = download(ctx, client, ref, archive)
	} else {
		fetched.Ref, err = pull(ctx, client, ref, login, archive)
	}
	if err == nil {
		fetched.Spec, err = archive.readSpec()
	}
	if err != nil {
		archive.Close()
		return Package{}, err
	}
	fetched.Digest, fetched.Size = archive.digest, archive.size
	return fetched, nil
}

func download(ctx context.Context, client *http.Client, address string, into *Archive) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered with status %d", response.StatusCode)
	}
	return into.fill(response.Body)
}

func readManifest(ctx context.Context, client *http.Client, ref string, login docker.Login) (*remote.Repository, ocispec.Descriptor, []byte, error) {
	repository, err := remote.NewRepository(ref)
	if err != nil {
		return nil, ocispec.Descriptor{}, nil, err
	}
	repository.PlainHTTP = isLocalName(repository.Reference.Registry)
	repository.Client = &auth.Client{Client: client, Cache: auth.NewCache(), Credential: func(_ context.Context, host string) (auth.Credential, error) {
		if host != repository.Reference.Host() {
			return auth.EmptyCredential, nil
		}
		return auth.Credential{Username: login.User, Password: login.Password, RefreshToken: login.IdentityToken}, nil
	}}
	found, encoded, err := oras.FetchBytes(ctx, repository, repository.Reference.ReferenceOrDefault(), oras.DefaultFetchBytesOptions)
	return repository, found, encoded, err
}

func pull(ctx context.Context, client *http.Client, ref string, login docker.Login, into *Archive) (pinned string, err error) {
	repository, found, encoded, err := readManifest(ctx, client, ref, login)
	if err != nil {
		return "", err
	}
	var manifest ocispec.Manifest
	if json.Unmarshal(encoded, &manifest) != nil || len(manifest.Layers) == 0 || manifest.Config.MediaType != "application/vnd.devcontainers" {
		return "", errors.New("it is not a Feature")
	}
	if manifest.Layers[0].Size > maxArchiveBytes {
		return "", errTooLarge
	}
	blob, err := repository.Blobs().Fetch(ctx, manifest.Layers[0])
	if err != nil {
		return "", err
	}
	defer blob.Close()
	checked := content.NewVerifyReader(blob, manifest.Layers[0])
	if err := into.fill(checked); err != nil {
		return "", err
	}
	return withoutVersion(ref) + "@" + found.Digest.String(), checked.Verify()
}
