package checkout

import (
	"cmp"
	"strconv"
	"strings"
)

// maxReportBytes bounds what a repository can make Pinbox hold: about 100,000 lines.
const maxReportBytes = 16 << 20

// records gathers a script's NUL-ended records, and drops what comes after the limit.
type records struct {
	text strings.Builder
	cut  bool
}

func (r *records) Write(data []byte) (int, error) {
	if r.cut = r.cut || r.text.Len()+len(data) > maxReportBytes; !r.cut {
		r.text.Write(data)
	}
	return len(data), nil
}

// report is what a script said about one repository.
type report struct {
	// ready is the marker that it wrote, and before is the one that it found.
	ready, before string
	// kept says that the previous commit's submodules are still in place.
	kept    bool
	usesLFS bool
	// unreadable says that .gitmodules could not be read.
	unreadable bool
	bytes      int64
	// gitlinks maps a path to a commit. settings are those of .gitmodules and .lfsconfig.
	gitlinks, settings map[string]string
	pointers           []pointer
	// skipped maps a folder to why it was not filled.
	skipped map[string]string
}

// pointer is an LFS file whose content is absent.
type pointer struct{ id, path string }

func (r *records) report() report {
	found := report{unreadable: r.cut, gitlinks: map[string]string{}, settings: map[string]string{}, skipped: map[string]string{}}
	whole := r.text.String()
	for record := range strings.SplitSeq(whole[:strings.LastIndexByte(whole, 0)+1], "\x00") {
		switch kind, text, _ := strings.Cut(record, " "); kind {
		case "ready":
			found.ready = text
		case "before":
			found.before = text
		case "kept":
			found.kept = true
		case "lfs":
			found.usesLFS = true
		case "unreadable":
			found.unreadable = true
		case "bytes":
			found.bytes, _ = strconv.ParseInt(text, 10, 64)
		case "gitlink":
			commit, path, _ := strings.Cut(text, "\t")
			found.gitlinks[path] = commit
		case "setting":
			key, value, _ := strings.Cut(text, "\n")
			found.settings[key] = value
		case "pointer":
			id, path, _ := strings.Cut(text, " ")
			found.pointers = append(found.pointers, pointer{id: id, path: path})
		case "gone", "occupied":
			found.skipped[text] = kind
		}
	}
	return found
}

// lfsServer is the URL that .lfsconfig names, if any.
func (r report) lfsServer() string {
	return cmp.Or(r.settings["lfs.url"], r.settings["remote.origin.lfsurl"])
}
