package api

import (
	"context"

	"pinbox/backend/access/forward"
	"pinbox/backend/access/tunnel"
	"pinbox/backend/fault"
)

// Ports is what listens in a sandbox.
type Ports struct {
	Listening []forward.Listener `json:"listening"`
}

// WatchPorts sends the ports that listen in a sandbox, and each change of them.
func (s *Service) WatchPorts(ctx context.Context, request SandboxName, emit func(Ports)) error {
	target, err := s.Target(ctx, request.Name)
	if err != nil {
		return err
	}
	return forward.Watch(ctx, target, func(listening []forward.Listener) { emit(Ports{listening}) })
}

// ForwardRequest asks for a sandbox's ports on the host's loopback.
type ForwardRequest struct {
	Name string `json:"name"`
	// Ports is those that the sandbox's devcontainer.json asks for when empty.
	Ports []forward.Mapping `json:"ports"`
}

// Forwarded is a port that is being forwarded.
type Forwarded struct {
	Port  int    `json:"port"`
	Local int    `json:"local"`
	URL   string `json:"url"`
}

// ForwardPorts sends each port once it is served, and serves them until it is cancelled or the sandbox stops.
func (s *Service) ForwardPorts(ctx context.Context, request ForwardRequest, emit func(Forwarded)) error {
	sandbox, err := s.sandboxes.Ready(request.Name)
	if err != nil {
		return err
	}
	if len(request.Ports) == 0 {
		for _, port := range sandbox.Runtime.Ports {
			request.Ports = append(request.Ports, forward.Mapping{Port: port})
		}
	}
	if len(request.Ports) == 0 {
		return fault.New(fault.Invalid, "port_missing", sandbox.Name+" has no devcontainer.json that asks for ports.", "Name a port.").
			WithCommand("pinbox ports " + sandbox.Name)
	}
	target, err := s.Target(ctx, sandbox.ID)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	through := tunnel.Open(ctx, target)
	for _, mapping := range request.Ports {
		served, err := forward.Listen(ctx, s.locks, sandbox.ID, mapping)
		if err != nil {
			return err
		}
		defer served.Close()
		served.Serve(ctx, through)
		emit(Forwarded{Port: served.Port, Local: served.Local, URL: served.URL()})
	}
	return through.Wait()
}
