// Package stdx has the few general functions that the standard library lacks. It imports nothing else.
package stdx

import (
	"context"
	"net/url"
	"strings"
	"time"
)

// Map converts each item. It never returns nil, which a UI would get as null.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Sleep waits for a time or until ctx ends, and returns ctx's error.
func Sleep(ctx context.Context, duration time.Duration) error {
	if duration > 0 {
		select {
		case <-time.After(duration):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// Unescape decodes a part of a URL, and leaves it as it is where it has a % that is no escape.
func Unescape(text string) string {
	if unescaped, err := url.PathUnescape(text); err == nil {
		return unescaped
	}
	return text
}

// Within reports whether a clean slash-separated path is dir or lies below it.
func Within(path, dir string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(dir, "/")+"/")
}
