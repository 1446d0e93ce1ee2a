package sandbox

import (
	"testing"

	"pinbox/backend/box"
	"pinbox/backend/home"
	"pinbox/backend/store"
)

func TestACreationThatEndedAfterItsRecordWasReadIsNotInterrupted(t *testing.T) {
	folders, err := home.At(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	db, err := store.Open(t.Context(), folders)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	m := &Manager{Folders: folders, Store: db}
	read, err := db.AddSandbox(box.Sandbox{ID: newID(), Name: "box", Phase: box.Creating})
	if status := m.Describe(read).Status; err != nil || status != Interrupted {
		t.Fatalf("with nobody working on it, it is %s: %v", status, err)
	}
	_, err = db.UpdateSandbox(read.ID, func(s *box.Sandbox) { s.Phase = box.Ready })
	if status := m.Describe(read).Status; err != nil || status != Running {
		t.Errorf("once it is ready, it is %s: %v", status, err)
	}
}
