// Package home finds the folders in which Pinbox keeps its settings and its records.
package home

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"pinbox/backend/fault"
)

// Folders are one installation's folders.
type Folders struct {
	// Config holds what users edit: secrets/, layers/, hooks/ and workflows/.
	Config string
	// Data holds the database, locks and logs.
	Data string
	// ID labels this installation's Docker objects. It comes from the path of Data, so that
	// they are found again after the database is lost.
	ID string
}

// Find creates and returns the folders: PINBOX_HOME if that is set, or else the OS's usual ones.
func Find() (Folders, error) {
	if dir := os.Getenv("PINBOX_HOME"); dir != "" {
		return At(dir)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return Folders{}, unusable(err)
	}
	data, err := userDataDir()
	if err != nil {
		return Folders{}, unusable(err)
	}
	return create(filepath.Join(config, "pinbox"), filepath.Join(data, "pinbox"))
}

// At creates and returns the folders for a PINBOX_HOME of dir.
func At(dir string) (Folders, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Folders{}, unusable(err)
	}
	return create(dir, dir)
}

func create(config, data string) (Folders, error) {
	for _, dir := range []string{config, filepath.Join(data, "locks"), filepath.Join(data, "logs")} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return Folders{}, unusable(err)
		}
	}
	resolved, err := filepath.EvalSymlinks(data)
	if err != nil {
		return Folders{}, unusable(err)
	}
	sum := sha256.Sum256([]byte(resolved))
	return Folders{Config: config, Data: data, ID: hex.EncodeToString(sum[:5])}, nil
}

func userDataDir() (string, error) {
	switch runtime.GOOS {
	case "darwin":
		return os.UserConfigDir()
	case "windows":
		return os.UserCacheDir() // %LocalAppData%: sandboxes do not roam with the account.
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	dir, err := os.UserHomeDir()
	return filepath.Join(dir, ".local", "share"), err
}

func unusable(err error) error {
	return fault.New(fault.Unavailable, "home_unusable", fmt.Sprintf("Pinbox cannot use its folder: %v.", err),
		"Set PINBOX_HOME to a folder that you can write to.")
}
