package secret

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
)

func TestATokenIsRedactedEverywhere(t *testing.T) {
	_ = Lend([]byte("hunter2"), func(token Token) error {
		holder := struct{ Shown, hidden Token }{token, token}
		var out bytes.Buffer
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%x", "%d"} {
			fmt.Fprintf(&out, verb+verb, token, holder)
		}
		_ = json.NewEncoder(&out).Encode(holder)
		slog.New(slog.NewTextHandler(&out, nil)).Info("", "token", token, "holder", holder)
		for _, spelling := range []string{"hunter2", "68756e74", "104 117", "0x68, 0x75", "aHVudGVy"} {
			if strings.Contains(out.String(), spelling) {
				t.Errorf("found %s in %s", spelling, &out)
			}
		}
		if string(token.Bytes()) != "hunter2" {
			t.Error("the borrower cannot read the token")
		}
		return nil
	})
}

func TestATokenIsWipedEvenAfterAPanic(t *testing.T) {
	value := []byte("hunter2")
	var kept Token
	defer func() {
		if recover() == nil || !bytes.Equal(value, make([]byte, len(value))) || kept.Bytes() != nil {
			t.Errorf("after the callback: %q, %q", value, kept.Bytes())
		}
	}()
	_ = Lend(value, func(token Token) error {
		kept = token
		panic("bug")
	})
}
