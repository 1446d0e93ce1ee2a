//go:build soak && linux

package limits

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"pinbox/backend/lab"
)

// longestArgument is what Linux lets one argument have.
const longestArgument = 128*kib - 1

func TestWhatUsersType(t *testing.T) {
	s := newScene(t)
	s.StartKeyring()
	s.setSecret(20)
	add := func(flags ...string) lab.Result {
		return s.pinbox(append([]string{"repo", "add", s.fresh("acme/other")}, flags...)...)
	}
	createWith := func(flags ...string) lab.Result { return s.pinbox(append([]string{"create", "acme/app"}, flags...)...) }
	s.check([]limit{
		{name: "source", at: 4096, far: longestArgument, says: "longer than 4,096", try: func(n int) lab.Result {
			return s.pinbox("create", padded(n, s.repo.WebURL()+"/tree/main/", "dir/", "x"))
		}},
		{name: "default base", at: 4096, far: longestArgument, says: "longer than 4,096", try: func(n int) lab.Result {
			return add("--default-base", padded(n, "", "topic/", "x"))
		}},
		{name: "ref to create", at: 3000, past: 4097, far: longestArgument, says: "longer than 4,096", try: func(n int) lab.Result {
			ref := padded(n, "", strings.Repeat("a", 99)+"/", "x")
			if n < 4096 { // The host keeps a ref in a file, whose whole path has that limit.
				s.repo.Branch("main", ref)
			}
			return createWith("--ref", ref)
		}},
		{name: "name", at: 56, far: longestArgument, says: "up to 56", try: func(n int) lab.Result { return createWith("--name", strings.Repeat("a", n)) }},
		{name: "depth", at: 1_000_000, far: 1 << 62, says: "1 to 1000000", try: func(n int) lab.Result { return createWith("--depth", fmt.Sprint(n)) }},
		{name: "profile id", at: 48, far: longestArgument, says: "up to 48", try: func(n int) lab.Result { return add("--id", strings.Repeat("a", n)) }},
		{name: "profile name", at: 200, far: 60_000, says: "up to 200", try: func(n int) lab.Result { return add("--name", strings.Repeat("é", n)) }},
		{name: "credentials", at: 100, far: 20_000, says: "100 credentials", try: func(n int) lab.Result {
			return add(numbered(n, "--submodule-credential=h%d.test=token")...)
		}},
		{name: "diff paths", at: 500, far: 50_000, says: "500 paths", try: func(n int) lab.Result {
			return s.pinbox(append([]string{"diff", "witness"}, numbered(n, "f%d")...)...)
		}},
		{name: "commit message", at: 64 * kib, far: longestArgument, says: "64 KiB", try: func(n int) lab.Result {
			s.Shell("witness", "echo more >>notes")
			return s.pinbox("push", "witness", "--commit", strings.Repeat("m", n))
		}},
	})
}

type letters struct{}

func (letters) Read(p []byte) (int, error) { return copy(p, strings.Repeat("a", len(p))), nil }

func (s *scene) setSecret(size int) lab.Result {
	cmd := s.capped("secret", "set", "token")
	cmd.Stdin = io.LimitReader(letters{}, int64(size))
	return s.run(cmd)
}

func TestWhatUsersSave(t *testing.T) {
	s := newScene(t)
	s.StartKeyring()
	s.WriteFile(filepath.Join(s.Home, "secrets", "env"), "")
	s.MustPinbox("repo", "add", "acme/app", "--env-file", "env")
	s.MustPinbox("create", "app", "--name", "env")
	// The file ends by setting LAST.
	withEnv := func(content string) lab.Result {
		s.WriteFile(filepath.Join(s.Home, "secrets", "env"), content)
		return s.pinbox("exec", "env", "--", "bash", "-c", `test "$LAST"`)
	}
	withFile := func(folder, flag, start string) func(int) lab.Result {
		return func(n int) lab.Result {
			name := s.fresh("with")
			s.Host.Repo("acme/" + name).Commit("main")
			s.WriteFile(filepath.Join(s.Home, folder, name), padded(n, start, "# a comment\n", "\n"))
			if result := s.pinbox("repo", "add", "acme/"+name, flag, name); result.Code != 0 {
				return result
			}
			return s.pinbox("create", name)
		}
	}
	s.check([]limit{
		{name: "env file", at: mib, far: 200 * mib, says: "at most 1 MB", try: func(n int) lab.Result {
			return withEnv(padded(n, "", "A=1\n", "=1\nLAST=1\n"))
		}},
		{name: "env value", at: 128*kib - 1, far: mib - 1, says: "over 128 KB", try: func(n int) lab.Result { return withEnv(padded(n, "LAST=", "x", "")) }},
		{name: "env variables", at: 10_000, far: 110_000, says: "more than 10,000", try: func(n int) lab.Result {
			return withEnv(strings.Join(numbered(n-1, "V%d=\n"), "") + "LAST=1")
		}},
		{name: "hook file", at: mib, far: 200 * mib, says: "at most 1 MB", try: withFile("hooks", "--hook-file", "#!/bin/sh\n")},
		{name: "layer file", at: mib, far: 200 * mib, says: "at most 1 MB", try: withFile("layers", "--image-layer-file", "RUN true\n")},
		{name: "secret", at: 2560, far: 1 << 40, says: "2560 bytes", try: s.setSecret},
	})
}
