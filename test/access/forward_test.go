package access

import (
	"net"
	"os"
	"strings"
	"testing"
)

func (v visit) testForward(t *testing.T) {
	// The port's number is taken on the host, so another is chosen.
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	_, port, _ := net.SplitHostPort(taken.Addr().String())
	equal(t, v.Pinbox("forward", v.name, port+":80").Code, 6)
	equal(t, v.Pinbox("forward", v.name, "70000").Code, 2)
	cmd, url := v.background(t, "pinbox", "forward", v.name, port)
	local := strings.TrimPrefix(url, "http://localhost:")
	contains(t, v.Must("curl", "-sS", url), "nothing in the sandbox accepts")

	v.serve(t, taken.Addr().(*net.TCPAddr).Port)
	contains(t, v.MustPinbox("ports", v.name), port+"\t")
	equal(t, v.Must("curl", "-sS", "127.0.0.1:"+local+"/a"), port+" GET /a")
	equal(t, v.Must("curl", "-sS", "[::1]:"+local+"/b"), port+" GET /b")
	contains(t, v.Must("curl", "-sS", "-H", "Host: rebound.example", url), "localhost only")
	for line := range strings.Lines(v.Must("ss", "-Hltn", "sport", "= :"+local)) {
		if address := strings.Fields(line)[3]; address != "127.0.0.1:"+local && address != "[::1]:"+local {
			t.Errorf("it listens on %s", address)
		}
	}

	_ = cmd.Process.Signal(os.Interrupt)
	equal(t, cmd.Wait(), nil)
	v.Eventually("the relay's end", func() bool { return !v.runs("$AF_INET6") })
}
