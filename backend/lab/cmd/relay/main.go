// Command relay is the lab's container on a user's engine. It passes each
// connection over its standard streams to the lab, and ends when they do.
package main

import (
	"io"
	"log"
	"net"
	"os"

	"github.com/hashicorp/yamux"

	"pinbox/backend/lab/relay"
)

func main() {
	listener, err := net.Listen("tcp", ":"+relay.Port)
	if err != nil {
		log.Fatal(err)
	}
	session, err := yamux.Client(struct {
		io.Reader
		io.WriteCloser
	}{os.Stdin, os.Stdout}, nil)
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		<-session.CloseChan()
		os.Exit(0)
	}()
	for {
		client, err := listener.Accept()
		if err != nil {
			log.Fatal(err)
		}
		stream, err := session.Open()
		if err != nil {
			log.Fatal(err)
		}
		go relay.Splice(client, stream)
	}
}
