package hostnet

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// ErrProxyRefused is Transport's error when the proxy will not connect it to a host.
var ErrProxyRefused = errors.New("the proxy refused the connection")

// Transport returns an HTTP transport that uses the host's proxy and CAs as they are now.
func Transport() *http.Transport {
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	roots.AppendCertsFromPEM(namedCAs())
	proxy := HostProxy()
	config := httpproxy.Config{NoProxy: proxy.bypass}
	if proxy.http != nil {
		config.HTTPProxy = proxy.http.String()
	}
	if proxy.https != nil {
		config.HTTPSProxy = proxy.https.String()
	}
	choose := config.ProxyFunc()
	return &http.Transport{
		Proxy: func(request *http.Request) (*url.URL, error) { return choose(request.URL) },
		OnProxyConnectResponse: func(_ context.Context, _ *url.URL, _ *http.Request, response *http.Response) error {
			if response.StatusCode != http.StatusOK {
				return ErrProxyRefused
			}
			return nil
		},
		DialContext:           (&net.Dialer{Timeout: 15 * time.Second}).DialContext,
		TLSClientConfig:       &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
		ForceAttemptHTTP2:     true,
		TLSHandshakeTimeout:   15 * time.Second,
		ResponseHeaderTimeout: 30 * time.Second,
		MaxIdleConnsPerHost:   16,
		IdleConnTimeout:       90 * time.Second,
	}
}

// GitSettings returns the configuration, as key=value, and the environment with which a git that
// reads none of the user's configuration uses the host's proxy and CAs.
func GitSettings() (config, env []string) {
	var file string
	for _, name := range caVariables {
		file = cmp.Or(file, os.Getenv(name))
	}
	switch {
	case file != "":
		config = append(config, "http.sslCAInfo="+file)
	case runtime.GOOS == "windows":
		config = append(config, "http.sslBackend=schannel")
	}
	if dirs := filepath.SplitList(cmp.Or(os.Getenv("GIT_SSL_CAPATH"), os.Getenv("SSL_CERT_DIR"))); len(dirs) > 0 {
		config = append(config, "http.sslCAPath="+dirs[0])
	}
	return config, HostProxy().HostEnv()
}
