package api

import (
	"cmp"
	"context"

	"pinbox/backend/access/editor"
	"pinbox/backend/profile"
	"pinbox/backend/settings"
)

// Editors is what a sandbox can be opened in.
type Editors struct {
	Editors []editor.Editor `json:"editors"`
	// Preferred is the id that the settings name, if any.
	Preferred string `json:"preferred"`
}

// ListEditors says which editors are installed.
func (s *Service) ListEditors(context.Context, Empty) (Editors, error) {
	preferences, err := settings.Load(s.store)
	return Editors{Editors: s.opener(preferences).List(), Preferred: preferences.Editor}, err
}

// OpenEditorRequest asks to open a sandbox.
type OpenEditorRequest struct {
	Name string `json:"name"`
	// Editor defaults to the preferred one, or else the first that is installed.
	Editor string `json:"editor"`
	// Confirmed answers the fault editor_unconfirmed.
	Confirmed bool `json:"confirmed"`
}

// OpenEditor opens a sandbox, which it starts if it is stopped, and returns the editor that it used.
func (s *Service) OpenEditor(ctx context.Context, request OpenEditorRequest) (editor.Editor, error) {
	sandbox, err := s.sandboxes.Ready(request.Name)
	if err != nil {
		return editor.Editor{}, err
	}
	preferences, err := settings.Load(s.store)
	if err != nil {
		return editor.Editor{}, err
	}
	untrusted := sandbox.Plan.Workflow == profile.Review
	launch, err := s.opener(preferences).Prepare(ctx, cmp.Or(request.Editor, preferences.Editor), sandbox.Name, untrusted, request.Confirmed)
	if err != nil {
		return editor.Editor{}, err
	}
	if _, err := s.Target(ctx, sandbox.ID); err != nil { // An editor would bury the reason.
		return editor.Editor{}, err
	}
	return launch.Editor, launch.Start()
}

func (s *Service) opener(preferences settings.Settings) editor.Opener {
	return editor.Opener{Folders: s.folders, Terminal: preferences.Terminal}
}
