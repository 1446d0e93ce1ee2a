package store

import (
	"context"
	"database/sql"
	"encoding/json"
)

// Documents are small JSON records of one kind, such as profiles, found by key.
type Documents[T any] struct {
	store *Store
	kind  string
}

// Of returns the documents of one kind.
func Of[T any](s *Store, kind string) Documents[T] { return Documents[T]{store: s, kind: kind} }

// Get returns the document at key, and whether there is one.
func (d Documents[T]) Get(key string) (T, bool, error) { return d.get(d.store.db, key) }

// List returns all documents in the order of their keys.
func (d Documents[T]) List() ([]T, error) {
	return selectAll[T](d.store.db, "SELECT body FROM documents WHERE kind = ? ORDER BY key", d.kind)
}

// Put stores doc at key.
func (d Documents[T]) Put(key string, doc T) error {
	return d.store.write(func(tx *sql.Tx) error { return d.put(tx, key, doc) })
}

// Update changes the document at key, or a zero one, in one transaction. An error from change
// stores nothing. change must not use the store.
func (d Documents[T]) Update(key string, change func(doc *T, exists bool) error) (T, error) {
	var doc T
	err := d.store.write(func(tx *sql.Tx) error {
		var exists bool
		var err error
		if doc, exists, err = d.get(tx, key); err != nil {
			return err
		}
		if err := change(&doc, exists); err != nil {
			return err
		}
		return d.put(tx, key, doc)
	})
	return doc, err
}

// Delete removes the document at key, if there is one.
func (d Documents[T]) Delete(key string) error {
	return d.store.write(func(tx *sql.Tx) error {
		return execute(tx, "DELETE FROM documents WHERE kind = ? AND key = ?", d.kind, key)
	})
}

func (d Documents[T]) get(from querier, key string) (T, bool, error) {
	return selectFirst[T](from, "SELECT body FROM documents WHERE kind = ? AND key = ?", d.kind, key)
}

func (d Documents[T]) put(tx *sql.Tx, key string, doc T) error {
	body, err := json.Marshal(doc)
	if err != nil {
		return err
	}
	return execute(tx, "INSERT OR REPLACE INTO documents VALUES (?, ?, ?)", d.kind, key, string(body))
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func execute(tx *sql.Tx, statement string, args ...any) error {
	_, err := tx.ExecContext(context.Background(), statement, args...)
	return err
}

// selectAll decodes the one JSON column of each row.
func selectAll[T any](from querier, query string, args ...any) ([]T, error) {
	rows, err := from.QueryContext(context.Background(), query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var body []byte
		var doc T
		if err := rows.Scan(&body); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(body, &doc); err != nil {
			return nil, err
		}
		all = append(all, doc)
	}
	return all, rows.Err()
}

func selectFirst[T any](from querier, query string, args ...any) (first T, found bool, err error) {
	all, err := selectAll[T](from, query, args...)
	if err != nil || len(all) == 0 {
		return first, false, err
	}
	return all[0], true, nil
}
