package lifecycle

import "testing"

func (s *scene) reaches(from, host, port string) bool {
	return s.Pinbox("exec", from, "--", "timeout", "1", "bash", "-c", ": </dev/tcp/"+host+"/"+port).Code == 0
}

// keepsApart checks that the sandbox "client" cannot reach the sandbox "server".
func (s *scene) keepsApart() {
	s.t.Helper()
	server := s.inspect("server")
	address := s.Docker("inspect", "--format", "{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}", server.Receipt.Container)
	s.Start(s.Command("pinbox", "exec", "server", "--", "perl", "-MIO::Socket::INET", "-e",
		`my $s = IO::Socket::INET->new(LocalPort => 8000, Listen => 5); 1 while $s->accept`))
	s.Eventually("the server listens", func() bool { return s.reaches("server", address, "8000") })
	s.equal("client reaches the other sandbox", s.reaches("client", address, "8000"), false)
}

func TestSandboxesCannotReachEachOther(t *testing.T) {
	s := newScene(t)
	s.create("server")
	s.create("client")
	s.keepsApart()
	s.create("offline", "--network", "none")
	s.equal("client reaches the git host", s.reaches("client", s.Host.Name, "443"), true)
	s.equal("offline reaches the git host", s.reaches("offline", s.Host.Name, "443"), false)
}
