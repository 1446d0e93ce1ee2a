package image

import (
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"pinbox/backend/hostnet"
	"pinbox/backend/image/dockerfile"
)

// User is the user of the base image.
const User = "pinbox"

const defaultParent = "debian:trixie-slim"

// The files in base/ are copied to /.pinbox.
//
//go:embed base recipes
var embedded embed.FS

var embeddedFiles = sync.OnceValue(func() Files {
	files := Files{}
	_ = fs.WalkDir(embedded, ".", func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			content, _ := embedded.ReadFile(path)
			files[path] = string(content)
		}
		return nil
	})
	return files
})

// baseInputs remembers the host's CAs for a moment. One creation asks for the base image several
// times, and reading them is most of what that costs.
type baseInputs struct {
	mu          sync.Mutex
	readAt      time.Time
	authorities []byte
	digest      string
}

func (i *baseInputs) read() (authorities []byte, digest string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if time.Since(i.readAt) > 5*time.Second {
		i.authorities, i.readAt = hostnet.CABundle(), time.Now()
		i.digest = Digest(embeddedFiles(), sha256.Sum256(i.authorities))
	}
	return i.authorities, i.digest
}

// ReadInputs does ahead of time the part of Base that needs no engine.
func (b *Builder) ReadInputs() { b.inputs.read() }

// Base returns Pinbox's own image, which couriers and helpers always use, building it if needed.
func (b *Builder) Base(ctx context.Context, log io.Writer) (Image, error) {
	parent := dockerfile.Parent{Name: cmp.Or(os.Getenv("PINBOX_BASE_IMAGE"), defaultParent)}
	// The user's own parent may change under its name. Debian's is not needed again once built upon.
	version := parent.Name
	if parent.Name != defaultParent {
		found, err := b.Pulled(ctx, parent, log)
		if err != nil {
			return Image{}, err
		}
		version = found.ID
	}
	authorities, digest := b.inputs.read()
	return b.Ensure(ctx, "base", Digest(version, digest), func(tag string) error {
		pulled, err := b.Pulled(ctx, parent, log)
		if err != nil {
			return err
		}
		file, err := dockerfile.Parse(embeddedFiles()["recipes/base.Dockerfile"])
		args := map[string]string{"PARENT": parent.Name}
		if err == nil {
			_, err = file.Resolve("", args)
		}
		if err != nil {
			return err
		}
		files := Files{"host-ca.crt": string(authorities)}
		return b.Build(ctx, tag, Recipe{
			Name: "Pinbox's base image", Remedy: "Check Docker's network and proxy settings, or set PINBOX_BASE_IMAGE to an image that has the packages.",
			Dockerfile: file, Args: args, Parents: []Image{pulled},
			Context: Join(embeddedFiles().Write, files.Write), Trusted: true,
		}, log)
	})
}
