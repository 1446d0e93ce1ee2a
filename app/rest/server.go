// Package rest serves Pinbox on a loopback address: a REST API for programs, and the UI for a browser.
package rest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"pinbox/app/api"
	"pinbox/backend/access/forward"
	"pinbox/backend/fault"
)

// DefaultAddress is where the server listens unless told otherwise.
var DefaultAddress = fmt.Sprint("127.0.0.1:", forward.OwnPort)

const shutdownGrace = 5 * time.Second

// Server is the API and the UI on one address.
type Server struct {
	service  *api.Service
	listener net.Listener
	tokens   tokens
	signIns  *signIns
	ui       fs.FS
	// pages counts the browser connections, which http.Server does not wait for.
	pages sync.WaitGroup
}

// Listen binds address, which must be on loopback, and creates the token files if they are missing.
func Listen(ctx context.Context, service *api.Service, address string, ui fs.FS) (*Server, error) {
	address, err := loopbackAddress(address)
	if err != nil {
		return nil, err
	}
	tokens, err := loadTokens(service.Folders().Config)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fault.New(fault.Unavailable, "listen_failed", "Pinbox cannot listen on "+address+": "+errors.Unwrap(err).Error()+".",
			"Choose another port, or 0 for any free one.").WithCommand("pinbox serve --listen 127.0.0.1:0")
	}
	return &Server{service: service, listener: listener, tokens: tokens, signIns: newSignIns(), ui: ui}, nil
}

// URL is the server's address.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() }

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	mux := http.NewServeMux()
	s.addBrowserRoutes(mux)
	s.addAPIRoutes(mux)
	server := &http.Server{
		Handler:           s.guard(mux),
		ReadHeaderTimeout: 10 * time.Second,
		MaxHeaderBytes:    64 << 10,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	_ = server.Shutdown(grace)
	s.pages.Wait()
	return nil
}

// loopbackAddress completes "8080", ":8080" and "localhost:8080", and refuses other hosts.
func loopbackAddress(address string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = "", address
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil || !net.ParseIP(host).IsLoopback() {
		return "", fault.New(fault.Invalid, "listen_invalid", "Pinbox listens only on a loopback address with a port, and "+address+" is not one.",
			"Use an address such as "+DefaultAddress+", and an SSH tunnel to reach it from another machine.")
	}
	return net.JoinHostPort(host, port), nil
}
