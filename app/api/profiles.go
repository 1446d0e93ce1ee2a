package api

import (
	"context"

	"pinbox/backend/profile"
	"pinbox/backend/source"
)

func profileOperations() []Operation {
	return []Operation{
		call("listProfiles", (*Service).ListProfiles),
		call("addProfile", (*Service).AddProfile),
		call("updateProfile", (*Service).UpdateProfile),
		call("removeProfile", (*Service).RemoveProfile),
		call("suggestProfile", (*Service).SuggestProfile),
		call("checkHost", (*Service).CheckHost),
		call("listWorkflows", (*Service).ListWorkflows),
	}
}

// ProfileID names a profile.
type ProfileID struct {
	ID string `json:"id"`
}

// ProfileChanges are the fields to set on one profile. Those left out are kept.
type ProfileChanges struct {
	// ID may be left out when adding: it is then made from the git URL.
	ID string `json:"id,omitempty"`
	profile.Changes
}

// ListProfiles returns the profiles in the order of their ids.
func (s *Service) ListProfiles(context.Context, Empty) ([]profile.Profile, error) {
	return s.profiles.List()
}

// GetProfile returns one profile.
func (s *Service) GetProfile(_ context.Context, request ProfileID) (profile.Profile, error) {
	return s.profiles.Get(request.ID)
}

// AddProfile stores a new profile.
func (s *Service) AddProfile(ctx context.Context, request ProfileChanges) (profile.Profile, error) {
	return s.profiles.Add(ctx, request.ID, request.Changes)
}

// UpdateProfile sets the fields that were sent. Capabilities are merged key by key.
func (s *Service) UpdateProfile(ctx context.Context, request ProfileChanges) (profile.Profile, error) {
	return s.EditProfile(ctx, request.ID, func(profile.Profile) profile.Changes { return request.Changes })
}

// EditProfile is UpdateProfile for changes that depend on the profile as it is now.
func (s *Service) EditProfile(ctx context.Context, id string, changes func(profile.Profile) profile.Changes) (profile.Profile, error) {
	return s.profiles.Update(ctx, id, changes)
}

// RemoveProfile forgets a profile. Its files, secrets and sandboxes stay.
func (s *Service) RemoveProfile(ctx context.Context, request ProfileID) (Empty, error) {
	return Empty{}, s.profiles.Remove(ctx, request.ID)
}

// GitURL is a repository as the user typed it.
type GitURL struct {
	GitURL string `json:"git_url"`
}

// SuggestProfile returns the id and name that a new profile would get.
func (s *Service) SuggestProfile(_ context.Context, request GitURL) (profile.Suggestion, error) {
	return s.profiles.Suggest(request.GitURL)
}

// GitHost is the host of a credential.
type GitHost struct {
	Host string `json:"host"`
}

// CheckHost returns a host as it would be stored, so that a form applies the backend's own rule.
func (s *Service) CheckHost(_ context.Context, request GitHost) (GitHost, error) {
	host, err := source.ParseHost(request.Host)
	return GitHost{Host: host}, err
}

// WorkflowsRequest asks for the workflows of a profile, of a pin, or with neither of any repository.
type WorkflowsRequest struct {
	// Profile is an id. When empty, the profile of the pin's repository applies.
	Profile string      `json:"profile,omitempty"`
	Pin     *source.Pin `json:"pin,omitempty"`
}

// WorkflowList has every workflow, marked with whether it is offered.
type WorkflowList struct {
	// Profile is the id of the profile that applies, if one does.
	Profile   string           `json:"profile"`
	Workflows []profile.Choice `json:"workflows"`
	// Default is empty when the user has to choose.
	Default string `json:"default"`
}

// ListWorkflows says which workflows are on offer and which is the default.
func (s *Service) ListWorkflows(_ context.Context, request WorkflowsRequest) (WorkflowList, error) {
	repo, trusted := source.Repo{}, true
	if request.Pin != nil {
		repo, trusted = request.Pin.Repo, request.Pin.Trusted()
	}
	p, err := s.profiles.Applying(request.Profile, repo)
	if err != nil {
		return WorkflowList{}, err
	}
	list := WorkflowList{Profile: p.ID, Workflows: s.profiles.Choices(p)}
	if usual, err := s.profiles.DefaultWorkflow(p, trusted); err == nil {
		list.Default = usual.Name
	}
	return list, nil
}

// ImageLayer is a profile's Dockerfile fragment. Both fields are empty when it has none.
type ImageLayer struct {
	File    string `json:"image_layer_file"`
	Content string `json:"content"`
}

// GetImageLayer reads a profile's Dockerfile fragment.
func (s *Service) GetImageLayer(_ context.Context, request ProfileID) (ImageLayer, error) {
	p, err := s.profiles.Get(request.ID)
	if err != nil || p.ImageLayerFile == "" {
		return ImageLayer{}, err
	}
	content, err := s.profiles.Files.Text(profile.Layers, p.ImageLayerFile)
	return ImageLayer{File: p.ImageLayerFile, Content: content}, err
}

// Quickstart registers the clone around dir, and says whether its profile is new.
func (s *Service) Quickstart(ctx context.Context, dir, id string) (p profile.Profile, added bool, err error) {
	return s.profiles.Quickstart(ctx, dir, id)
}
