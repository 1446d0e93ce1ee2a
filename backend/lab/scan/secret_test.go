package scan

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

func TestEverySpellingIsFoundAtAnyOffset(t *testing.T) {
	encodings := []func([]byte) string{
		func(b []byte) string { return string(b) }, func(b []byte) string { return url.QueryEscape(string(b)) },
		base64.StdEncoding.EncodeToString, base64.RawURLEncoding.EncodeToString, hex.EncodeToString,
	}
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`gho_[!-~]{12,40}`).Draw(t, "value")
		before, after := rapid.StringMatching(`[a-z:]{0,8}`).Draw(t, "before"), rapid.StringMatching(`[a-z@]{0,8}`).Draw(t, "after")
		encode := rapid.SampledFrom(encodings).Draw(t, "encoding")
		text := encode([]byte(before + value + after))
		wrap := rapid.IntRange(0, len(text)).Draw(t, "wrap")

		secret := NewSecret(value)
		if found, err := secret.InStream(iotest.OneByteReader(strings.NewReader(text[:wrap] + "\r\n" + text[wrap:]))); !found || err != nil {
			t.Fatalf("not found in %q: %v", text, err)
		}
		if secret.In(encode([]byte(before + value[:8] + " " + value[9:] + after))) {
			t.Fatal("another value matched")
		}
	})
}
