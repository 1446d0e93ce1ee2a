package desktop

import (
	"errors"
	"maps"
	"sync"

	"pinbox/app/bridge"
)

var errReplaced = errors.New("another page has taken this one's place")

// Page is the transport under frontend/src/bridge/wails.ts. Wails lets the page call each of its
// exported methods, and nothing else.
type Page struct {
	app *app

	mu      sync.Mutex
	id      int
	session *bridge.Session
}

// Open starts a session and returns its id. It ends the one from before a reload.
func (p *Page) Open() int {
	<-p.app.started
	handlers := bridge.Handlers(p.app.service)
	maps.Copy(handlers, p.app.nativeHandlers())
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.session != nil {
		go p.session.Close()
	}
	p.id++
	p.session = bridge.NewSession(p.app.life, handlers)
	return p.id
}

// Send takes a message from the page.
func (p *Page) Send(id int, message string) error {
	session, err := p.find(id)
	if err != nil {
		return err
	}
	return session.Accept([]byte(message))
}

// Receive waits for the next message to the page.
func (p *Page) Receive(id int) (string, error) {
	session, err := p.find(id)
	if err != nil {
		return "", err
	}
	message, err := session.Next()
	return string(message), err
}

func (p *Page) find(id int) (*bridge.Session, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.session == nil || id != p.id {
		return nil, errReplaced
	}
	return p.session, nil
}

func (p *Page) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.session != nil {
		p.session.Close()
	}
}
