package api

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"pinbox/backend/box"
	"pinbox/backend/credential"
	"pinbox/backend/fault"
	"pinbox/backend/github"
	"pinbox/backend/profile"
	"pinbox/backend/resolve"
	"pinbox/backend/source"
)

func sourceOperations() []Operation {
	return []Operation{
		call("resolveSource", (*Service).ResolveSource),
		call("listHosts", (*Service).ListHosts),
		stream("listRepositories", (*Service).ListRepositories),
		stream("listBranches", (*Service).ListBranches),
		stream("listPulls", (*Service).ListPulls),
		call("fetchMissing", (*Service).FetchMissing),
		call("doctor", (*Service).Doctor),
	}
}

// ResolveRequest names a source as the user typed it.
type ResolveRequest struct {
	// Source is a profile's id, owner/name, a URL or a path.
	Source string `json:"source"`
	// Ref overrides a ref in Source, the profile's default base and the default branch.
	Ref string `json:"ref"`
}

// Resolved is what a source means now.
type Resolved struct {
	Pin source.Pin `json:"pin"`
	// Profile is the id of the profile that applies, if any.
	Profile string `json:"profile,omitempty"`
	// Warnings are to be shown before or while the sandbox is created.
	Warnings []box.Warning `json:"warnings"`
}

// ResolveSource looks up the commit that a source and a ref mean.
func (s *Service) ResolveSource(ctx context.Context, request ResolveRequest) (Resolved, error) {
	spec, profile, err := s.parseSource(request.Source)
	if err != nil {
		return Resolved{}, err
	}
	ref := request.Ref
	if spec.Ref == "" && profile.DefaultBase != "" && !spec.Repo.IsLocal() {
		ref = cmp.Or(ref, "refs/heads/"+profile.DefaultBase)
	}
	if spec, err = spec.WithRef(ref); err != nil {
		return Resolved{}, err
	}
	pin, err := s.resolver().Resolve(ctx, spec)
	if err != nil {
		return Resolved{}, hintAtFolder(err, spec.Repo)
	}
	s.resolved.Store(pin, true)
	return Resolved{Pin: pin, Profile: profile.ID, Warnings: sourceWarnings(ctx, spec, pin)}, nil
}

func (s *Service) resolver() resolve.Resolver { return resolve.Resolver{Credentials: s.credentials()} }

func (s *Service) credentials() credential.Source {
	return credential.Source{Rows: s.profiles.Credentials, Secret: s.vault.Lender, HasSecret: s.vault.Has}
}

// parseSource reads a profile's id or anything that source.Parse takes. The profile is zero where none applies.
func (s *Service) parseSource(text string) (source.Spec, profile.Profile, error) {
	if named, found, err := s.profiles.Lookup(text); found || err != nil {
		return source.Spec{Repo: named.Repo}, named, err
	}
	spec, err := source.Parse(text, github.DefaultHost())
	if err != nil {
		return source.Spec{}, profile.Profile{}, err
	}
	own, _, err := s.profiles.For(spec.Repo)
	return spec, own, err
}

func sourceWarnings(ctx context.Context, spec source.Spec, pin source.Pin) []box.Warning {
	warnings := []box.Warning{}
	if spec.HadCredential {
		warnings = append(warnings, box.Warning{
			Code: "credential_dropped", Message: "The user name and password in the URL were not used or kept.",
			Remedy: "Access comes from gh, or from the repository's credential for that host.",
		})
	}
	if pin.Repo.IsLocal() && resolve.HasUncommitted(ctx, pin.Repo) {
		warnings = append(warnings, box.Warning{
			Code: "uncommitted_changes", Message: pin.Repo.Path + " has uncommitted changes or untracked files, which the sandbox does not get.",
			Remedy: "Commit them first, or copy them in with pinbox cp.",
		})
	}
	return warnings
}

// hintAtFolder helps someone whose relative path was read as owner/name.
func hintAtFolder(err error, repo source.Repo) error {
	if _, absent := os.Stat(filepath.Join(repo.Path, ".git")); absent != nil || repo.IsLocal() {
		return err
	}
	return fault.From(err).WithDetails("For the local clone, write ./" + repo.Path)
}
