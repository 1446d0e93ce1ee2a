// Package lab gives a test a world of its own on a real Docker engine: a
// Pinbox home, a user's home, a signed-in gh and a private git host.
// Worlds share only the engine and the CA, so their tests can run in parallel.
//
//	w := lab.New(t)
//	commit := w.Host.Repo("acme/app").Commit("main", githost.Files{"README": "hello"})
//	w.MustPinbox("create", "acme/app", "--name", "app")
//
// The tests run under `lab run` or `lab exec`; see docs/testing.md.
package lab

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"pinbox/backend/home"
	"pinbox/backend/lab/engine"
	"pinbox/backend/lab/githost"
	"pinbox/backend/lab/relay"
)

// The git identity of a world's user.
const (
	UserName  = "Mona Lisa"
	UserEmail = "mona@example.com"
)

// World is what one user of Pinbox has around them.
type World struct {
	// Network has the CA, and starts more hosts, proxies and plain HTTPS servers.
	*githost.Network
	// Host is the git host that gh is signed in to.
	Host *githost.Host
	// Token is gh's token, a random sentinel.
	Token string
	// Proxy is what HTTPS_PROXY names, or nil.
	Proxy *githost.Proxy
	// Engine is the world's own engine, or nil when it uses the lab's.
	Engine *engine.Engine
	// Dir is a scratch folder, where commands run. Home is PINBOX_HOME and UserHome is HOME.
	Dir, Home, UserHome string
	// Label is on every Docker object of this world, as "key=value".
	Label string

	t      githost.T
	root   string
	mu     sync.Mutex
	env    map[string]string
	logins map[string]string
}

type settings struct {
	hostName      string
	proxied       bool
	proxyPassword string
	engine        *engine.Options
}

// Option changes a new world.
type Option func(*settings)

// Named gives the world's host a name, such as github.com or acme.ghe.com, behind a proxy.
// Without it the host is an Enterprise Server, known by its address.
func Named(host string) Option { return func(s *settings) { s.hostName, s.proxied = host, true } }

// Proxied sets HTTPS_PROXY to a proxy that demands password, unless that is empty.
func Proxied(password string) Option {
	return func(s *settings) { s.proxied, s.proxyPassword = true, password }
}

// OwnEngine gives the world a throw-away Docker engine, to stop, restart or prune.
func OwnEngine() Option { return func(s *settings) { s.engine = &engine.Options{} } }

// EngineWith is OwnEngine with other options.
func EngineWith(options engine.Options) Option { return func(s *settings) { s.engine = &options } }

// SmallDisk is OwnEngine with a disk that Engine.LeaveFree can shrink.
func SmallDisk() Option { return func(s *settings) { s.engine = &engine.Options{MemoryDisk: true} } }

// Podman gives the world a throw-away Podman engine.
func Podman() Option { return func(s *settings) { s.engine = &engine.Options{Podman: true} } }

// New makes a world, which ends with t.
func New(t githost.T, options ...Option) *World {
	t.Helper()
	s := settings{proxied: relay.Needed()}
	for _, option := range options {
		option(&s)
	}
	w := newFolders(t)
	w.Network = githost.NewNetwork(t, filepath.Join(w.root, "hosts"))
	w.Host = w.AddHost(s.hostName)
	w.Token = w.Host.Token
	w.env = w.baseEnv()
	if s.hostName != "github.com" {
		w.Setenv("GH_HOST", w.Host.Name)
	}
	if s.proxied {
		w.Proxy = w.AddProxy(s.proxyPassword)
		w.Setenv("HTTPS_PROXY", w.Proxy.URL)
	}
	w.WriteFile(filepath.Join(w.UserHome, ".gitconfig"), fmt.Sprintf("[user]\n\tname = %s\n\temail = %s\n", UserName, UserEmail))
	w.SignIn(w.Host.Name, w.Token)
	if s.engine != nil {
		w.startEngine(*s.engine)
	} else {
		t.Cleanup(func() { RemoveDockerObjects(w.Label) })
		t.Cleanup(func() { keepBaseImage(w.Label) })
	}
	return w
}

func newFolders(t githost.T) *World {
	t.Helper()
	w := &World{t: t, logins: map[string]string{}}
	root, err := os.MkdirTemp("", "pbx") // Short, for the sockets that go in it.
	w.check(err)
	t.Cleanup(func() { os.RemoveAll(root) })
	w.root, w.Dir, w.Home, w.UserHome = root, filepath.Join(root, "work"), filepath.Join(root, "pinbox"), filepath.Join(root, "user")
	w.check(os.Mkdir(w.Dir, 0o755))
	folders, err := home.At(w.Home)
	w.check(err)
	w.Label = "pinbox.home=" + folders.ID
	return w
}

// startEnv is the environment before any test changed it.
var startEnv = os.Environ()

func (w *World) baseEnv() map[string]string {
	env := map[string]string{}
	for _, entry := range startEnv {
		if name, value, _ := strings.Cut(entry, "="); !usersOwn(name) {
			env[name] = value
		}
	}
	maps.Copy(env, map[string]string{
		"PINBOX_HOME": w.Home, "HOME": w.UserHome, "GH_CONFIG_DIR": filepath.Join(w.UserHome, ".config", "gh"),
		"SSL_CERT_FILE": w.CAFile, "GIT_SSL_CAINFO": w.CAFile, "GIT_TERMINAL_PROMPT": "0", "GH_NO_UPDATE_NOTIFIER": "1",
		// No bus is there, so the user's keyring is out of reach.
		"DBUS_SESSION_BUS_ADDRESS": "unix:path=" + filepath.Join(w.root, "bus"),
	})
	return env
}

// usersOwn reports whether a variable could lead to the real user's logins, data or network.
func usersOwn(name string) bool {
	name = strings.ToUpper(name)
	return strings.HasSuffix(name, "_PROXY") || slices.ContainsFunc(
		[]string{"GH_", "GITHUB_", "GIT_", "XDG_", "SSL_CERT_", "SSH_", "CURL_CA_", "DOCKER_CONTEXT", "DOCKER_CONFIG"},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// Setenv sets a variable for the world's commands. An empty value removes it.
func (w *World) Setenv(name, value string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if value == "" {
		delete(w.env, name)
	} else {
		w.env[name] = value
	}
}

// Getenv returns one of the world's variables.
func (w *World) Getenv(name string) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.env[name]
}

// Env is the world's whole environment, as exec.Cmd takes it.
func (w *World) Env() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var env []string
	for _, name := range slices.Sorted(maps.Keys(w.env)) {
		env = append(env, name+"="+w.env[name])
	}
	return env
}

// Apply gives this process the world's environment until the test ends, for
// calling Pinbox's packages directly. Such a test cannot be parallel.
func (w *World) Apply() {
	t := w.t.(interface{ Setenv(name, value string) })
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); name != "" && w.Getenv(name) == "" {
			t.Setenv(name, "") // Restores it afterwards.
			os.Unsetenv(name)
		}
	}
	for _, entry := range w.Env() {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
}

// SignIn makes gh hold token for host. An empty token signs out.
func (w *World) SignIn(host, token string) {
	w.t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.logins[host] = token
	var hosts strings.Builder
	for name, token := range w.logins {
		if token != "" {
			fmt.Fprintf(&hosts, "%q:\n    oauth_token: %q\n    user: %s\n    git_protocol: https\n", name, token, githost.Login)
		}
	}
	w.WriteFile(filepath.Join(w.env["GH_CONFIG_DIR"], "hosts.yml"), hosts.String())
	// Without a version, a current gh migrates the file and asks the host who the user is.
	w.WriteFile(filepath.Join(w.env["GH_CONFIG_DIR"], "config.yml"), "version: \"1\"\n")
}

// WriteFile writes a file and its folders, below Dir unless path is absolute, and returns its full path.
func (w *World) WriteFile(path, content string) string {
	w.t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.Dir, path)
	}
	w.check(os.MkdirAll(filepath.Dir(path), 0o755))
	w.check(os.WriteFile(path, []byte(content), 0o644))
	return path
}

func (w *World) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatalf("lab: %v", err)
	}
}
