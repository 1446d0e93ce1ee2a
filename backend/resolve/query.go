package resolve

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"pinbox/backend/hostcmd"
	"pinbox/backend/hostnet"
	"pinbox/backend/source"
)

const (
	// queryWait allows for a keyring's unlock prompt. git gives up on a silent host sooner.
	queryWait = 150 * time.Second
	// maxListingBytes is about a million refs.
	maxListingBytes = 64 << 20
)

// query is one run of git that lists the refs whose names have certain starts.
//
// It talks to git's HTTPS helper (see gitremote-helpers and gitprotocol-v2), because ls-remote cannot
// ask for HEAD or a pull request without downloading every ref, which is megabytes in a busy repository.
type query struct {
	stage    source.Stage
	repo     source.Repo
	prefixes []string
	// config and env say how git gets its credential.
	config, env []string
}

func (q query) run(ctx context.Context) (refs listing, err error) {
	if refs, err = q.runTrusting(ctx, hostnet.GitCAs()); source.CAUntrusted.In(err) {
		err = hostnet.GitAllCAs(func(cas []string) error {
			refs, err = q.runTrusting(ctx, cas)
			return err
		})
	}
	return refs, err
}

func (q query) runTrusting(ctx context.Context, cas []string) (listing, error) {
	var args []string
	always := []string{"credential.helper=", "http.followRedirects=false", "http.lowSpeedLimit=1", "http.lowSpeedTime=30"}
	for _, setting := range slices.Concat(always, q.config, cas) {
		args = append(args, "-c", setting)
	}
	waiting, cancel := context.WithTimeout(ctx, queryWait)
	defer cancel()
	command, err := hostcmd.Git(waiting, append(args, "remote-https", q.repo.URL())...)
	if err != nil {
		return listing{}, q.stage.Fault(source.GitMissing, q.repo)
	}
	command.Env = slices.Concat(command.Env, hostnet.HostProxy().HostEnv(), q.env)
	var stderr bytes.Buffer
	defer func() { clear(stderr.Bytes()) }()
	command.Stderr = &stderr
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if errors.Join(inErr, outErr) != nil || command.Start() != nil {
		return listing{}, errors.Join(ctx.Err(), q.stage.Fault(source.GitMissing, q.repo))
	}
	limited := &io.LimitedReader{R: out, N: maxListingBytes}
	refs, err := q.converse(in, bufio.NewReader(limited))
	_, _ = in.Close(), out.Close()
	_ = command.Wait() // The conversation says whether the list is whole.
	switch {
	case ctx.Err() != nil:
		return listing{}, ctx.Err()
	case err == nil:
		return refs, nil
	case limited.N == 0:
		return listing{}, q.stage.Fault(source.TooManyRefs, q.repo)
	case waiting.Err() != nil:
		return listing{}, q.stage.Fault(source.ConnectionLost, q.repo)
	}
	return listing{}, Classify(q.stage, q.repo, stderr.Bytes())
}

// converse ignores failed writes: the read that follows fails too.
func (q query) converse(in io.Writer, out *bufio.Reader) (listing, error) {
	refs := listing{repo: q.repo}
	_, _ = io.WriteString(in, "stateless-connect git-upload-pack\n")
	answer, err := out.ReadString('\n')
	if err != nil {
		return refs, err
	}
	if answer != "\n" { // The host has only the old protocol, which always lists everything.
		_, _ = io.WriteString(in, "list\n")
		for {
			line, err := out.ReadString('\n')
			if err != nil || line == "\n" {
				return refs, err
			}
			refs.addLine(line)
		}
	}
	var format string
	err = readPackets(out, func(capability string) {
		if strings.HasPrefix(capability, "object-format=") {
			format = packet(strings.TrimSpace(capability))
		}
	})
	if err != nil {
		return refs, err
	}
	request := packet("command=ls-refs") + format + "0001" + packet("symrefs") + packet("peel")
	for _, prefix := range q.prefixes {
		request += packet("ref-prefix " + prefix)
	}
	_, _ = io.WriteString(in, request+"0000")
	err = readPackets(out, refs.addLine)
	return refs, err
}

func packet(line string) string { return fmt.Sprintf("%04x%s\n", len(line)+5, line) }

var errProtocol = errors.New("not a list of packets")

// readPackets reads up to a flush packet.
func readPackets(out io.Reader, each func(line string)) error {
	buffer := make([]byte, 1<<16)
	for {
		if _, err := io.ReadFull(out, buffer[:4]); err != nil {
			return err
		}
		size, err := strconv.ParseUint(string(buffer[:4]), 16, 16)
		switch {
		case err == nil && size == 0:
			return nil
		case err != nil || size < 4:
			return errProtocol
		}
		if _, err := io.ReadFull(out, buffer[:size-4]); err != nil {
			return err
		}
		if bytes.HasPrefix(buffer[:size-4], []byte("ERR ")) {
			return errProtocol
		}
		each(string(buffer[:size-4]))
	}
}
