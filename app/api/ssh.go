package api

import (
	"context"
	"io"
	"strings"

	"pinbox/backend/access/sshconfig"
	"pinbox/backend/access/sshserver"
)

func (s *Service) ssh() sshconfig.Setup { return sshconfig.Setup{Folders: s.folders} }

// GetSSHConfig returns the block for the user's SSH config, and whether it is there.
func (s *Service) GetSSHConfig(ctx context.Context, _ Empty) (sshconfig.Status, error) {
	return s.ssh().Status(ctx)
}

// SSHConfigRequest says whether the user's SSH config should have the block.
type SSHConfigRequest struct {
	Installed bool `json:"installed"`
}

// SetSSHConfig adds the block to the user's SSH config, or removes it.
func (s *Service) SetSSHConfig(ctx context.Context, request SSHConfigRequest) (sshconfig.Status, error) {
	return s.ssh().SetInstalled(ctx, request.Installed)
}

// ServeSSH is the SSH server of the host NAME.pinbox, for one client.
func (s *Service) ServeSSH(ctx context.Context, host string, in io.Reader, out io.Writer) error {
	target, err := s.Target(ctx, strings.TrimSuffix(host, sshconfig.Suffix))
	if err != nil {
		return err
	}
	key, err := s.ssh().HostKey(ctx)
	if err != nil {
		return err
	}
	return sshserver.Serve(ctx, in, out, key, target)
}
