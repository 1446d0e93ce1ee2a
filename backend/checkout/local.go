package checkout

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"pinbox/backend/courier"
	"pinbox/backend/credential"
	"pinbox/backend/fault"
	"pinbox/backend/hostcmd"
	"pinbox/backend/resolve"
	"pinbox/backend/source"
)

var errNotInClone = fault.New(fault.NotFound, "not_in_clone", "The local clone does not have them, and has no HTTPS origin.", "Run `git lfs fetch` in the clone.")

// fromClone fetches from a clone on this machine and checks out. The courier's git talks to the host's
// upload-pack over the job's stdin and stdout, so nothing is mounted and only what is committed arrives.
func (f *fetching) fromClone(ctx context.Context, clone source.Repo, args []string) (report, error) {
	if err := f.tunnel(ctx, clone, args); err != nil {
		return report{}, err
	}
	return f.run(ctx, clone, credential.Grant{}, nil, slices.Concat([]string{"fetch_repository", "present"}, args)...)
}

func (f *fetching) tunnel(ctx context.Context, clone source.Repo, args []string) error {
	serving, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	server, err := hostcmd.UserGit(serving, "-c", "uploadpack.allowAnySHA1InWant=true", "upload-pack", clone.Path)
	if err != nil {
		return source.Checkout.Fault(source.GitMissing, clone)
	}
	requests, err := server.StdinPipe()
	if err != nil {
		return err
	}
	replies, sent := io.Pipe()
	var complaint bytes.Buffer
	server.Stdout, server.Stderr = sent, &complaint
	if server.Start() != nil {
		return source.Checkout.Fault(source.GitMissing, clone)
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if server.Wait() != nil {
			stop(resolve.Classify(source.Checkout, clone, complaint.Bytes()))
		}
		_ = sent.Close()
	}()
	err = f.exchange(serving, courier.Job{
		Repo: clone, Args: slices.Concat([]string{"fetch_repository", "tunnel"}, args), Stdin: replies, Stdout: lenient{requests},
	})
	if err != nil && serving.Err() != nil {
		err = context.Cause(serving)
	}
	stop(nil)
	_ = replies.Close()
	<-ended
	return err
}

// lenient drops what upload-pack did not wait for.
type lenient struct{ to io.Writer }

func (l lenient) Write(data []byte) (int, error) {
	_, _ = l.to.Write(data)
	return len(data), nil
}

// sendLFS gives the courier those of the wanted objects that a clone has.
func (f *fetching) sendLFS(ctx context.Context, r *repository, wanted []pointer) error {
	store := resolve.LFSStore(ctx, r.clone)
	stream, sent := io.Pipe()
	defer stream.Close()
	sending, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		defer sent.Close()
		for _, object := range wanted {
			if err := sendObject(sent, store, object.id); err != nil {
				stop(err)
				return
			}
		}
		_, _ = io.WriteString(sent, "end\n")
	}()
	_, err := f.run(sending, r.clone, credential.Grant{}, stream, "receive_lfs", r.gitDir)
	return err
}

func sendObject(to io.Writer, store, id string) error {
	if len(id) != 64 || !source.IsCommit(id) {
		return nil
	}
	file, err := os.Open(filepath.Join(store, id[:2], id[2:4], id))
	if err != nil {
		return nil //nolint:nilerr // It stays a pointer, and is reported as one.
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(to, "%s %d\n", id, info.Size()); err != nil {
		return err
	}
	_, err = io.CopyN(to, file, info.Size())
	return err
}
