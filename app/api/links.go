package api

import (
	"context"
	"slices"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/github"
	"pinbox/backend/link"
	"pinbox/backend/source"
)

func linkOperations() []Operation {
	return []Operation{
		call("sandboxLink", (*Service).SandboxLink),
	}
}

// LinkText is a pinbox:// link.
type LinkText struct {
	Link string `json:"link"`
}

// Link is what an untrusted link may put in the create sheet.
type Link struct {
	Source string      `json:"source"`
	Ref    string      `json:"ref"`
	Repo   source.Repo `json:"repo"`
	// HostKnown says that gh is signed in to the host. No other may be contacted before the user confirms.
	HostKnown bool `json:"host_known"`
	// Existing has the ids of the sandboxes of the commit, when the link names one.
	Existing []string `json:"existing"`
}

// CleanLink returns a link with only what Pinbox reads of it, or says that it is none.
func CleanLink(text string) (string, error) {
	target, err := link.Parse(text, github.DefaultHost())
	return target.String(), err
}

// InspectLink reads a link. It contacts nothing and runs nothing.
func (s *Service) InspectLink(text string) (Link, error) {
	target, err := link.Parse(text, github.DefaultHost())
	if err != nil {
		return Link{}, err
	}
	repo := target.Spec.Repo
	inspected := Link{Source: target.Source, Ref: target.Ref, Repo: repo, HostKnown: slices.Contains(github.Hosts(), repo.Host)}
	commit, _, _ := strings.Cut(target.Spec.Ref, "/")
	records, err := s.store.Sandboxes()
	for _, record := range records {
		live := record.Phase == box.Ready || record.Phase == box.Creating
		if live && record.Pin.Repo.Key() == repo.Key() && strings.EqualFold(record.Pin.Commit, commit) {
			inspected.Existing = append(inspected.Existing, record.ID)
		}
	}
	return inspected, err
}

// SandboxLink returns the link to a sandbox's exact commit.
func (s *Service) SandboxLink(_ context.Context, request SandboxName) (LinkText, error) {
	record, err := s.sandboxes.Get(request.Name)
	if err != nil {
		return LinkText{}, err
	}
	text, err := link.To(record.Pin)
	return LinkText{Link: text}, err
}
