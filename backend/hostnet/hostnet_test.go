package hostnet

import (
	"bytes"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pinbox/backend/secret"
)

func TestAProxyPasswordIsOnlyLent(t *testing.T) {
	for _, name := range []string{"http_proxy", "https_proxy", "all_proxy", "no_proxy"} {
		t.Setenv(name, "")
		t.Setenv(strings.ToUpper(name), "")
	}
	t.Setenv("HTTPS_PROXY", " me:p@ss/word@localhost:3128/ ")
	t.Setenv("no_proxy", "a.test, .b.test")
	proxy := HostProxy()
	if got := strings.Join(proxy.via("gateway").Env(), " "); !proxy.OnLoopback() ||
		got != "https_proxy=http://gateway:3128 HTTPS_PROXY=http://gateway:3128 no_proxy=a.test,.b.test NO_PROXY=a.test,.b.test" {
		t.Errorf("a sandbox gets %q", got)
	}
	if printed := fmt.Sprintf("%v %+v %#v", proxy, proxy, proxy); strings.Contains(printed, "word") {
		t.Errorf("printed %s", printed)
	}
	_ = proxy.Lend(t.Context(), func(token secret.Token) error {
		if !bytes.HasPrefix(token.Bytes(), []byte("https_proxy=http://me:p%40ss%2Fword@localhost:3128\n")) {
			t.Errorf("lent %q", token.Bytes())
		}
		return nil
	})
}

func TestSystemProxyFormats(t *testing.T) {
	const scutil = `<dictionary> {
  ExceptionsList : <array> {
    0 : *.local
  }
  HTTPEnable : 0
  HTTPSEnable : 1
  HTTPSPort : 8080
  HTTPSProxy : proxy.test
}`
	const want = "https_proxy=http://proxy.test:8080 HTTPS_PROXY=http://proxy.test:8080 no_proxy=localhost,127.0.0.1,.local NO_PROXY=localhost,127.0.0.1,.local"
	for _, proxy := range []Proxy{parseScutil(scutil), parseInternetSettings("ftp=f.test:1;https=proxy.test:8080", "*.local;10.*;<local>")} {
		if got := strings.Join(proxy.Env(), " "); got != want {
			t.Errorf("got %q", got)
		}
	}
	if !parseInternetSettings("proxy.test:8080", "").IsSet() || parseScutil("").IsSet() {
		t.Error("one proxy for all schemes, or none, is misread")
	}
}

func TestCABundleHasTheSystemsAndTheNamedCAsAndNoKey(t *testing.T) {
	for _, name := range append(caVariables, "SSL_CERT_DIR") {
		t.Setenv(name, "")
	}
	system := CABundle()
	// Debian's git has no file of its own to fall back on.
	if config := GitCAs(); systemCAFile() != "" && config[0] != "http.sslCAInfo="+systemCAFile() {
		t.Errorf("git gets %q", config)
	}
	company := encodeCertificate([]byte("company"))
	file := filepath.Join(t.TempDir(), "ca.pem")
	content := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: []byte("key")})) + strings.ReplaceAll(string(company), "\n", "\r\n")
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SSL_CERT_FILE", file)
	t.Setenv("SSL_CERT_DIR", filepath.Dir(file))
	if bundle := CABundle(); len(system) == 0 || !bytes.Equal(bytes.Replace(bundle, company, nil, 1), system) || bytes.Equal(bundle, system) {
		t.Errorf("the bundle has %d bytes, the system's %d", len(bundle), len(system))
	}
}
