package hostnet

import "os"

// systemProxy is none: Linux desktops pass their settings on in the usual variables.
func systemProxy() Proxy { return Proxy{} }

func systemCAs() []byte {
	bundle, _ := os.ReadFile(systemCAFile())
	return bundle
}

func systemCAFile() string {
	for _, path := range []string{
		"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
		"/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem",
	} {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}
