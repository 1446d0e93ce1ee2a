package devcontainer

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"pinbox/backend/box"
	"pinbox/backend/docker"
	"pinbox/backend/fault"
	"pinbox/backend/image"
	"pinbox/backend/image/dockerfile"
	"pinbox/backend/store"
)

const accountTimeout = time.Minute

// account is the sandbox's user as the image has it.
type account struct {
	Owner box.Owner `json:"owner"`
	Home  string    `json:"home"`
	Shell string    `json:"shell"`
	// Hiding is a VOLUME of the image that leads into the checkout or Pinbox's files.
	Hiding string `json:"hiding,omitempty"`
}

// accountScript prints the account, and the position, from 1, of an argument that is Hiding.
const accountScript = `open my $account, '<', '/.pinbox/account';
	my ($at) = grep { Cwd::abs_path($ARGV[$_ - 1]) =~ m{^/(workspace|\.pinbox)(/|$)} } 1 .. @ARGV;
	print <$account>, "\n", $at // 0`

// finish builds the last tier: Pinbox's files, the Features, and the folders of the sandbox's user.
func (t *Toolchain) finish(ctx context.Context, added []*feature) error {
	runtime := t.compile(t.parent)
	t.User = runtime.User
	containerUser, _, _ := strings.Cut(runtime.ContainerUser, ":")
	remoteUser, _, _ := strings.Cut(runtime.User, ":")
	steps, scripts, files := t.featureSteps(added, containerUser, remoteUser)
	if steps != "" { // Features download things, so the host's CAs come first.
		steps = "RUN " + dockerfile.List("/bin/sh", "/.pinbox/adopt", "root") + "\n" + steps
	}
	steps += "RUN " + dockerfile.List("/bin/sh", "/.pinbox/adopt", t.User, t.folders.checkout) + "\n"
	inputs := []any{t.parent.ID, t.job.Base.ID, steps, scripts}
	for _, f := range added {
		inputs = append(inputs, f.Digest)
	}
	var err error
	t.Image, err = t.ensure(ctx, "toolchain", image.Digest(inputs...), func() (image.Recipe, error) {
		file, err := dockerfile.Parse(fmt.Sprintf("%s\nUSER 0:0\nWORKDIR /\nCOPY --from=%s /.pinbox /.pinbox\n%s", t.parent.From(), t.job.Base.Tag, steps))
		if err == nil {
			_, err = file.Resolve("", nil)
		}
		if err != nil {
			err = unusable("of a fault in the options of its Features: %v", err)
		}
		return image.Recipe{Name: "the image of " + t.path, Dockerfile: file, Parents: []image.Image{t.parent}, Context: image.Join(files, scripts.Write)}, err
	})
	if err != nil {
		return err
	}
	t.Image.Foreign = true
	if t.account, err = t.readAccount(ctx); err != nil {
		return err
	}
	return t.checkVolumes(ctx)
}

func (t *Toolchain) checkVolumes(ctx context.Context) error {
	if t.account.Hiding != "" {
		return unusable("its image has the VOLUME %s, which would hide files of the sandbox from diff, push and delete", quote(t.account.Hiding))
	}
	// Podman's builder drops what a step does to a VOLUME, so the folder stays root's.
	engine, err := t.job.Engine.Identity(ctx)
	if engine.Podman && t.account.Owner.UID != 0 && slices.Contains(t.Image.Volumes, box.WorkspaceDir) {
		return unusable("its image has the VOLUME %s, where Podman would let only root write", quote(box.WorkspaceDir))
	}
	return err
}

func (t *Toolchain) readAccount(ctx context.Context) (account, error) {
	accounts := store.Of[account](t.job.Store, "image_accounts")
	found, known, err := accounts.Get(t.Image.ID)
	if known || err != nil {
		return found, err
	}
	ctx, cancel := context.WithTimeout(ctx, accountTimeout)
	defer cancel()
	// The workspace's own mount takes the place of a VOLUME with exactly its path.
	volumes := slices.DeleteFunc(slices.Clone(t.Image.Volumes), func(volume string) bool { return volume == box.WorkspaceDir })
	output := head{room: 4 << 10}
	_, err = t.job.Engine.Run(ctx, docker.Spec{
		Image: t.Image.ID, Labels: docker.Temporary("helper"), User: "0:0", CapDrop: []string{"ALL"}, PidsLimit: 64,
		Command: append([]string{"/.pinbox/bin/perl", "-MCwd", "-e", accountScript}, volumes...),
	}, docker.Streams{Stdout: &output})
	if err != nil {
		return found, err
	}
	hiding := 0
	_, err = fmt.Sscan(output.String(), &found.Owner.UID, &found.Owner.GID, &found.Home, &found.Shell, &hiding)
	if hiding > 0 && hiding <= len(volumes) {
		found.Hiding = volumes[hiding-1]
	}
	found.Home = path.Clean(found.Home)
	if err != nil || min(found.Owner.UID, found.Owner.GID) < 0 || !path.IsAbs(found.Home) || isReserved(found.Home) {
		return found, fault.New(fault.Failed, "image_unusable", fmt.Sprintf("The image does not say who the user %s is.", quote(t.User)), remedy)
	}
	return found, accounts.Put(t.Image.ID, found)
}

// head keeps the start of what is written to it, and then refuses more.
type head struct {
	strings.Builder
	room int
}

func (h *head) Write(p []byte) (int, error) {
	if h.Len()+len(p) > h.room {
		return 0, io.ErrShortWrite
	}
	return h.Builder.Write(p)
}

// Runtime says how to run the toolchain's image, or one that has layers on top of it.
func (t *Toolchain) Runtime(final image.Image) box.Runtime {
	runtime := t.compile(final)
	runtime.Image, runtime.ImageTag, runtime.Config = final.ID, final.Tag, t.path
	runtime.Owner, runtime.Home, runtime.Shell = t.account.Owner, t.account.Home, t.account.Shell
	runtime.Granted, runtime.Withheld = t.gate.granted, t.gate.withheld
	has := envMap(final.Env, runtime.ContainerEnv)
	// An image built as root often keeps HOME=/root for every user.
	if has["HOME"] == "/root" {
		has["HOME"] = ""
	}
	defaults := []string{"HOME=" + cmp.Or(has["HOME"], runtime.Home), "LANG=" + cmp.Or(has["LANG"], "C.UTF-8"),
		"NODE_EXTRA_CA_CERTS=" + cmp.Or(has["NODE_EXTRA_CA_CERTS"], "/.pinbox/host-ca.crt")}
	runtime.ExecEnv = append(defaults, runtime.ExecEnv...)
	return runtime
}
