// Package api wires the backend together and offers its operations to the CLI, the window and REST.
// Whatever an operation returns may reach a web page, so it is metadata: no credential, no env value.
package api

import (
	"context"
	"sync"

	"pinbox/backend/access/terminal"
	"pinbox/backend/checkout"
	"pinbox/backend/courier"
	"pinbox/backend/docker"
	"pinbox/backend/driver"
	"pinbox/backend/home"
	"pinbox/backend/image"
	"pinbox/backend/lock"
	"pinbox/backend/profile"
	"pinbox/backend/sandbox"
	"pinbox/backend/store"
	"pinbox/backend/vault"
	"pinbox/backend/work"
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

	couriers   *courier.Dispatcher
	cache      *checkout.Cache
	driver     *driver.Driver
	desk       *work.Desk
	sandboxes  *sandbox.Manager
	background *sandbox.Background
	terminals  terminal.Set

	// resolved is the set of pins that this process has resolved with the user's access.
	resolved sync.Map
	// answers maps the id of an open question to the channel that awaits the answer.
	answers sync.Map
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
	images := image.New(s.engine, s.locks)
	s.couriers = &courier.Dispatcher{Engine: s.engine, Images: images, Locks: s.locks}
	s.cache = &checkout.Cache{Engine: s.engine, Images: images, Couriers: s.couriers, Credentials: s.credentials(), Store: db, Locks: s.locks}
	s.driver = &driver.Driver{Docker: s.engine, Images: images, Cache: s.cache, Profiles: s.profiles, Store: db, Folders: folders}
	s.desk = &work.Desk{Engine: s.engine, Helpers: s.driver, Couriers: s.couriers, Resolver: s.resolver()}
	s.background = sandbox.NewBackground()
	s.sandboxes = &sandbox.Manager{Folders: folders, Store: db, Driver: s.driver, Planner: s.profiles, Auditor: s.desk, Background: s.background}
	return s, nil
}

// Folders are the installation's folders.
func (s *Service) Folders() home.Folders { return s.folders }

// Close releases the service. Sandboxes keep running, and a creation under way is left for Resume.
func (s *Service) Close() error {
	s.background.Suspend()
	return s.store.Close()
}
