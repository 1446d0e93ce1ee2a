package store

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/home"
)

func awkwardHome(t *testing.T) home.Folders {
	t.Helper()
	folders, err := home.At(filepath.Join(t.TempDir(), "a b#c%20d"))
	if err != nil {
		t.Fatal(err)
	}
	return folders
}

func open(t *testing.T, folders home.Folders) *Store {
	t.Helper()
	s, err := Open(t.Context(), folders)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	folders := awkwardHome(t)
	s := open(t, folders)
	if _, err := s.db.Exec("PRAGMA user_version = 99"); err != nil {
		t.Fatal(err)
	}
	_ = s.Close()
	path := filepath.Join(folders.Data, "pinbox.db")
	before, _ := os.ReadFile(path)
	_, err := Open(t.Context(), folders)
	if after, _ := os.ReadFile(path); fault.Code(err) != "database_newer" || len(before) == 0 || !bytes.Equal(before, after) {
		t.Fatalf("got %v, and %d bytes became %d", err, len(before), len(after))
	}
}

func TestADamagedDatabaseSaysWhatToDo(t *testing.T) {
	folders := awkwardHome(t)
	_ = os.WriteFile(filepath.Join(folders.Data, "pinbox.db"), bytes.Repeat([]byte("junk"), 2000), 0o600)
	if _, err := Open(t.Context(), folders); fault.Code(err) != "database_unreadable" {
		t.Fatal(err)
	}
}

func TestConnectionsRacingFromTheFirstStartLoseNoWrite(t *testing.T) {
	folders := awkwardHome(t)
	var all sync.WaitGroup
	for i := range 8 {
		all.Go(func() {
			s, err := Open(t.Context(), folders)
			if err != nil {
				t.Error(err)
				return
			}
			defer s.Close()
			name := string(rune('a' + i))
			if _, err := s.AddSandbox(box.Sandbox{ID: name, Name: name, RequestID: "double click"}); err != nil {
				t.Error(err)
			}
			for range 25 {
				if _, err := Of[int](s, "counter").Update("n", func(n *int, _ bool) error { *n++; return nil }); err != nil {
					t.Error(err)
				}
			}
		})
	}
	all.Wait()
	s := open(t, folders)
	count, _, _ := Of[int](s, "counter").Get("n")
	if sandboxes, _ := s.Sandboxes(); count != 200 || len(sandboxes) != 1 {
		t.Fatalf("counted %d, with %d sandboxes for one request", count, len(sandboxes))
	}
}

func TestWatchSeesAnotherConnectionsWrite(t *testing.T) {
	folders := awkwardHome(t)
	reader, writer := open(t, folders), open(t, folders)
	ctx, stop := context.WithCancel(t.Context())
	write := sync.OnceFunc(func() { _ = Of[int](writer, "kind").Put("key", 1) })
	_ = reader.Watch(ctx, func() {
		if _, found, _ := Of[int](reader, "kind").Get("key"); found {
			stop()
		}
		write()
	})
	if ctx.Err() == nil {
		t.Fatal("the watch ended without seeing the write")
	}
	stop()
}
