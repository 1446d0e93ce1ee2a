package image

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"io"
	"slices"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/image/dockerfile"
	"pinbox/backend/plain"
)

//go:embed starters
var starterFiles embed.FS

// Starter is a layer that ships with Pinbox.
type Starter struct {
	// Name is its file name under layers/.
	Name    string
	Title   string
	Content string
}

// Starters returns the layers that users can start from.
func Starters() []Starter {
	return []Starter{
		starter("node", "Node.js"), starter("python", "Python"), starter("go", "Go"), starter("c", "C and C++"),
		starter("claude-code", "Claude Code"), starter("docker", "Docker daemon"),
	}
}

func starter(name, title string) Starter {
	name += ".Dockerfile"
	content, _ := starterFiles.ReadFile("starters/" + name)
	return Starter{Name: name, Title: title, Content: string(content)}
}

// DaemonLayer installs a Docker daemon in an image that has none.
func DaemonLayer() box.Layer {
	return box.Layer{Name: "the Docker daemon's layer", Content: starter("docker", "").Content}
}

// WithDaemon returns entrypoints that, run as root, also start that daemon for a user.
func WithDaemon(entrypoints []string, user box.Owner) []string {
	// The docker-in-docker Feature starts one itself.
	if slices.ContainsFunc(entrypoints, func(command string) bool { return strings.HasSuffix(command, "/docker-init.sh") }) {
		return entrypoints
	}
	return append([]string{fmt.Sprintf("/.pinbox/start-docker %d", user.GID)}, entrypoints...)
}

// Layer returns parent with a fragment on top. The fragment starts as root, with the name of the
// sandbox's user in $PINBOX_USER, and has no files to copy. An empty one builds nothing.
func (b *Builder) Layer(ctx context.Context, parent Image, user string, layer box.Layer, log io.Writer) (Image, error) {
	fragment, err := dockerfile.Parse(layer.Content)
	if err != nil {
		return Image{}, badLayer(layer, err)
	}
	if line := fragment.FirstFrom(); line > 0 {
		return Image{}, badLayer(layer, &dockerfile.Error{Line: line, Reason: "a layer has no FROM, because it goes on top of the sandbox's image"})
	}
	if fragment.IsEmpty() {
		return parent, nil
	}
	built, err := b.Ensure(ctx, "layer", Digest(parent.ID, user, layer.Content), func(tag string) error {
		file, err := dockerfile.Parse(parent.From() + "\nUSER root\nARG PINBOX_USER\nARG DEBIAN_FRONTEND\nWORKDIR /\n")
		if err != nil {
			return err
		}
		file.Append(fragment)
		if parent.Foreign {
			file.IsolateCaches(Digest(parent.ID))
		}
		needs, err := file.Resolve("", nil)
		if err != nil {
			return badLayer(layer, err)
		}
		parents := []Image{parent}
		for _, used := range needs.Images[1:] {
			pulled, err := b.Pulled(ctx, used, log)
			if err != nil {
				return err
			}
			parents = append(parents, pulled)
		}
		name, _, _ := strings.Cut(user, ":")
		return b.Build(ctx, tag, Recipe{
			Name: layer.Name, Remedy: "Read the build log, mend the layer and try again.", Dockerfile: file, Trusted: !parent.Foreign,
			Parents: parents, Args: map[string]string{"PINBOX_USER": name, "DEBIAN_FRONTEND": "noninteractive"},
		}, log)
	})
	built.Foreign = parent.Foreign
	return built, err
}

// From is the instruction that builds on the image.
func (i Image) From() string {
	if cmp.Or(i.Platform, dockerfile.NativePlatform) == dockerfile.NativePlatform {
		return "FROM " + i.Tag
	}
	return "FROM --platform=" + i.Platform + " " + i.Tag
}

func badLayer(layer box.Layer, err error) error {
	return fault.New(fault.Invalid, "bad_layer", plain.Line(fmt.Sprintf("%s, %v.", layer.Name, err)), "Mend the layer and try again.")
}
