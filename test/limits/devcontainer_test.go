//go:build soak && linux

package limits

import (
	"archive/tar"
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
	"testing"

	"pinbox/backend/lab"
	"pinbox/backend/lab/engine"
	"pinbox/backend/lab/githost"
)

const fromParent = "FROM " + engine.ParentImage + "\n"

func (s *scene) withConfig(config string, more ...githost.Change) lab.Result {
	return s.create(append(more, githost.Files{".devcontainer.json": config})...)
}

func (s *scene) withDockerfile(text string, more ...githost.Change) lab.Result {
	return s.withConfig(`{"build": {"dockerfile": "Dockerfile"}}`, append(more, githost.Files{"Dockerfile": text})...)
}

func list(n int, format string) string { return strings.Join(numbered(n, format), ",") }

func TestDevcontainerJSON(t *testing.T) {
	s := newScene(t)
	variables := func(spelling string) func(int) lab.Result {
		return func(n int) lab.Result {
			return s.withConfig(`{"remoteEnv": {"A": "` + strings.Repeat(spelling+"{containerEnv:B}", n) + `"}}`)
		}
	}
	s.check([]limit{
		{name: "size", at: 256 * kib, says: "256 KB", warns: true, try: func(n int) lab.Result { return s.withConfig(padded(n, "{", " ", "}")) }},
		{name: "size of the file", at: 256 * kib, past: mib + 1, far: 100 * mib, says: "larger than 1 MB", warns: true, try: func(n int) lab.Result {
			return s.withConfig(padded(n, "{", " ", "}"))
		}},
		{name: "nesting", at: 10_000, far: 130_000, says: "max depth", warns: true, try: func(n int) lab.Result {
			return s.withConfig(`{"customizations": ` + strings.Repeat("[", n-1) + strings.Repeat("]", n-1) + "}")
		}},
		{name: "variables", at: 1000, far: 14_000, says: "1000 variables", warns: true, try: variables("$")},
		{name: "escaped variables", at: 1000, far: 11_000, says: "1000 variables", warns: true, try: variables(`\u0024`)},
		{name: "folder", at: 2 * kib, far: 200 * kib, says: "longer than 2 KB", warns: true, try: func(n int) lab.Result {
			config := `{"workspaceFolder": "` + padded(n, "/", strings.Repeat("a", 99)+"/", "x") + `"`
			if n > 4*kib {
				config += `, "workspaceMount": "target=` + strings.Repeat("${containerWorkspaceFolder}", 999) + `"`
			}
			return s.withConfig(config + "}")
		}},
		// The folder holds n variables, and each of 30 settings holds the folder 30 times.
		{name: "variables in variables", at: 1, far: 110, says: "more than 1 MB", warns: true, try: func(n int) lab.Result {
			return s.withConfig(fmt.Sprintf(`{"workspaceFolder": "/%s", "containerEnv": {"A": %q}, "remoteEnv": {%s}}`,
				strings.Repeat("${containerEnv:A}/", n), strings.Repeat("a", min(n*n*n*kib, 32*kib)),
				list(30, `"V%d": "`+strings.Repeat("${containerWorkspaceFolder}", 29)+`"`)))
		}},
		{name: "commands", at: 100, far: 15_000, says: "more than 100 commands", warns: true, try: func(n int) lab.Result {
			return s.withConfig(`{"userEnvProbe": "none", "postCreateCommand": {` + list(n, `"%d":"true"`) + "}}")
		}},
		{name: "mounts", at: 100, far: 12_000, says: "more than 100 mounts", warns: true, try: func(n int) lab.Result {
			return s.withConfig(`{"mounts": [` + list(n, `"target=/m%d"`) + "]}")
		}},
		{name: "requests", at: 100, far: 25_000, says: "more than 100 things", warns: true, try: func(n int) lab.Result {
			result := s.withConfig(`{"capAdd": [` + list(n, `"C%d"`) + "]}")
			result.Stderr = strings.Replace(result.Stderr, "warning: The dev container was not granted", "", 1)
			return result
		}},
	})
}

func TestDockerfiles(t *testing.T) {
	s := newScene(t)
	manyFiles := githost.Files{}
	for _, name := range numbered(3000, "src/f%d") {
		manyFiles[name] = ""
	}
	s.check([]limit{
		{name: "size", at: mib, far: 100 * mib, says: "larger than 1 MB", warns: true, try: func(n int) lab.Result {
			return s.withDockerfile(padded(n, fromParent, "# a comment\n", "\n"))
		}},
		{name: "stages", at: 1000, far: 45_000, says: "more than 1000 stages", warns: true, try: func(n int) lab.Result {
			return s.withDockerfile(strings.Join(numbered(n-1, "FROM scratch AS s%d\n"), "") + fromParent)
		}},
		// The lab has one image.
		{name: "images", at: 1, past: 101, far: 40_000, says: "more than 100 images", warns: true, try: func(n int) lab.Result {
			return s.withDockerfile(fromParent + strings.Join(numbered(n-1, "COPY --from=i%d a b\n"), ""))
		}},
		{name: "arguments in arguments", at: 1, past: 8, far: 3000, says: "grow too large", warns: true, try: func(n int) lab.Result {
			return s.withDockerfile("ARG A=" + strings.Repeat("a", 50) + "\nARG B=" + strings.Repeat("${A//a/", n) + "a" + strings.Repeat("}", n) + "\n" + fromParent)
		}},
		// Docker 20.10 itself fails on a COPY with dozens of sources.
		{name: "sources", at: 3, past: 1001, far: 70_000, says: "more than 1000 sources", warns: true, try: func(n int) lab.Result {
			return s.withDockerfile(fromParent+"COPY "+strings.Join(numbered(n, "src/f%d"), " \\\n")+" /d/\n", manyFiles)
		}},
		{name: "ignore patterns", at: 5000, far: 100_000, says: "more than 5000 patterns", warns: true, try: func(n int) lab.Result {
			return s.withDockerfile(fromParent+"COPY . /d/\n", manyFiles, githost.Files{".dockerignore": strings.Join(numbered(n, "*/*x%d\n"), "")})
		}},
	})
}

// serveFeatures serves /SIZE/ANYTHING.tgz as an archive of that many bytes, a multiple of 512.
func serveFeatures(w http.ResponseWriter, r *http.Request) {
	size, _ := strconv.ParseInt(path.Base(path.Dir(r.URL.Path)), 10, 64)
	archive := tar.NewWriter(w)
	for _, file := range [][2]string{{"devcontainer-feature.json", fmt.Sprintf(`{"id": %q}`, r.URL.Path)}, {"install.sh", "#!/bin/sh\n"}} {
		_ = archive.WriteHeader(&tar.Header{Name: file[0], Size: int64(len(file[1])), Mode: 0o755})
		_, _ = io.WriteString(archive, file[1])
	}
	size -= 7 * 512 // Three headers, two small files and the end.
	_ = archive.WriteHeader(&tar.Header{Name: "padding", Size: size, Format: tar.FormatGNU})
	_, _ = io.CopyN(archive, letters{}, size)
	_ = archive.Close()
}

func TestFeatures(t *testing.T) {
	s := newScene(t)
	address := s.Serve(http.HandlerFunc(serveFeatures))
	published := func(count, size int) lab.Result {
		return s.withConfig(`{"features": {` + list(count, fmt.Sprintf(`"https://%s/%d/%%d.tgz": {}`, address, size)) + "}}")
	}
	local := func(count int, spec string) githost.Files {
		files := githost.Files{}
		for _, dir := range numbered(count, "f%d/") {
			files[dir+"devcontainer-feature.json"], files[dir+"install.sh"] = spec, "#!/bin/sh\n"
		}
		return files
	}
	s.check([]limit{
		{name: "count", at: 50, far: 10_000, says: "more than 50 Features", warns: true, try: func(n int) lab.Result {
			return s.withConfig(`{"features": {`+list(n, `"./f%d": {}`)+"}}", local(n, "{}"))
		}},
		{name: "mentions", at: 200, far: 5000, says: "more than 200 times", warns: true, try: func(n int) lab.Result {
			return s.withConfig(`{"features": {` + list(n, `"https://`+address+`/4096/same.tgz?%d": {}`) + "}}")
		}},
		{name: "metadata", at: 256 * kib, far: mib, says: "256 KB", warns: true, try: func(n int) lab.Result {
			return s.withConfig(`{"features": {"./f0": {}}}`, local(1, padded(n, "{", " ", "}")))
		}},
		{name: "size", at: 100 * mib, past: 100*mib + 512, far: 1 << 40, says: "larger than 100 MB", try: func(n int) lab.Result { return published(1, n) }},
		{name: "size in all", at: 3, far: 50, says: "300 MB in all", warns: true, try: func(n int) lab.Result { return published(n, 100*mib) }},
	})
}
