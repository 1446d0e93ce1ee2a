package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"pinbox/backend/lab/githost"
)

func (b *bench) create(t tree) {
	original := b.repository("bench/tree", t, 1)
	repo, twins := original, 0
	contenders := []contender{b.creates(b.overlaid, &repo), b.peer(&repo), b.creates(b.copying(), &repo)}
	measure := func(what string, target float64, prepare func()) {
		times := b.race(prepare, contenders...)
		b.add(row{name: what, input: size(original), ours: times[0], peer: peerName, theirs: times[1], copied: times[2], faster: target})
	}
	measure("cached commit", t.cached, nil)
	measure("new commit", t.fresh, editor(original))
	measure("first use", t.first, func() {
		twins++
		repo = b.twin(original, fmt.Sprint("bench/twin", twins))
	})
}

func (b *bench) floor() {
	repo := b.repository("bench/small", small, 1)
	times := b.race(nil, b.creates(b.overlaid, &repo), func() time.Duration {
		took, id := b.time(b.Command("docker", "run", "--detach", "--label", b.Label, b.Getenv("PINBOX_BASE_IMAGE"), "sleep", "600"))
		b.Docker("rm", "--force", id)
		return took
	})
	b.add(row{name: "cached commit", input: size(repo), ours: times[0], peer: "the floor: docker run --detach", theirs: times[1]})
}

func (b *bench) submodules() {
	repo := b.Host.Repo("bench/parent")
	var modules []githost.Change
	for i := range 20 {
		module := b.repository(fmt.Sprint("bench/module", i), small, 1)
		modules = append(modules, githost.Submodule(fmt.Sprint("modules/", i), module.URL(), module.Head("main")))
	}
	repo.Commit("main", modules...)
	// A failed submodule leaves a ready sandbox, which would be quick for the wrong reason.
	b.MustPinbox("create", repo.FullName, "--name", "whole")
	b.Shell("whole", `test "$(ls -d modules/*/src | wc -l)" = 20`)
	times := b.race(nil, b.creates(b.overlaid, &repo), b.peer(&repo))
	b.add(row{name: "cached commit", input: "20 submodules", ours: times[0], peer: peerName, theirs: times[1], faster: 4})
}

func (b *bench) profile() {
	plain := b.repository("bench/plain", small, 1)
	profiled := b.twin(plain, "bench/profiled")
	b.WriteFile(filepath.Join(b.Home, "secrets", "bench.env"), "MODE=bench\n")
	b.WriteFile(filepath.Join(b.Home, "layers", "bench.Dockerfile"), "RUN touch /tmp/layer\n")
	b.MustPinbox("repo", "add", profiled.URL(), "--id", "profiled", "--env-file", "bench.env", "--image-layer-file", "bench.Dockerfile")
	b.MustPinbox("create", profiled.FullName, "--name", "applied")
	b.Shell("applied", `test "$MODE" = bench && test -e /tmp/layer`)
	times := b.race(nil, b.creates(b.overlaid, &profiled), b.creates(b.overlaid, &plain))
	b.add(row{name: "cached commit with a profile", input: "env file and layer", ours: times[0], peer: "without one", theirs: times[1], within: 1.1})
}

func (b *bench) dockerfile() {
	repo := b.repository("bench/toolchain", small, 1)
	repo.Commit("main", githost.Files{
		".devcontainer/devcontainer.json": `{"build": {"dockerfile": "Dockerfile"}, ` + quickPeer + `}`,
		".devcontainer/Dockerfile":        "FROM " + b.Getenv("PINBOX_BASE_IMAGE") + "\nCOPY tool /usr/local/share/\nRUN cp /usr/local/share/tool /built\n",
		".devcontainer/tool":              "tool\n",
	})
	b.MustPinbox("create", repo.FullName, "--name", "first")
	b.Shell("first", "test -e /built")
	times := b.race(nil, b.creates(b.overlaid, &repo), b.peer(&repo))
	b.add(row{name: "second sandbox", input: "Dockerfile config", ours: times[0], peer: peerName, theirs: times[1], faster: 2})
}

// otherUser has an image whose user is not the base image's, as most public images have.
func (b *bench) otherUser() {
	repo := b.repository("bench/large", large, 1)
	repo.Commit("main", githost.Files{
		".devcontainer/devcontainer.json": fmt.Sprintf(`{"image": %q, "containerUser": "root", %s}`, b.Getenv("PINBOX_BASE_IMAGE"), quickPeer),
	})
	times := b.race(editor(repo), b.creates(b.overlaid, &repo), b.peer(&repo))
	b.add(row{name: "new commit, dev container as root", input: size(repo), ours: times[0], peer: peerName, theirs: times[1], faster: 2})
}

func (b *bench) discovery() {
	for i := range 5000 {
		b.Host.Repo(fmt.Sprintf("bench/project-%04d", i))
	}
	b.Host.Intercept(githost.Latency(50 * time.Millisecond))
	lists := func(name string, args ...string) contender {
		return func() time.Duration {
			took, listing := b.time(b.Command(name, args...))
			if !strings.Contains(listing, "project-0000") || !strings.Contains(listing, "project-4999") {
				b.t.Fatalf("%s did not list every repository", name)
			}
			return took
		}
	}
	times := b.race(nil, lists("pinbox", "browse", "--json"), lists("gh", "api", "--paginate", "user/repos?per_page=100&sort=updated"))
	b.add(row{name: "browse", input: "5,000 repositories, 50 ms a request", ours: times[0], peer: "gh api --paginate", theirs: times[1], faster: 3})
}
