package hook

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"pinbox/backend/box"
)

// deadEnd goes before the target of a link that may lead out of the staging copy. The hook still
// sees a link, but cannot read or write the host's files through it.
const deadEnd = "/dev/null/outside:"

func stageLink(root *os.Root, name, target string) error {
	if runtime.GOOS == "windows" {
		// Links need a privilege there, so a file stands in, as it does for git.
		file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = file.WriteString(target)
		return err
	}
	if !staysInside(name, target) {
		target = deadEnd + target
	}
	return root.Symlink(target, name)
}

// staysInside allows ".." only at the start of a target, where it climbs real directories.
// After a name, it might climb from wherever another link has led.
func staysInside(link, target string) bool {
	steps := slices.DeleteFunc(strings.Split(target, "/"), func(step string) bool { return step == "." })
	climbs := 0
	for climbs < len(steps) && steps[climbs] == ".." {
		climbs++
	}
	return !path.IsAbs(target) && climbs <= strings.Count(link, "/") && !slices.Contains(steps[climbs:], "..")
}

// workspaceTarget is what a link in the staging copy means in the workspace.
func (s *stage) workspaceTarget(target string) string {
	if original, ok := strings.CutPrefix(target, deadEnd); ok {
		return original
	}
	if inside, err := filepath.Rel(s.dir, target); err == nil && filepath.IsLocal(inside) {
		return path.Join(box.WorkspaceDir, filepath.ToSlash(inside))
	}
	return filepath.ToSlash(target)
}

// speller writes as %XX what a file system of this OS refuses in a name. The rest stays, so that a
// hook's *.pem still matches.
func speller(goos string) func(name string) string {
	windowsRefuses := regexp.MustCompile(`[<>:"\\|?*\x00-\x1f]|[. ]$`)
	windowsDevice := regexp.MustCompile(`(?i)^(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]|conin\$|conout\$) *(\.|$)`)
	escape := func(text string) string { return fmt.Sprintf("%%%02X", text) }
	return func(name string) string {
		if goos == "linux" {
			return name
		}
		var valid strings.Builder
		for rest := name; rest != ""; {
			r, size := utf8.DecodeRuneInString(rest)
			if r == utf8.RuneError {
				valid.WriteString(escape(rest[:size]))
			} else {
				valid.WriteRune(r)
			}
			rest = rest[size:]
		}
		if name = valid.String(); goos != "windows" {
			return name
		}
		if windowsDevice.MatchString(name) {
			name = escape(name[:1]) + name[1:]
		}
		return windowsRefuses.ReplaceAllStringFunc(name, escape)
	}
}
