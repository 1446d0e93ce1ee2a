package hostnet

import (
	"net"
	"strings"
)

// The systems' formats are read here, apart from the calls that fetch them, so that any system can test them.

// parseScutil reads the output of macOS's `scutil --proxy`.
func parseScutil(out string) Proxy {
	values := map[string]string{}
	var exceptions []string
	depth := 0
	for line := range strings.Lines(out) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " : ")
		switch {
		case strings.HasSuffix(strings.TrimSpace(line), "{"):
			depth++
		case key == "}":
			depth--
		case depth == 1:
			values[key] = value
		case depth == 2:
			exceptions = append(exceptions, value)
		}
	}
	address := func(scheme string) string {
		if values[scheme+"Enable"] != "1" {
			return ""
		}
		return net.JoinHostPort(values[scheme+"Proxy"], values[scheme+"Port"])
	}
	return Proxy{http: parseProxy(address("HTTP")), https: parseProxy(address("HTTPS")), bypass: bypassList(exceptions)}
}

// parseInternetSettings reads Windows's ProxyServer, which is "host:port" or "http=host:port;https=…", and ProxyOverride.
func parseInternetSettings(server, override string) Proxy {
	proxy := Proxy{bypass: bypassList(strings.Split(override, ";"))}
	for entry := range strings.SplitSeq(server, ";") {
		switch scheme, address, found := strings.Cut(entry, "="); {
		case !found && entry != "":
			proxy.http, proxy.https = parseProxy(entry), parseProxy(entry)
		case scheme == "http":
			proxy.http = parseProxy(address)
		case scheme == "https":
			proxy.https = parseProxy(address)
		}
	}
	return proxy
}

// bypassList turns a system's exceptions into no_proxy, which has no wildcards but a leading dot.
func bypassList(exceptions []string) string {
	list := []string{"localhost", "127.0.0.1"}
	for _, exception := range exceptions {
		if exception = strings.TrimPrefix(strings.TrimSpace(exception), "*"); exception != "" && !strings.ContainsAny(exception, "*<") {
			list = append(list, exception)
		}
	}
	return strings.Join(list, ",")
}
