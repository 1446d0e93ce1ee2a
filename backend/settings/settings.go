// Package settings keeps the user's preferences.
package settings

import (
	"pinbox/backend/fault"
	"pinbox/backend/store"
)

// The defaults and limits.
const (
	DefaultCacheLimit = 20 << 30
	// MinMemory is the least with which git and a shell run.
	MinMemory = 64 << 20
)

const key = "user"

// Settings are the preferences. A zero value means the default.
type Settings struct {
	// Editor is what `pinbox open` starts.
	Editor string `json:"editor"`
	// Terminal is the system terminal's program.
	Terminal string `json:"terminal"`
	// CPUs and MemoryBytes limit each sandbox whose profile does not.
	CPUs            float64 `json:"cpus"`
	MemoryBytes     int64   `json:"memory_bytes"`
	CacheLimitBytes int64   `json:"cache_limit_bytes"`
}

// Load returns the stored settings.
func Load(db *store.Store) (Settings, error) {
	settings, _, err := documents(db).Get(key)
	if settings.CacheLimitBytes == 0 {
		settings.CacheLimitBytes = DefaultCacheLimit
	}
	return settings, err
}

// Save stores settings.
func Save(db *store.Store, settings Settings) error {
	if settings.CPUs < 0 || settings.MemoryBytes < 0 || settings.CacheLimitBytes < 0 {
		return fault.New(fault.Invalid, "settings_invalid", "A limit cannot be negative.", "Leave it empty for the default.")
	}
	if settings.MemoryBytes > 0 && settings.MemoryBytes < MinMemory {
		return fault.New(fault.Invalid, "settings_invalid", "A sandbox needs at least 64 MB of memory.", "Raise the limit, or leave it empty for none.")
	}
	return documents(db).Put(key, settings)
}

func documents(db *store.Store) store.Documents[Settings] { return store.Of[Settings](db, "settings") }
