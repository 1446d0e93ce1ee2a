package secret

import (
	"context"
	"sync"
)

// Share returns a lender that borrows from lend once, when first asked, and serves any number of
// callers with that token or that failure. release gives the token back, and returns when it is
// wiped. Call it after the last use.
func Share(lend Lender) (shared Lender, release func()) {
	var (
		start    sync.Once
		holding  sync.WaitGroup
		token    Token
		failure  error
		released = make(chan struct{})
	)
	shared = func(ctx context.Context, use func(Token) error) error {
		start.Do(func() {
			answered := make(chan error, 2)
			holding.Go(func() {
				answered <- lend(ctx, func(borrowed Token) error {
					token = borrowed
					answered <- nil
					<-released
					return nil
				})
			})
			failure = <-answered
		})
		if failure != nil {
			return failure
		}
		return use(token)
	}
	return shared, sync.OnceFunc(func() {
		close(released)
		holding.Wait()
	})
}
