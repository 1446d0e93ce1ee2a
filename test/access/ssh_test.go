package access

import (
	"crypto/rand"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const generousConfig = `ServerAliveInterval 77
Host *
  ForwardAgent yes
  ForwardX11 yes
  SendEnv SECRET_*
  ControlMaster auto
  ControlPath /nonexistent/%h
`

// installSSH returns the config's path, which ssh must be given because it ignores HOME.
func (v visit) installSSH() string {
	config := v.WriteFile(filepath.Join(v.UserHome, ".ssh", "config"), generousConfig)
	v.MustPinbox("ssh-config", "--install")
	return config
}

func (v visit) testSSH(t *testing.T) {
	config, host := v.installSSH(), v.name+".pinbox"

	t.Run("a command, with no prompt and no help from the environment", func(t *testing.T) {
		cmd := v.Command("env", "-u", "PINBOX_HOME", "PATH=/usr/bin:/bin", "ssh", "-F", config, host, "cat; pwd; echo oops >&2; exit 3")
		cmd.Stdin = strings.NewReader("typed\n")
		result := v.Run(cmd)
		equal(t, result.Stdout, "typed\n/workspace\n")
		equal(t, result.Stderr, "oops\n")
		equal(t, result.Code, 3)
		equal(t, v.Must("ssh", "-F", config, "home@"+host, "pwd"), "/home/pinbox")
		contains(t, v.Run(v.Command("ssh", "-F", config, "nowhere.pinbox", "true")).Stderr, "nowhere")
	})

	t.Run("the block wins, and other hosts keep their settings", func(t *testing.T) {
		ours, other := v.Must("ssh", "-F", config, "-G", host), v.Must("ssh", "-F", config, "-G", "other")
		contains(t, ours, "forwardagent no")
		contains(t, ours, "forwardx11 no")
		contains(t, other, "forwardagent yes")
		contains(t, other, "serveraliveinterval 77")
		equal(t, strings.Contains(other, "proxycommand"), false)
		equal(t, strings.Contains(v.Run(v.Command("ssh", "-F", config, "-G", "it's.pinbox")).Stdout, "proxycommand"), false)
	})

	t.Run("a shell ends with its connection", func(t *testing.T) {
		screen := v.onTerminal(t, "ssh", "-F", config, host)
		screen.run("stty size", "31 101")
		screen.resize(50, 90)
		screen.run("until [ \"$(stty size)\" != '31 101' ]; do sleep .02; done; stty size", "50 90")
		screen.run("sh -c 'echo $((6*7)); exec sleep 7101'", "42\r")
		_ = screen.cmd.Process.Kill()
		v.Eventually("the command's end", func() bool { return !v.runs("sleep 7101") })
	})

	t.Run("nothing of the host is lent", func(t *testing.T) {
		_, line := v.background(t, "ssh-agent", "-D", "-s", "-a", filepath.Join(v.Dir, "agent"))
		agent, _, _ := strings.Cut(line, ";")
		result := v.Run(v.Command("env", agent, "SECRET_X=1", "ssh", "-v", "-F", config, "-A", "-o", "IdentityAgent=SSH_AUTH_SOCK", host,
			`echo "[$SSH_AUTH_SOCK$SECRET_X]"`))
		contains(t, result.Stderr, "Requesting authentication agent forwarding")
		equal(t, result.Stdout, "[]\n")
		result = v.Run(v.Command("ssh", "-F", config, "-o", "ExitOnForwardFailure=yes", "-R", "4700:"+freeAddress(t), host, "true"))
		contains(t, result.Stderr, "remote port forwarding failed")
	})

	t.Run("-L and -D", func(t *testing.T) {
		v.serve(t, 4701)
		local, socks := freeAddress(t), freeAddress(t)
		v.background(t, "ssh", "-F", config, "-L", local+":localhost:4701", "-D", socks, host, "echo ready; sleep 600")
		equal(t, v.Must("curl", "-sS", local+"/local"), "4701 GET /local")
		equal(t, v.Must("curl", "-sS", "--noproxy", "", "--socks5-hostname", socks, "127.0.0.1:4701/socks"), "4701 GET /socks")
	})
}

func (v visit) testSSHCopies(t *testing.T) {
	config, host := v.installSSH(), v.name+".pinbox"
	content := strings.Repeat(rand.Text(), 40_000)
	v.WriteFile("tree/sub/a file", content)
	for tool, command := range map[string][]string{
		"scp":        {"scp", "-F", config, "-r"},
		"legacy-scp": {"scp", "-F", config, "-r", "-O"},
		"rsync":      {"rsync", "-e", "ssh -F " + config, "-az"},
	} {
		t.Run(tool, func(t *testing.T) {
			suffix := map[bool]string{true: "/"}[tool == "rsync"]
			v.Must(command[0], append(command[1:], "tree"+suffix, host+":"+tool)...)
			v.Must(command[0], append(command[1:], host+":/workspace/"+tool+suffix, tool)...)
			equal(t, v.hostFile(tool+"/sub/a file") == content, true)
		})
	}
	t.Run("sftp", func(t *testing.T) {
		v.Must("sftp", "-F", config, "-b", v.WriteFile("batch", "put 'tree/sub/a file' sent\nrename sent moved\nget /workspace/moved fetched\n"), host)
		equal(t, v.hostFile("fetched") == content, true)
	})
}

func (v visit) hostFile(name string) string {
	content, err := os.ReadFile(filepath.Join(v.Dir, name))
	if err != nil {
		return err.Error()
	}
	return string(content)
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}
