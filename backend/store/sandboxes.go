package store

import (
	"database/sql"
	"encoding/json"
	"fmt"

	"pinbox/backend/box"
	"pinbox/backend/fault"
)

// The codes of the faults that callers tell apart.
const (
	CodeNoSandbox = "sandbox_not_found"
	CodeNameTaken = "name_taken"
)

const live = "phase NOT IN ('trashed', 'deleting')"

// Sandboxes returns every record, trashed ones too, newest first.
func (s *Store) Sandboxes() ([]box.Sandbox, error) {
	return selectAll[box.Sandbox](s.db, "SELECT record FROM sandboxes ORDER BY rowid DESC")
}

// Sandbox returns the live sandbox with this name, or any with this id.
func (s *Store) Sandbox(nameOrID string) (box.Sandbox, error) { return findSandbox(s.db, nameOrID) }

// AddSandbox records a new sandbox. If one exists with the same request id, it returns that one.
func (s *Store) AddSandbox(sandbox box.Sandbox) (box.Sandbox, error) {
	err := s.write(func(tx *sql.Tx) error {
		earlier, repeated, err := selectFirst[box.Sandbox](tx, "SELECT record FROM sandboxes WHERE request_id = ?", sandbox.RequestID)
		if err != nil || repeated {
			sandbox = earlier
			return err
		}
		return saveSandbox(tx, sandbox)
	})
	return sandbox, err
}

// UpdateSandbox changes a record in one transaction. change must not use the store.
func (s *Store) UpdateSandbox(id string, change func(*box.Sandbox)) (box.Sandbox, error) {
	var sandbox box.Sandbox
	err := s.write(func(tx *sql.Tx) (err error) {
		if sandbox, err = findSandbox(tx, id); err != nil {
			return err
		}
		change(&sandbox)
		return saveSandbox(tx, sandbox)
	})
	return sandbox, err
}

// RemoveSandbox forgets a record.
func (s *Store) RemoveSandbox(id string) error {
	return s.write(func(tx *sql.Tx) error { return execute(tx, "DELETE FROM sandboxes WHERE id = ?", id) })
}

func findSandbox(from querier, nameOrID string) (box.Sandbox, error) {
	sandbox, found, err := selectFirst[box.Sandbox](from,
		"SELECT record FROM sandboxes WHERE id = ?1 OR (name = ?1 AND "+live+") ORDER BY id = ?1 DESC", nameOrID)
	if err == nil && !found {
		err = fault.New(fault.NotFound, CodeNoSandbox, fmt.Sprintf("There is no sandbox named %q.", nameOrID),
			"List the sandboxes to see their names.").WithCommand("pinbox ls")
	}
	return sandbox, err
}

func saveSandbox(tx *sql.Tx, sandbox box.Sandbox) error {
	if sandbox.Phase != box.Trashed && sandbox.Phase != box.Deleting {
		_, taken, err := selectFirst[int](tx, "SELECT '1' FROM sandboxes WHERE name = ? AND id != ? AND "+live, sandbox.Name, sandbox.ID)
		if err != nil {
			return err
		}
		if taken {
			return fault.New(fault.Conflict, CodeNameTaken, fmt.Sprintf("A sandbox named %q already exists.", sandbox.Name),
				"Choose another name, or delete that sandbox first.")
		}
	}
	record, err := json.Marshal(sandbox)
	if err != nil {
		return err
	}
	// The pin's columns are left out of the update: they are written once.
	return execute(tx, `INSERT INTO sandboxes VALUES (?, ?, ?, ?, ?, ?, NULLIF(?, ''), ?)
		ON CONFLICT (id) DO UPDATE SET name = excluded.name, phase = excluded.phase, record = excluded.record`,
		sandbox.ID, sandbox.Name, sandbox.Pin.Repo.URL(), sandbox.Pin.Ref, sandbox.Pin.Commit, sandbox.Phase, sandbox.RequestID, string(record))
}
