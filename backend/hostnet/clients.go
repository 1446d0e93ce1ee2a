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

// GitCAs returns the configuration, as key=value, with which a git that reads none of the user's
// own starts quickest. It trusts the one file that the user names, or else the system's store.
// That is nearly always enough, and GitAllCAs is for when it is not.
func GitCAs() []string {
	var file string
	for _, name := range caVariables {
		file = cmp.Or(file, os.Getenv(name))
	}
	switch file = cmp.Or(file, systemCAFile()); {
	case file != "" && runtime.GOOS == "linux":
		// GnuTLS would spend 40 ms on /etc/ssl/certs, which has every CA three times over.
		return []string{"http.sslCAInfo=" + file, "http.sslCAPath=/nonexistent"}
	case file != "":
		return []string{"http.sslCAInfo=" + file}
	case runtime.GOOS == "windows":
		return []string{"http.sslBackend=schannel"}
	}
	return nil
}

// GitAllCAs calls use with the configuration that makes git trust CABundle.
func GitAllCAs(use func(config []string) error) error {
	file, err := os.CreateTemp("", "pinbox-cas-*.pem")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(CABundle())
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return use([]string{"http.sslCAInfo=" + file.Name()})
}
