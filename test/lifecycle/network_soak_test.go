//go:build soak

package lifecycle

import (
	"bytes"
	"io"
	"net/http"
	"path"
	"strings"
	"testing"

	"pinbox/backend/lab"
	"pinbox/backend/lab/engine"
)

// besideEngine runs a command in the network namespace of the world's own engine.
func (s *scene) besideEngine(argv ...string) {
	s.t.Helper()
	cmd := s.Engine.Command(argv...)
	cmd.Dir, cmd.Env = s.Dir, s.Env()
	if result := s.Run(cmd); result.Code != 0 {
		s.t.Fatalf("%v: %v", argv, result)
	}
}

// createUnfiltered creates the two sandboxes of keepsApart where no firewall sees a bridge's traffic.
func (s *scene) createUnfiltered() {
	s.t.Helper()
	s.besideEngine("sh", "-c", "echo 0 >/proc/sys/net/bridge/bridge-nf-call-iptables")
	for _, name := range []string{"server", "client"} {
		s.besideEngine(s.CLI(), "create", "acme/app", "--name", name)
	}
}

func TestBridgeFilteringThatIsSilentlyOffIsNoticed(t *testing.T) {
	s := newScene(t, lab.OwnEngine())
	s.MustPinbox("doctor") // The shared network is made while all is well.
	s.createUnfiltered()
	s.keepsApart()
	s.leavesNothing()
}

func TestWithoutBridgeFilteringEachSandboxHasANetwork(t *testing.T) {
	fewSubnets := []any{map[string]any{"base": "172.20.0.0/21", "size": 24}}
	s := newScene(t, lab.EngineWith(engine.Options{
		NoBridgeFilter: true, Settings: map[string]any{"bip": "172.19.0.1/24", "default-address-pools": fewSubnets},
	}))
	s.createUnfiltered()
	s.keepsApart()
	s.equal("networks, with the couriers'", len(s.objects("network ")), 3)
	s.equal("client reaches the git host", s.reaches("client", s.Host.Name, "443"), true)
	s.MustPinbox("stop", "client")
	s.MustPinbox("start", "client")
	s.besideEngine("sh", "-c", `test "$(ip -brief link | grep -c ^br-)" -le 4`) // Docker leaves one at its refusal.

	s.besideEngine("sh", "-c", "for n in 1 2 3 4 5 6 7 8; do docker network create other$n || true; done")
	s.refused(5, saying("no addresses left", "default-address-pools"), "create", "acme/app", "--name", "third")
	s.MustPinbox("rm", "client")
	s.MustPinbox("retry", "third")
	s.leavesNothing()
}

func TestAnEngineWithNoFirewallStartsNoSandboxWithANetwork(t *testing.T) {
	s := newScene(t, lab.EngineWith(engine.Options{Settings: map[string]any{"iptables": false}}))
	s.refused(5, saying("could reach each other", `"iptables": false`, "--network none"), "create", "acme/app", "--name", "online")
	s.equal("containers", s.objects("container "), []string{})
	if doctor := s.Pinbox("doctor"); doctor.Code != 5 || !strings.Contains(doctor.Stdout, "could reach each other") {
		t.Errorf("doctor: %v", doctor)
	}
	s.create("offline", "--network", "none")
	s.equal("README", s.Shell("offline", "cat README.md"), "hello")
	s.leavesNothing()
}

// Such an engine looks from outside like one with no firewall.
func TestAnEngineThatOnlyDoesNotMasqueradeIsUsed(t *testing.T) {
	s := newScene(t, lab.EngineWith(engine.Options{Settings: map[string]any{"ip-masq": false}}))
	s.create("server")
	s.create("client")
	s.keepsApart()
	s.equal("networks", len(s.objects("network ")), 1)
	s.MustPinbox("doctor")
	s.leavesNothing()
}

func TestABrokenTrialIsNoProofOfIsolation(t *testing.T) {
	s := newScene(t, lab.EngineWith(engine.Options{Settings: map[string]any{"ip-masq": false}}))
	watcher := s.Watch()
	for _, end := range []string{"client", "server"} {
		ends := map[string]string{}
		watcher.Before(func(r *http.Request) {
			if !strings.HasSuffix(r.URL.Path, "/exec") {
				return
			}
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			switch container := path.Base(path.Dir(r.URL.Path)); {
			case bytes.Contains(body, []byte("LocalPort")):
				ends["server"] = container
			case bytes.Contains(body, []byte("PeerAddr")) && ends["client"] == "":
				ends["client"] = container
				s.Docker("network", "disconnect", s.Docker("inspect", "--format", "{{.HostConfig.NetworkMode}}", container), ends[end])
			}
		})
		s.refused(5, saying("could not tell whether"), "create", "acme/app", "--name", "server")
	}
	watcher.Before(nil)
	s.create("server")
	s.create("client")
	s.keepsApart()
}
