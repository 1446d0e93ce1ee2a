// Package sshserver speaks SSH on the host, on a ProxyCommand's streams, and turns sessions into
// processes in a sandbox. It opens no channel to the client, so the sandbox reaches no agent, X
// server or port of the host through it.
package sshserver

import (
	"context"
	"io"
	"net"
	"sync"

	"golang.org/x/crypto/ssh"

	"pinbox/backend/access/process"
	"pinbox/backend/access/tunnel"
)

// HomeUser is the SSH user whose sessions start in the home folder, as editors expect. Those of any
// other start in the workspace.
const HomeUser = "home"

type connection struct {
	target process.Target
	dir    string
	tunnel func() *tunnel.Tunnel
}

// Serve serves one client until it leaves, and then ends its processes. It asks for no credential:
// whoever can run it can run `pinbox exec`.
func Serve(ctx context.Context, in io.Reader, out io.Writer, hostKey ssh.Signer, target process.Target) error {
	var channelsDone sync.WaitGroup
	defer channelsDone.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	near, far := net.Pipe()
	context.AfterFunc(ctx, func() { far.Close() })
	go func() { _, _ = io.Copy(far, in); cancel() }()
	go func() { _, _ = io.Copy(out, far); cancel() }()

	config := &ssh.ServerConfig{NoClientAuth: true, ServerVersion: "SSH-2.0-Pinbox"}
	config.AddHostKey(hostKey)
	client, channels, requests, err := ssh.NewServerConn(near, config)
	if err != nil {
		return err
	}
	go ssh.DiscardRequests(requests) // That refuses remote forwarding.
	c := &connection{target: target, tunnel: sync.OnceValue(func() *tunnel.Tunnel {
		through := tunnel.Open(ctx, target)
		go func() { _ = through.Wait(); cancel() }() // The sandbox has stopped, which ssh -N would not notice.
		return through
	})}
	if client.User() == HomeUser {
		c.dir = target.Shell.Home
	}
	for offered := range channels {
		channelsDone.Go(func() { c.serve(ctx, offered) })
	}
	return nil
}

func (c *connection) serve(ctx context.Context, offered ssh.NewChannel) {
	var port struct {
		Host string
		Port uint32
		Rest []byte `ssh:"rest"`
	}
	var socket struct {
		Path string
		Rest []byte `ssh:"rest"`
	}
	switch kind := offered.ChannelType(); {
	case kind == "session":
		c.session(ctx, offered)
	case kind == "direct-tcpip" && ssh.Unmarshal(offered.ExtraData(), &port) == nil:
		c.connect(ctx, offered, tunnel.Host(port.Host, int(port.Port)))
	case kind == "direct-streamlocal@openssh.com" && ssh.Unmarshal(offered.ExtraData(), &socket) == nil:
		c.connect(ctx, offered, tunnel.Socket(socket.Path))
	default:
		_ = offered.Reject(ssh.UnknownChannelType, "Pinbox does not offer this")
	}
}

// connect serves -L and -D.
func (c *connection) connect(ctx context.Context, offered ssh.NewChannel, address tunnel.Address) {
	server, err := c.tunnel().Dial(ctx, address)
	if err != nil {
		_ = offered.Reject(ssh.ConnectionFailed, err.Error())
		return
	}
	channel, requests, err := offered.Accept()
	if err != nil {
		server.Close()
		return
	}
	go ssh.DiscardRequests(requests)
	server.Join(channel, io.Copy)
}
