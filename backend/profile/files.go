package profile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pinbox/backend/fault"
	"pinbox/backend/plain"
)

// Folder is one of the folders that users keep their files in.
type Folder string

// The folders.
const (
	EnvFiles  Folder = "secrets"
	Layers    Folder = "layers"
	Hooks     Folder = "hooks"
	Workflows Folder = "workflows"
)

// fields names what refers to a file in each folder.
var fields = map[Folder]string{EnvFiles: "env_file", Layers: "image_layer_file", Hooks: "hook_file", Workflows: "workflow"}

const maxFileBytes = 1 << 20

// Label is what messages call a file.
func (f Folder) Label(name string) string { return string(f) + "/" + name }

// Files is the config folder.
type Files string

// Dir is the path of one folder, which need not exist.
func (f Files) Dir(folder Folder) string { return filepath.Join(string(f), string(folder)) }

// Path returns where an existing file is. A name that leads out of its folder is refused.
func (f Files) Path(folder Folder, name string) (string, error) {
	name, err := f.cleanName(folder, name)
	if err != nil {
		return "", err
	}
	file, err := filepath.EvalSymlinks(filepath.Join(f.Dir(folder), name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", fault.New(fault.Invalid, fields[folder]+"_missing", folder.Label(name)+" does not exist.",
			fmt.Sprintf("Create it in %s, or name another file.", f.Dir(folder)))
	}
	if err != nil {
		return "", unreadable(folder, name, err)
	}
	dir, err := filepath.EvalSymlinks(f.Dir(folder))
	if err != nil {
		return "", unreadable(folder, name, err)
	}
	if inside, err := filepath.Rel(dir, file); err != nil || !filepath.IsLocal(inside) {
		return "", invalid(fields[folder], folder.Label(name)+" is a link that leads out of its folder.",
			fmt.Sprintf("Put the file itself in %s.", f.Dir(folder)))
	}
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return "", invalid(fields[folder], folder.Label(name)+" is not a file of at most 1 MB.", "Name another file.")
	}
	return file, nil
}

// Read returns the content of a file.
func (f Files) Read(folder Folder, name string) ([]byte, error) {
	file, err := f.Path(folder, name)
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, unreadable(folder, name, err)
	}
	return content, nil
}

// Text returns the content of a file with Unix line endings and no byte order mark.
func (f Files) Text(folder Folder, name string) (string, error) {
	content, err := f.Read(folder, name)
	if err != nil {
		return "", err
	}
	text, err := plain.Decode(content)
	return strings.ReplaceAll(text, "\r\n", "\n"), err
}

// List returns the names in a folder that Path accepts, leaving out editors' backups and the OS's litter.
func (f Files) List(folder Folder) []string {
	names := []string{}
	_ = fs.WalkDir(os.DirFS(f.Dir(folder)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		if _, err := f.Path(folder, name); err == nil && !isLitter(path.Base(name)) {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func isLitter(name string) bool {
	return strings.HasSuffix(name, "~") || strings.HasSuffix(name, ".swp") || strings.HasPrefix(name, "._") ||
		slices.Contains([]string{".DS_Store", "Thumbs.db", "desktop.ini"}, name)
}

// reference returns the name as a profile stores it, if it is blank or its file exists.
func (f Files) reference(folder Folder, name string) (string, error) {
	if strings.TrimSpace(name) == "" {
		return "", nil
	}
	if _, err := f.Path(folder, name); err != nil {
		return "", err
	}
	return f.cleanName(folder, name)
}

// cleanName reads both kinds of slash on every OS, so that a name means one thing everywhere.
func (f Files) cleanName(folder Folder, name string) (string, error) {
	field, known := fields[folder]
	if !known {
		return "", invalid("folder", fmt.Sprintf("There is no folder %q.", folder), "Use secrets, layers, hooks or workflows.")
	}
	slashed := strings.ReplaceAll(strings.TrimSpace(name), `\`, "/")
	if !filepath.IsLocal(slashed) || slices.Contains(strings.Split(slashed, "/"), "..") ||
		strings.HasPrefix(slashed, "~/") || strings.Contains(slashed, ":") || plain.Line(slashed) != slashed {
		return "", invalid(field, fmt.Sprintf("%q is not a name inside %s/.", name, folder),
			fmt.Sprintf("Put the file in %s and give its name there.", f.Dir(folder)))
	}
	return path.Clean(slashed), nil
}

func unreadable(folder Folder, name string, err error) error {
	return invalid(fields[folder], fmt.Sprintf("%s cannot be read: %v.", folder.Label(name), err), "Check the file and its permissions.")
}

// names returns what is directly in a folder, usable or not.
func (f Files) names(folder Folder) []string {
	names, _ := fs.Glob(os.DirFS(f.Dir(folder)), "*")
	return names
}
