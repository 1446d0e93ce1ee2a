// Package store keeps Pinbox's records in SQLite. Several processes use it at once.
package store

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // The driver, in pure Go so that the CLI needs no cgo.

	"pinbox/backend/fault"
	"pinbox/backend/home"
	"pinbox/backend/lock"
)

// migrations[n] takes a database from version n to n+1. Released entries never change.
var migrations = []string{`
	CREATE TABLE sandboxes (
		id         TEXT PRIMARY KEY,
		name       TEXT NOT NULL,
		repository TEXT NOT NULL,
		ref        TEXT NOT NULL,
		commit_id  TEXT NOT NULL,
		phase      TEXT NOT NULL,
		request_id TEXT UNIQUE,
		record     TEXT NOT NULL
	);
	CREATE UNIQUE INDEX live_names ON sandboxes (name) WHERE phase NOT IN ('trashed', 'deleting');
	CREATE TABLE documents (
		kind TEXT NOT NULL,
		key  TEXT NOT NULL,
		body TEXT NOT NULL,
		PRIMARY KEY (kind, key)
	);`,
}

// Store is an open database.
type Store struct {
	db *sql.DB
	// bell is a file rewritten after each commit, so that other processes need not poll.
	bell string
}

// Open opens the database, creating or migrating it. One from a newer Pinbox is refused untouched.
func Open(ctx context.Context, folders home.Folders) (*Store, error) {
	path := filepath.Join(folders.Data, "pinbox.db")
	dsn := url.URL{
		Scheme: "file",
		Path:   "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		// Deferred transactions fail as busy when they upgrade, whatever the timeout.
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=synchronous(NORMAL)",
	}
	db, err := sql.Open("sqlite", dsn.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	s := &Store{db: db, bell: filepath.Join(folders.Data, "logs", "changed")}
	if err := s.migrate(ctx, lock.In(folders), path); err != nil {
		_ = db.Close()
		return nil, err
	}
	return s, nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

func (s *Store) migrate(ctx context.Context, locks lock.Dir, path string) error {
	if version, err := s.version(ctx, path); err != nil || version == len(migrations) {
		return err
	}
	// Switching to WAL ignores the busy timeout, so first starts take turns.
	release, err := locks.Exclusive(ctx, "migrate")
	if err != nil {
		return err
	}
	defer release()
	version, err := s.version(ctx, path)
	if err != nil || version == len(migrations) {
		return err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return err
	}
	if _, err := s.db.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, fmt.Sprintf("%s; PRAGMA user_version = %d", strings.Join(migrations[version:], ";"), len(migrations)))
		return err
	})
}

func (s *Store) version(ctx context.Context, path string) (int, error) {
	var version int
	if err := s.db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
		if ctx.Err() != nil || fault.IsDiskFull(err.Error()) {
			return 0, err
		}
		return 0, fault.New(fault.Unavailable, "database_unreadable", fmt.Sprintf("The database %s cannot be read: %v.", path, err),
			"Check that its disk has room. If it is damaged, move it aside: Pinbox finds your sandboxes again from Docker.")
	}
	if version > len(migrations) {
		return 0, fault.New(fault.Conflict, "database_newer", fmt.Sprintf("The database %s was written by a newer Pinbox.", path),
			"Upgrade Pinbox. Nothing was changed.")
	}
	return version, nil
}

// write takes no context: the record of a cancelled operation must still be written.
func (s *Store) write(change func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(context.Background(), nil)
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback()
		return err
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	s.ring()
	return nil
}
