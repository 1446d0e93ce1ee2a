package docker

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"path/filepath"
	"strings"

	"pinbox/backend/hostcmd"
)

// hubServer is the name under which the docker CLI keeps its login to the default registry.
const hubServer = "https://index.docker.io/v1/"

// Login is the user's `docker login` to one registry. Its zero value is anonymous.
type Login struct{ User, Password, IdentityToken string }

// RegistryLogin looks a registry up as the docker CLI does: in its credential helper, or else in
// config.json. It never returns the login of another registry.
func RegistryLogin(ctx context.Context, host string) Login {
	var config struct {
		Auths       map[string]struct{ Auth, IdentityToken string }
		CredsStore  string
		CredHelpers map[string]string
	}
	_ = readJSON(filepath.Join(configDir(), "config.json"), &config)
	server := host
	if host == "docker.io" {
		server = hubServer
	}
	if helper := cmp.Or(config.CredHelpers[server], config.CredsStore); helper != "" {
		return askHelper(ctx, helper, server)
	}
	for name, entry := range config.Auths {
		if hostOf(name) == hostOf(server) {
			pair, _ := base64.StdEncoding.DecodeString(entry.Auth)
			user, password, _ := strings.Cut(string(pair), ":")
			return Login{User: user, Password: password, IdentityToken: entry.IdentityToken}
		}
	}
	return Login{}
}

func askHelper(ctx context.Context, helper, server string) Login {
	command, err := hostcmd.Command(ctx, "docker-credential-"+helper, "get")
	if err != nil {
		return Login{}
	}
	command.Stdin = strings.NewReader(server)
	output, err := command.Output()
	var reply struct{ Username, Secret string }
	if err != nil || json.Unmarshal(output, &reply) != nil {
		return Login{} // It has no login to this registry.
	}
	if reply.Username == "<token>" {
		return Login{IdentityToken: reply.Secret}
	}
	return Login{User: reply.Username, Password: reply.Secret}
}

func hostOf(server string) string {
	host, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(server, "https://"), "http://"), "/")
	return host
}
