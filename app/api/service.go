// Package api wires the backend together and offers its operations to the CLI, the window and REST.
// Whatever an operation returns may reach a web page, so it is metadata: no credential, no env value.
package api

import (
	"context"

	"pinbox/backend/docker"
	"pinbox/backend/home"
	"pinbox/backend/lock"
	"pinbox/backend/store"
)

// Version is set by the build.
var Version = "dev"

// Service is one installation's backend.
type Service struct {
	folders home.Folders
	locks   lock.Dir
	store   *store.Store
	engine  *docker.Engine
}

// Open opens the installation in folders. It starts no program and contacts nothing, because every
// command pays for it.
func Open(ctx context.Context, folders home.Folders) (*Service, error) {
	db, err := store.Open(ctx, folders)
	if err != nil {
		return nil, err
	}
	s := &Service{folders: folders, locks: lock.In(folders), store: db, engine: docker.New(folders.ID)}
	return s, nil
}

// Folders are the installation's folders.
func (s *Service) Folders() home.Folders { return s.folders }

// Close releases the service.
func (s *Service) Close() error { return s.store.Close() }
