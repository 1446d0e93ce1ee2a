package hostnet

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// systemCAFile is none: the store is not one file.
func systemCAFile() string { return "" }

func systemProxy() Proxy {
	out, _ := exec.Command("/usr/sbin/scutil", "--proxy").Output()
	return parseScutil(string(out))
}

func systemCAs() []byte {
	public, _ := os.ReadFile("/etc/ssl/cert.pem")
	return slices.Concat(public, []byte("\n"), keychainCAs())
}

// keychainCAs returns the CAs that an administrator or the user added. Asking takes a tenth of a
// second, so the answer is kept until a keychain changes.
func keychainCAs() []byte {
	home, _ := os.UserHomeDir()
	var keychains []string
	stamp := []byte("#")
	for _, path := range []string{"/Library/Keychains/System.keychain", filepath.Join(home, "Library/Keychains/login.keychain-db")} {
		if info, err := os.Stat(path); err == nil {
			keychains = append(keychains, path)
			stamp = fmt.Append(stamp, " ", info.ModTime().UnixNano())
		}
	}
	stamp = append(stamp, '\n')
	cache := filepath.Join(home, "Library/Caches/pinbox-keychain-cas.pem")
	if kept, _ := os.ReadFile(cache); bytes.HasPrefix(kept, stamp) && bytes.HasSuffix(kept, stamp) {
		return kept
	}
	rest, _ := exec.Command("/usr/bin/security", append([]string{"find-certificate", "-a", "-p"}, keychains...)...).Output()
	trusted := slices.Clone(stamp)
	for {
		var block *pem.Block
		if block, rest = pem.Decode(rest); block == nil {
			break
		}
		if isTrustedCA(block.Bytes) {
			trusted = append(trusted, encodeCertificate(block.Bytes)...)
		}
	}
	// The stamp comes last too, so that a half-written file is not believed.
	trusted = append(trusted, stamp...)
	_ = os.WriteFile(cache, trusted, 0o600)
	return trusted
}

// isTrustedCA asks the system, because a keychain also holds certificates that nobody trusts.
func isTrustedCA(der []byte) bool {
	certificate, err := x509.ParseCertificate(der)
	if err != nil || !certificate.IsCA {
		return false
	}
	_, err = certificate.Verify(x509.VerifyOptions{})
	return err == nil
}
