// Package api wires the backend together and offers its operations to the CLI, the window and REST.
// Whatever an operation returns may reach a web page, so it is metadata: no credential, no env value.
package api

import (
	"context"

	"pinbox/backend/docker"
	"pinbox/backend/home"
	"pinbox/backend/lock"
	"pinbox/backend/profile"
	"pinbox/backend/store"
	"pinbox/backend/vault"
)

// Version is set by the build.
var Version = "dev"

// Service is one installation's backend.
type Service struct {
	folders home.Folders
	locks   lock.Dir
	store   *store.Store
	engine  *docker.Engine

	profiles *profile.Registry
	vault    *vault.Vault
}

// Open opens the installation in folders. It starts no program and contacts nothing, because every
// command pays for it.
func Open(ctx context.Context, folders home.Folders) (*Service, error) {
	db, err := store.Open(ctx, folders)
	if err != nil {
		return nil, err
	}
	s := &Service{folders: folders, locks: lock.In(folders), store: db, engine: docker.New(folders.ID)}
	s.profiles, s.vault = profile.NewRegistry(db, folders), vault.New(db, folders)
	return s, nil
}

// Folders are the installation's folders.
func (s *Service) Folders() home.Folders { return s.folders }

// Close releases the service.
func (s *Service) Close() error { return s.store.Close() }
