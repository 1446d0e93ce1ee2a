package desktop

import (
	"context"

	"pinbox/app/api"
)

// maxWaitingIntents bounds what a flood of links can pile up before the page listens.
const maxWaitingIntents = 8

// intent is Intent in frontend/src/bridge/native.ts.
type intent struct {
	Kind    string    `json:"kind"`
	ID      string    `json:"id,omitempty"`
	Sandbox string    `json:"sandbox,omitempty"`
	Link    *api.Link `json:"link,omitempty"`
}

func commandIntent(id string) intent     { return intent{Kind: "command", ID: id} }
func showIntent(sandboxID string) intent { return intent{Kind: "show", Sandbox: sandboxID} }

// intents holds what the user asked for outside the page, until the page takes it.
type intents chan intent

func newIntents() intents { return make(intents, maxWaitingIntents) }

func (i intents) post(wish intent) {
	select {
	case i <- wish:
	default:
	}
}

func (i intents) deliver(ctx context.Context, emit func(any)) {
	for {
		select {
		case wish := <-i:
			emit(wish)
		case <-ctx.Done():
			return
		}
	}
}
