package main

import (
	"os"
	"path/filepath"
	"time"
)

func (b *bench) exec() {
	b.MustPinbox("create", b.repository("bench/small", small, 1).FullName, "--name", "box")
	container := b.Docker("ps", "--quiet", "--filter", "label="+b.Label, "--filter", "name=box")
	b.runs *= 5 // They are short, and so noisy.
	times := b.race(nil, b.command("pinbox", "exec", "box", "--", "true"), b.command("docker", "exec", container, "true"))
	b.add(row{name: "exec", input: "true", ours: times[0], peer: "docker exec", theirs: times[1], within: 1.2})
}

func (b *bench) fork() {
	repo := b.repository("bench/large", large, 1)
	b.MustPinbox("create", repo.FullName, "--name", "source")
	b.Shell("source", "echo '// edit' >>src/strings/strings.go && rm src/strings/reader.go && echo new >notes.txt")
	times := b.race(nil, func() time.Duration {
		took, _ := b.time(b.overlaid("fork", "source", "--name", "forked"))
		b.Shell("forked", "test -e notes.txt && test ! -e src/strings/reader.go")
		b.MustPinbox("rm", "forked", "--force")
		return took
	}, b.creates(b.overlaid, &repo))
	b.add(row{name: "fork", input: size(repo) + ", 3 changed", ours: times[0], peer: "a cached create", theirs: times[1], within: 2})
}

func (b *bench) status() {
	b.inside("git status inside", func(cli) {}, "git status")
}

// build compiles gofmt and its part of the standard library from the workspace, with this machine's Go tools.
func (b *bench) build() {
	script := "CGO_ENABLED=0 GOCACHE=/workspace/cache bin/go build -a -buildvcs=false -o gofmt cmd/gofmt"
	if b.quick {
		script = "bin/go tool compile -V" // Only the whole tree builds.
	}
	b.Must("tar", "-cf", "tools.tar", "-C", b.goRoot(), "bin/go", "pkg", "VERSION", "go.env")
	b.inside("go build inside", func(pinbox cli) {
		unpack := pinbox("exec", "box", "--", "tar", "-x")
		archive, err := os.Open(filepath.Join(b.Dir, "tools.tar"))
		b.check(err)
		defer archive.Close()
		unpack.Stdin = archive
		b.must(unpack)
	}, script)
}

// inside times a script by the sandbox's own clock, on a copy-on-write workspace and on a plain volume.
func (b *bench) inside(name string, prepare func(cli), script string) {
	repo := b.repository("bench/large", large, 1)
	var contenders []contender
	for _, pinbox := range []cli{b.overlaid, b.copying()} {
		b.must(pinbox("create", repo.FullName, "--name", "box"))
		prepare(pinbox)
		contenders = append(contenders, func() time.Duration {
			_, clock := b.time(pinbox("exec", "box", "--", "sh", "-ec", `start=$(date +%s%N); `+script+` >&2; echo $(($(date +%s%N) - start))ns`))
			took, err := time.ParseDuration(clock)
			b.check(err)
			return took
		})
	}
	times := b.race(nil, contenders...)
	b.add(row{name: name, input: size(repo), ours: times[0], peer: "on a plain volume", theirs: times[1], within: 1.2})
}
