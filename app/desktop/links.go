package desktop

import (
	"pinbox/app/api"
	"pinbox/backend/link"
)

// launch is one start of the program.
type launch struct {
	// Link is the pinbox:// link that it was started with, if any.
	Link string
}

// launchOf checks the arguments, so that a bad link starts nothing, and nothing else in a good one is handed over.
func launchOf(args []string) (launch, error) {
	if len(args) == 0 {
		return launch{}, nil
	}
	if len(args) > 1 {
		return launch{}, link.ErrInvalid
	}
	clean, err := api.CleanLink(args[0])
	return launch{Link: clean}, err
}

// relaunched answers a start of the program, or a link, while it is running.
func (a *app) relaunched(l launch) {
	if l.Link == "" || a.offerLink(l.Link) {
		a.show()
	}
}

// offerLink has the page fill in its create sheet, and reports whether the link was good.
func (a *app) offerLink(text string) bool {
	inspected, err := a.service.InspectLink(text)
	if err == nil {
		a.intents.post(intent{Kind: "link", Link: &inspected})
	}
	return err == nil
}
