package work

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"strconv"
)

const (
	maxField = 64 << 10
	// maxReport bounds all that one script may say about a workspace, apart from contents.
	maxReport = 64 << 20
)

var (
	errGarbled = errors.New("garbled report")
	objectID   = regexp.MustCompile(`^[0-9a-f]{40}([0-9a-f]{24})?$`)
)

// records reads a script's report: NUL-ended fields, each record led by its kind. After a
// failure it returns zero values, and err says why.
type records struct {
	*bufio.Reader
	read int
	err  error
}

func newRecords(r io.Reader) *records { return &records{Reader: bufio.NewReaderSize(r, maxField)} }

// each calls handle with the kind of each record, to read the rest of it.
func (r *records) each(handle func(kind string)) error {
	for r.err == nil && !r.atEnd() {
		handle(r.text())
	}
	return r.err
}

func (r *records) atEnd() bool {
	_, err := r.Peek(1)
	return err != nil
}

func (r *records) text() string {
	if r.err != nil {
		return ""
	}
	field, err := r.ReadSlice(0)
	r.read += len(field)
	r.require(err == nil && r.read <= maxReport)
	if r.err != nil {
		return ""
	}
	return string(field[:len(field)-1])
}

func (r *records) number() int {
	n, err := strconv.Atoi(r.text())
	r.require(err == nil && n >= 0)
	return n
}

func (r *records) id() string {
	id := r.text()
	r.require(objectID.MatchString(id))
	return id
}

func (r *records) require(wellFormed bool) {
	if !wellFormed {
		r.err = errGarbled
	}
}
