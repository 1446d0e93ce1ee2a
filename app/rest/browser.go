package rest

import (
	"context"
	"io"
	"io/fs"
	"net/http"
	"slices"

	"github.com/gorilla/websocket"

	"pinbox/app/bridge"
	"pinbox/backend/fault"
)

// closeSignedOut tells the page why its socket was closed. A refused handshake could not.
const closeSignedOut = 4401

const maxCodeBytes = 256

var (
	errLinkUsed = fault.New(fault.Denied, "link_used", "This sign-in link was used before, or has expired.", "Ask for a new one.")
	errNoUI     = fault.New(fault.NotFound, "ui_not_built", "This build of Pinbox has the API but not the UI.", "Build it with make.").WithCommand("make install")
	errNoRoute  = fault.New(fault.NotFound, "no_such_route", "The API has no such route.", "See /openapi.json.")
)

// SignInLink returns a link that signs one browser in, once.
func (s *Server) SignInLink() string { return s.URL() + "/?signin=" + s.signIns.newCode() }

func (s *Server) addBrowserRoutes(mux *http.ServeMux) {
	mux.HandleFunc("/", s.serveUI)
	mux.HandleFunc("POST /session", s.startSession)
	mux.HandleFunc("GET /session/bridge", s.serveBridge)
}

// serveUI serves the UI's files, which are the same for everybody and need no token.
func (s *Server) serveUI(w http.ResponseWriter, r *http.Request) {
	name, missing := r.URL.Path[1:], errNoRoute
	if name == "" {
		name, missing = "index.html", errNoUI
	}
	if info, err := fs.Stat(s.ui, name); err != nil || info.IsDir() || r.Method != http.MethodGet && r.Method != http.MethodHead {
		writeFault(w, http.StatusNotFound, missing)
		return
	}
	http.ServeFileFS(w, r, s.ui, name)
}

func (s *Server) startSession(w http.ResponseWriter, r *http.Request) {
	code, _ := io.ReadAll(io.LimitReader(r.Body, maxCodeBytes))
	token, ok := s.signIns.redeem(string(code))
	if !ok {
		writeFault(w, http.StatusUnauthorized, errLinkUsed)
		return
	}
	_, _ = io.WriteString(w, token)
}

// serveBridge runs one page's calls. A page cannot set a header on a socket, so its token comes as a subprotocol.
func (s *Server) serveBridge(w http.ResponseWriter, r *http.Request) {
	s.pages.Add(1)
	defer s.pages.Done()
	socket, err := (&websocket.Upgrader{Subprotocols: []string{"pinbox"}}).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer socket.Close()
	// Only closing ends a write to a page that has stopped reading.
	defer context.AfterFunc(r.Context(), func() { _ = socket.Close() })()
	if !slices.ContainsFunc(websocket.Subprotocols(r), s.signIns.isSession) {
		_ = socket.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(closeSignedOut, ""))
		return
	}
	socket.SetReadLimit(bridge.MaxMessageBytes)
	session := bridge.NewSession(r.Context(), bridge.Handlers(s.service))
	defer session.Close()
	go func() {
		defer socket.Close()
		for {
			message, err := session.Next()
			if err != nil || socket.WriteMessage(websocket.TextMessage, message) != nil {
				return
			}
		}
	}()
	for {
		_, message, err := socket.ReadMessage()
		if err != nil || session.Accept(message) != nil {
			return
		}
	}
}
