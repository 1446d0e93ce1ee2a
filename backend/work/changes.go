package work

import (
	"bytes"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxFiles = 10_000
	// largestShown is largest_shown in scripts/shared.sh.
	largestShown = 4 << 20
	// A reply holds firstBudget of patch text, or patchBudget when paths were asked for. One file
	// may take longPatch of that, unless it alone was asked for.
	patchBudget = 3 * largestShown
	firstBudget = 1 << 20
	longPatch   = 128 << 10
	// maxStream bounds what a helper may stream to a file or a terminal.
	maxStream = 16 << 30
)

// Changes is how a sandbox's files, or a pull request's, differ from Base.
type Changes struct {
	Base string `json:"base"`
	Log
	Files []File `json:"files"`
	// Nested lists untracked repositories inside the workspace, whose files are not compared.
	Nested []string `json:"nested,omitempty"`
	// FileCount, Added and Removed also count the files past the limit of the list.
	FileCount int `json:"file_count"`
	Added     int `json:"added"`
	Removed   int `json:"removed"`
}

// Log is the newest 250 of CommitCount commits.
type Log struct {
	Commits     []Commit `json:"commits"`
	CommitCount int      `json:"commit_count"`
}

// Commit is one line of a Log.
type Commit struct {
	ID      string `json:"id"`
	Author  string `json:"author"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
}

// Content says what became of a file's patch.
type Content string

// The kinds of content.
const (
	// Text is in Patch, which is empty when only the name or the mode changed.
	Text   Content = "text"
	Binary Content = "binary"
	Huge   Content = "huge"
	// Long is sent only when that file alone is asked for.
	Long Content = "long"
	// Pending did not fit in this reply. Ask for it by its path.
	Pending Content = "pending"
)

// File is one changed file.
type File struct {
	Path    string `json:"path"`
	OldPath string `json:"old_path,omitempty"`
	// Status is added, modified, deleted or renamed.
	Status      string  `json:"status"`
	Uncommitted bool    `json:"uncommitted"`
	Added       int     `json:"added"`
	Removed     int     `json:"removed"`
	OldMode     string  `json:"old_mode"`
	Mode        string  `json:"mode"`
	OldSize     int     `json:"old_size"`
	Size        int     `json:"size"`
	Content     Content `json:"content"`
	// Patch holds the hunks, with no file header.
	Patch string `json:"patch"`
}

var statuses = map[byte]string{'A': "added", 'M': "modified", 'T': "modified", 'D': "deleted", 'R': "renamed"}

// read takes a record of the log, and reports whether kind was one.
func (l *Log) read(kind string, r *records) bool {
	switch kind {
	case "commits":
		l.Commits, l.CommitCount = []Commit{}, r.number()
	case "commit":
		l.Commits = append(l.Commits, Commit{ID: r.id(), Author: strings.TrimSpace(r.text()), Date: r.text(), Subject: strings.TrimSpace(r.text())})
	default:
		return false
	}
	return true
}

// read takes a report that ends with record_diff. The patch goes to query.Patch, or else into the files.
func (c *Changes) read(r *records, query DiffQuery) error {
	sizes, huge, uncommitted, counted := map[string]int{}, map[string]int{}, map[string]bool{}, 0
	c.Files = []File{}
	defer c.quoteNames()
	return r.each(func(kind string) {
		switch {
		case c.Log.read(kind, r):
		case kind == "uncommitted":
			path := r.text()
			uncommitted[path] = true
			if strings.HasSuffix(path, "/") && len(query.Paths) == 0 {
				c.Nested = append(c.Nested, path)
			}
		case kind == "huge":
			path := r.text()
			huge[path] = r.number()
		case kind == "size":
			id := r.id()
			sizes[id] = r.number()
		case strings.HasPrefix(kind, ":"):
			file := readRaw(kind[1:], r, sizes)
			file.Uncommitted, file.Size = uncommitted[file.Path], max(file.Size, huge[file.Path])
			if c.FileCount++; c.FileCount <= maxFiles {
				c.Files = append(c.Files, file)
			}
		case kind != "":
			c.readCounts(kind, r, counted)
			counted++
		case query.Patch != nil:
			r.err = copyBounded(io.MultiWriter(query.Patch, &lineCounter{changes: c}), r)
		default:
			r.err = c.readPatches(r, query)
		}
	})
}

// quoteNames keeps apart the names that are not UTF-8, which JSON would mangle. Such a file cannot be
// asked for by its name, so a patch that did not fit will never come.
func (c *Changes) quoteNames() {
	for i := range c.Files {
		file := &c.Files[i]
		for _, name := range []*string{&file.Path, &file.OldPath} {
			if utf8.ValidString(*name) {
				continue
			}
			if *name = strconv.Quote(*name); file.Content == Pending || file.Content == Long {
				file.Content = Huge
			}
		}
	}
}

func readRaw(line string, r *records, sizes map[string]int) File {
	fields := strings.Fields(line)
	if r.require(len(fields) == 5 && statuses[fields[4][0]] != ""); r.err != nil {
		return File{}
	}
	file := File{
		OldMode: fields[0], Mode: fields[1], OldSize: sizes[fields[2]], Size: sizes[fields[3]],
		Status: statuses[fields[4][0]], Path: r.text(), Content: Pending,
	}
	if file.Status == "renamed" {
		file.OldPath, file.Path = file.Path, r.text()
	}
	return file
}

// readCounts takes a line of --numstat, which come in the order of the files.
func (c *Changes) readCounts(line string, r *records, index int) {
	fields := strings.SplitN(line, "\t", 3)
	if r.require(len(fields) == 3); r.err != nil {
		return
	}
	if fields[2] == "" { // A rename's two names follow.
		r.text()
		r.text()
	}
	added, notText := strconv.Atoi(fields[0])
	removed, _ := strconv.Atoi(fields[1])
	c.Added, c.Removed = c.Added+added, c.Removed+removed
	if index >= len(c.Files) {
		return
	}
	file := &c.Files[index]
	file.Added, file.Removed = added, removed
	if notText != nil {
		file.Content = Binary
		if max(file.Size, file.OldSize) > largestShown {
			file.Content = Huge
		}
	}
}

// readPatches shares the patch out among the files, until the budget is spent.
func (c *Changes) readPatches(r *records, query DiffQuery) error {
	budget, perFile := firstBudget, longPatch
	if len(query.Paths) > 0 {
		budget = patchBudget
	}
	if len(query.Paths) > 0 && len(c.Files) == 1 {
		perFile = patchBudget
	}
	for i := 0; i < len(c.Files) && budget > 0 && !r.atEnd(); i++ {
		hunks, whole := readHunks(r, perFile)
		// A change of type, as from a file to a link, is printed as a deletion and an addition.
		file := &c.Files[i]
		if file.Status == "modified" && !strings.HasPrefix(file.Mode, file.OldMode[:min(2, len(file.OldMode))]) {
			more, wholeToo := readHunks(r, perFile)
			hunks, whole = append(hunks, more...), whole && wholeToo
		}
		switch {
		case file.Content != Pending:
		case whole:
			file.Content, file.Patch = Text, string(hunks)
			budget -= len(hunks)
		case perFile == patchBudget:
			file.Content = Huge
		default:
			file.Content = Long
		}
	}
	if r.atEnd() {
		return nil
	}
	return errEnough
}

// readHunks reads one file's part of a patch, and keeps its hunks if they fit in limit.
func readHunks(r *records, limit int) (hunks []byte, whole bool) {
	const header = "diff --git "
	inHunks, lineStart := false, true
	for {
		part, err := r.ReadSlice('\n')
		inHunks = inHunks || lineStart && bytes.HasPrefix(part, []byte("@@ "))
		if inHunks && len(hunks) <= limit {
			hunks = append(hunks, part...)
		}
		lineStart = err == nil
		if next, _ := r.Peek(len(header)); len(next) == 0 || lineStart && string(next) == header {
			return hunks, len(hunks) <= limit
		}
	}
}

// lineCounter adds up the lines that a patch adds and removes.
type lineCounter struct {
	changes         *Changes
	midLine, inHunk bool
}

func (l *lineCounter) Write(patch []byte) (int, error) {
	for line := range bytes.Lines(patch) {
		switch {
		case l.midLine:
		case line[0] == '@' || line[0] == 'd':
			l.inHunk = line[0] == '@'
		case l.inHunk && line[0] == '+':
			l.changes.Added++
		case l.inHunk && line[0] == '-':
			l.changes.Removed++
		}
		l.midLine = line[len(line)-1] != '\n'
	}
	return len(patch), nil
}

func copyBounded(w io.Writer, r io.Reader) error {
	n, err := io.Copy(w, io.LimitReader(r, maxStream))
	if n == maxStream {
		return errTooMuch
	}
	return err
}
