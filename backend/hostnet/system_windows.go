package hostnet

import (
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// systemCAFile is none: the store is not one file.
func systemCAFile() string { return "" }

func systemProxy() Proxy {
	key, err := registry.OpenKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Internet Settings`, registry.QUERY_VALUE)
	if err != nil {
		return Proxy{}
	}
	defer key.Close()
	if enabled, _, _ := key.GetIntegerValue("ProxyEnable"); enabled == 0 {
		return Proxy{}
	}
	server, _, _ := key.GetStringValue("ProxyServer")
	override, _, _ := key.GetStringValue("ProxyOverride")
	return parseInternetSettings(server, override)
}

// systemCAs reads the user's root store, which includes the machine's and those set by policy.
func systemCAs() []byte {
	store, err := windows.CertOpenSystemStore(0, windows.StringToUTF16Ptr("ROOT"))
	if err != nil {
		return nil
	}
	defer func() { _ = windows.CertCloseStore(store, 0) }()
	var bundle []byte
	var certificate *windows.CertContext
	for {
		if certificate, err = windows.CertEnumCertificatesInStore(store, certificate); err != nil {
			return bundle
		}
		bundle = append(bundle, encodeCertificate(unsafe.Slice(certificate.EncodedCert, certificate.Length))...)
	}
}
