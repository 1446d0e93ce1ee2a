package secret

import (
	"context"
	"errors"
	"sync"
	"testing"
)

func TestShareBorrowsOnceAndWipesOnRelease(t *testing.T) {
	value, borrowed := []byte("token"), 0
	shared, release := Share(func(_ context.Context, use func(Token) error) error {
		borrowed++
		return Lend(value, use)
	})
	var users sync.WaitGroup
	for range 8 {
		users.Go(func() {
			_ = shared(t.Context(), func(token Token) error {
				if string(token.Bytes()) != "token" {
					t.Errorf("got %q", token.Bytes())
				}
				return nil
			})
		})
	}
	users.Wait()
	if release(); borrowed != 1 || string(value) != "\x00\x00\x00\x00\x00" {
		t.Errorf("borrowed %d times and left %q", borrowed, value)
	}
}

func TestSharePassesOnAFailure(t *testing.T) {
	locked := errors.New("locked")
	shared, release := Share(func(context.Context, func(Token) error) error { return locked })
	defer release()
	for range 2 {
		if err := shared(t.Context(), nil); !errors.Is(err, locked) {
			t.Errorf("got %v", err)
		}
	}
}
