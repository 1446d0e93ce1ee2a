package api

import (
	"context"

	"pinbox/backend/settings"
)

func settingsOperations() []Operation {
	return []Operation{
		call("getSettings", (*Service).GetSettings),
		call("saveSettings", (*Service).SaveSettings),
	}
}

// GetSettings returns the user's preferences.
func (s *Service) GetSettings(context.Context, Empty) (settings.Settings, error) {
	return settings.Load(s.store)
}

// SaveSettings stores the user's preferences and returns them with defaults filled in.
func (s *Service) SaveSettings(_ context.Context, changed settings.Settings) (settings.Settings, error) {
	if err := settings.Save(s.store, changed); err != nil {
		return settings.Settings{}, err
	}
	return settings.Load(s.store)
}
