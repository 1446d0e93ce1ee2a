package devcontainer

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/moby/patternmatcher"
	"github.com/moby/patternmatcher/ignorefile"

	"pinbox/backend/fault"
	"pinbox/backend/image"
)

var errChanged = fault.New(fault.Conflict, "context_changed", "The files of the build changed while it read them.", "Try again.")

// selection is the part of a folder that a build reads. Only that is sent to the engine, so its
// digest covers all that can shape the image, and other files can change without a new build.
type selection struct {
	Dir string
	// Sources are the patterns of a Dockerfile's COPY, and Ignore is a .dockerignore.
	Sources []string
	Ignore  []byte
}

type entry struct {
	// kind is l, d or f, and then x if it is executable.
	kind, path, link string
}

// digest returns a hash of the names, modes and content of the files.
func (w *workspace) digest(ctx context.Context, s selection) (string, error) {
	digest, err := w.remember("digest "+image.Digest(s), s.Dir, func() ([]byte, error) {
		sum, err := w.pack(ctx, s, "", tar.NewWriter(io.Discard))
		return []byte(sum), err
	})
	return string(digest), err
}

// contents writes the files below a folder of a build's context, and fails unless they still have
// this digest: a sandbox that is being rebuilt must not put other files under a shared tag.
func (w *workspace) contents(ctx context.Context, s selection, digest, below string) image.Contents {
	return func(archive *tar.Writer) error {
		sum, err := w.pack(ctx, s, below, archive)
		if err == nil && sum != digest {
			return errChanged
		}
		return err
	}
}

func (w *workspace) pack(ctx context.Context, s selection, below string, archive *tar.Writer) (string, error) {
	entries, err := w.list(ctx, s)
	if err != nil || len(entries) == 0 {
		return "", err
	}
	var questions strings.Builder
	for _, e := range entries {
		if e.kind[0] == 'f' {
			questions.WriteString(question("read", path.Join(s.Dir, e.path)))
		}
	}
	if err := w.send(ctx, questions.String()); err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, e := range entries {
		header := &tar.Header{Name: below + e.path, Linkname: e.link, Mode: 0o644, ModTime: time.Now()}
		header.Typeflag = map[byte]byte{'l': tar.TypeSymlink, 'd': tar.TypeDir, 'f': tar.TypeReg}[e.kind[0]]
		if strings.HasSuffix(e.kind, "x") {
			header.Mode = 0o755
		}
		if header.Typeflag == tar.TypeReg {
			header.Size, err = w.next(e.path)
		}
		if err == nil {
			err = archive.WriteHeader(header)
		}
		if err == nil {
			fmt.Fprintf(hash, "%q %d\n", e, header.Size)
			_, err = io.CopyN(io.MultiWriter(hash, archive), w.answers, header.Size)
		}
		if err != nil {
			w.close() // Answers are still on their way.
			return "", err
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}

func (w *workspace) list(ctx context.Context, s selection) ([]entry, error) {
	if len(s.Sources) == 0 {
		return nil, nil
	}
	rules, _ := ignorefile.ReadAll(bytes.NewReader(s.Ignore))
	if len(rules) > maxIgnorePatterns {
		return nil, unusable("its .dockerignore has more than %d patterns", maxIgnorePatterns)
	}
	if s.Sources = slices.Compact(slices.Sorted(slices.Values(s.Sources))); len(s.Sources) > maxSources {
		return nil, unusable("its Dockerfile copies from more than %d sources", maxSources)
	}
	ignored, err := patternmatcher.New(rules)
	if err != nil {
		return nil, unusable("its .dockerignore has a bad pattern: %v", err)
	}
	patterns, prefixes := splitSources(s.Sources)
	answer, err := w.ask(ctx, maxListBytes, "walk", s.Dir, prefixes...)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, unusable("the folder %s does not exist", quote(s.Dir))
	} else if err != nil {
		return nil, err
	}
	var entries []entry
	for row := range slices.Chunk(fields(answer), 3) {
		e := entry{kind: row[0], path: row[1], link: row[2]}
		selected, followed := e.match(patterns)
		if followed && !slices.Equal(s.Sources, []string{"."}) { // The link may lead anywhere in the folder.
			return w.list(ctx, selection{Dir: s.Dir, Sources: []string{"."}, Ignore: s.Ignore})
		}
		if !selected || strings.HasPrefix(e.path, ".pinbox.") {
			continue
		}
		if skip, _ := ignored.MatchesOrParentMatches(e.path); !skip {
			entries = append(entries, e)
		}
	}
	return entries, nil
}

// splitSources returns each pattern's parts, and the text that all its matches start with.
func splitSources(sources []string) (patterns [][]string, prefixes []string) {
	for _, source := range sources {
		if before, _, deep := strings.Cut(source, "**"); deep {
			source, _ = path.Split(before)
		}
		source = path.Join("/", source)[1:]
		patterns = append(patterns, strings.FieldsFunc(source, func(r rune) bool { return r == '/' }))
		prefixes = append(prefixes, source[:strings.IndexAny(source+"*", "*?[\n")])
	}
	return patterns, prefixes
}

// match reports whether the entry is a pattern's match, is inside one or is on the way to one, and
// whether it is a link that the builder would follow.
func (e entry) match(patterns [][]string) (selected, followed bool) {
	parts := strings.Split(e.path, "/")
	for _, pattern := range patterns {
		shared := min(len(parts), len(pattern))
		matches, _ := path.Match(path.Join(pattern[:shared]...), path.Join(parts[:shared]...))
		if matches && (len(parts) >= len(pattern) || e.kind[0] != 'f') {
			selected = true
			followed = followed || e.kind[0] == 'l' && len(parts) <= len(pattern)
		}
	}
	return selected, followed
}
