package hostnet

import (
	"bytes"
	"encoding/pem"
	"os"
	"path/filepath"
	"slices"
)

// caVariables name files of CAs. The first that is set is the one that the host's git uses.
var caVariables = []string{"GIT_SSL_CAINFO", "SSL_CERT_FILE", "CURL_CA_BUNDLE"}

// CABundle returns, as PEM, the CAs in the system's store and in the files and folders that the
// usual variables name. The same CAs give the same bytes, so a hash of it is a fingerprint.
func CABundle() []byte {
	var certificates [][]byte
	// Only certificates are taken: such a file may hold a private key too.
	for rest := slices.Concat(systemCAs(), []byte("\n"), namedCAs()); ; {
		var block *pem.Block
		if block, rest = pem.Decode(rest); block == nil {
			break
		}
		if block.Type == "CERTIFICATE" {
			certificates = append(certificates, block.Bytes)
		}
	}
	slices.SortFunc(certificates, bytes.Compare)
	var bundle []byte
	for _, der := range slices.CompactFunc(certificates, bytes.Equal) {
		bundle = append(bundle, encodeCertificate(der)...)
	}
	return bundle
}

func encodeCertificate(der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
}

func namedCAs() []byte {
	var paths []string
	for _, name := range caVariables {
		paths = append(paths, os.Getenv(name))
	}
	for _, dir := range append(filepath.SplitList(os.Getenv("SSL_CERT_DIR")), os.Getenv("GIT_SSL_CAPATH")) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	slices.Sort(paths)
	var all []byte
	for _, path := range slices.Compact(paths) {
		// An unreadable file adds no CA, and the failed connection says which variables to check.
		content, _ := os.ReadFile(path)
		all = append(append(all, content...), '\n')
	}
	return all
}
