package features

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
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
	maxArchiveBytes = 100 << 20
	maxSpecBytes    = 1 << 20
	probeTimeout    = 15 * time.Second
	fetchTimeout    = 5 * time.Minute
)

var errTooLarge = fmt.Errorf("it is larger than %d MB", maxArchiveBytes>>20)

// Package is a published Feature.
type Package struct {
	// Ref fetches the same files again, where the source has such a name.
	Ref    string `json:"ref"`
	Digest string `json:"digest"`
	// Spec is the content of its SpecFile.
	Spec []byte `json:"spec"`
	// Archive is a tar file, perhaps compressed.
	Archive []byte `json:"-"`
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
// set, no request goes to this machine itself.
func Fetch(ctx context.Context, ref string, mayBeLocal bool, login docker.Login) (Package, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	client := newClient(mayBeLocal)
	defer client.CloseIdleConnections()
	fetched := Package{Ref: ref}
	var err error
	if isURL(ref) {
		fetched.Archive, err = download(ctx, client, ref)
	} else {
		fetched.Ref, fetched.Archive, err = pull(ctx, client, ref, login)
	}
	if err != nil {
		return fetched, err
	}
	fetched.Digest = fmt.Sprintf("%x", sha256.Sum256(fetched.Archive))
	fetched.Spec, err = readSpec(fetched.Archive)
	return fetched, err
}

func download(ctx context.Context, client *http.Client, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered with status %d", response.StatusCode)
	}
	archive, err := io.ReadAll(io.LimitReader(response.Body, maxArchiveBytes+1))
	if len(archive) > maxArchiveBytes {
		return nil, errTooLarge
	}
	return archive, err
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

func pull(ctx context.Context, client *http.Client, ref string, login docker.Login) (pinned string, archive []byte, err error) {
	repository, found, encoded, err := readManifest(ctx, client, ref, login)
	if err != nil {
		return "", nil, err
	}
	var manifest ocispec.Manifest
	if json.Unmarshal(encoded, &manifest) != nil || len(manifest.Layers) == 0 || manifest.Config.MediaType != "application/vnd.devcontainers" {
		return "", nil, errors.New("it is not a Feature")
	}
	if manifest.Layers[0].Size > maxArchiveBytes {
		return "", nil, errTooLarge
	}
	archive, err = content.FetchAll(ctx, repository.Blobs(), manifest.Layers[0])
	return withoutVersion(ref) + "@" + found.Digest.String(), archive, err
}

func readSpec(archive []byte) ([]byte, error) {
	var stream io.Reader = bytes.NewReader(archive)
	if unzipped, err := gzip.NewReader(bytes.NewReader(archive)); err == nil {
		stream = io.LimitReader(unzipped, 10*maxArchiveBytes)
	}
	for files := tar.NewReader(stream); ; {
		header, err := files.Next()
		if err != nil {
			return nil, errors.New("it has no " + SpecFile)
		}
		if path.Clean(header.Name) == SpecFile {
			return io.ReadAll(io.LimitReader(files, maxSpecBytes))
		}
	}
}
