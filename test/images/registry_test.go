package images

import (
	"archive/tar"
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"

	"pinbox/backend/image"
	"pinbox/backend/lab/engine"
	"pinbox/backend/lab/githost"
)

const registryUser, registryPassword = "mona", "registry-password"

func privateRegistry(requests *atomic.Int32) http.Handler {
	open := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if user, password, _ := r.BasicAuth(); user != registryUser || password != registryPassword {
			w.Header().Set("WWW-Authenticate", `Basic realm="lab"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		open.ServeHTTP(w, r)
	})
}

func (s *scene) logIn(host string) {
	s.WriteFile(filepath.Join(s.UserHome, ".docker", "config.json"),
		fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, base64.StdEncoding.EncodeToString([]byte(registryUser+":"+registryPassword))))
}

func (s *scene) publishFeature(name, spec, install string) {
	s.t.Helper()
	check := func(err error) {
		s.t.Helper()
		if err != nil {
			s.t.Fatal(err)
		}
	}
	var archive bytes.Buffer
	check(image.Join(image.Files{"./devcontainer-feature.json": spec, "./install.sh": install}.Write, (*tar.Writer).Close)(tar.NewWriter(&archive)))
	repository, err := remote.NewRepository(name)
	check(err)
	repository.Client = &auth.Client{Client: s.Client(), Credential: auth.StaticCredential(repository.Reference.Registry, auth.Credential{Username: registryUser, Password: registryPassword})}
	ctx := s.t.Context()
	layer, err := oras.PushBytes(ctx, repository, "application/vnd.devcontainers.layer.v1+tar", archive.Bytes())
	check(err)
	manifest, err := oras.PackManifest(ctx, repository, oras.PackManifestVersion1_0, "application/vnd.devcontainers", oras.PackManifestOptions{Layers: []ocispec.Descriptor{layer}})
	check(err)
	check(repository.Tag(ctx, manifest, "1"))
}

func TestFeaturesComeFromARegistryInOrder(t *testing.T) {
	s := newScene(t)
	var requests, localRequests atomic.Int32
	s.NeedPrivateLab()
	host := s.Serve(privateRegistry(&requests))
	local := httptest.NewServer(privateRegistry(&localRequests))
	defer local.Close()
	redirecting := s.Serve(http.RedirectHandler("https://"+local.Listener.Addr().String(), http.StatusFound))
	fill := strings.NewReplacer("HOST", host+"/features", "LOCAL", local.Listener.Addr().String()).Replace
	s.publishFeature(fill("HOST/app"), fill(`{"id": "app", "dependsOn": {"HOST/runtime:1": {"version": 20}}, "installsAfter": ["HOST/user"],
		"options": {"the-flavour": {"default": "plain"}, "extra": {"default": true}}, "privileged": true, "postCreateCommand": "echo feature >>~/ran"}`),
		`echo "app $THE_FLAVOUR $EXTRA $_REMOTE_USER $_REMOTE_USER_HOME $RUNTIME" >>/installed`)
	s.publishFeature(fill("HOST/runtime"), `{"id": "runtime", "containerEnv": {"RUNTIME": "/opt/rt", "PATH": "/opt/rt:${PATH}"}, "entrypoint": "touch /entered"}`,
		`echo runtime $VERSION >>/installed`)
	s.publishFeature(fill("HOST/user"), `{"id": "user"}`, `useradd -m dev; echo user >>/installed`)
	s.repo.Commit("main", githost.Files{
		configPath: fill(`{"containerUser": "root", "remoteUser": "dev", "postCreateCommand": "echo config >>~/ran", "overrideFeatureInstallOrder": ["HOST/user"],
			"features": {"HOST/app:1": {"the-flavour": "it's \"$(hot)\""}, "HOST/user:1": {}, "./own": {}, "LOCAL/features/secret": {}}}`),
		".devcontainer/own/devcontainer-feature.json": `{"id": "own"}`, ".devcontainer/own/install.sh": "#!/bin/bash\necho own >>/installed\n",
		".devcontainer/redirect/devcontainer.json": `{"features": {"https://` + redirecting + `/devcontainer-feature-x.tgz": {}}}`,
	})

	s.has(s.refused("anonymous"), "could not be fetched", "docker login")
	s.logIn(host)
	s.has(s.create("one"), "Run privileged", `(from Feature "`+host, "from a server on your machine")
	s.prints("one", `cat /installed ~/ran; echo ${PATH%%:*}; ls /entered`,
		"user", "own", "runtime 20", `app it's "$(hot)" true dev /home/dev /opt/rt`, "feature", "config", "/opt/rt", "/entered")

	s.repo.Commit("stranger", githost.Files{configPath: fill(`{"features": {"HOST/user:1": {}, "HOST/other:1": {}}}`)})
	s.publishFeature(fill("HOST/other"), `{"id": "other"}`, `echo other >>/installed`)
	s.repo.OpenPull(githost.Pull{Head: "stranger", Base: "main"})
	s.has(s.create("pull", "--ref", "refs/pull/1/head"), fill(`not granted: Fetch the Feature "HOST/other:1" with your registry login.`))
	s.prints("pull", "cat /installed", "user")

	requests.Store(0)
	s.lacks(s.create("two"), "Building")
	s.has(s.refused("redirected", "--devcontainer", "redirect"), "this machine's own services")
	if requests.Load() != 0 || localRequests.Load() != 0 {
		t.Errorf("%d requests for known Features, and %d to the host's loopback", requests.Load(), localRequests.Load())
	}
}

func TestAPullRequestGetsOnlyPublicImagesUnasked(t *testing.T) {
	s := newScene(t)
	s.NeedPrivateLab()
	private := privateRegistry(new(atomic.Int32))
	var logins atomic.Int32
	host := s.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, _, ok := r.BasicAuth(); ok {
			logins.Add(1)
		} else if !strings.Contains(r.URL.Path, "/private/") {
			r.SetBasicAuth(registryUser, registryPassword)
		}
		private.ServeHTTP(w, r)
	}))
	files := githost.Files{".devcontainer/local/Dockerfile": "FROM scratch\nCOPY --from=" + host + "/local:1 / /\n"}
	for _, name := range []string{"public", "private", "local"} {
		s.publishFeature(host+"/"+name, "{}", "") // Any manifest will do.
		files[".devcontainer/"+name+"/devcontainer.json"] = `{"image": "` + host + "/" + name + `:1"}`
	}
	files[".devcontainer/local/devcontainer.json"] = `{"build": {"dockerfile": "Dockerfile"}}`
	// The user's own image has the name of a public one.
	s.Docker("tag", engine.ParentImage, host+"/local:1")
	t.Cleanup(func() { s.Run(s.Command("docker", "rmi", host+"/local:1")) })
	s.logIn(host)
	logins.Store(0)
	s.repo.Commit("main", githost.Files{"README.md": ""})
	s.repo.Commit("stranger", files)
	s.repo.OpenPull(githost.Pull{Head: "stranger", Base: "main"})

	for _, name := range []string{"private", "local"} {
		s.has(s.create(name, "--ref", "refs/pull/1/head", "--devcontainer", name), `not granted: Read the image "`+host+"/"+name, "runs on Pinbox's base image")
	}
	// The engine does not trust the lab's CA, so the pull itself fails.
	s.has(s.refused("public", "--ref", "refs/pull/1/head", "--devcontainer", "public"), "Pulling "+host+"/public")
	if logins.Load() != 0 {
		t.Errorf("the registry got the user's login %d times", logins.Load())
	}
}

// bareImage has a user with no name, and no git, bash or package manager.
const bareImage = fromParent + `RUN mkdir -p /bare/bin /bare/tmp && cp /bin/dash /bare/bin/sh && cp /bin/sleep /bin/stat /bare/bin && chmod 1777 /bare/tmp && \
	cp -L --parents $(ldd /bin/stat | grep -o '/[^ ]*') /bare && echo %s >/bare/unique
FROM scratch
COPY --from=0 /bare /
USER 4321
LABEL devcontainer.metadata='[{"remoteEnv": {"A": "label", "B": "label"}, "capAdd": ["SYS_ADMIN"]}, {"onCreateCommand": "echo label >/tmp/ran"}]'
CMD ["/bin/sh", "-c", "echo its own command >/tmp/command; exec sleep 1000"]
`

func TestABareImageIsPulledWithTheUsersLogin(t *testing.T) {
	s := newScene(t)
	// An engine needs no certificate for a registry on loopback.
	s.NeedPrivateLab()
	server := httptest.NewServer(privateRegistry(new(atomic.Int32)))
	defer server.Close()
	host := server.Listener.Addr().String()
	name := host + "/bare"
	s.logIn(host)
	s.Setenv("DOCKER_BUILDKIT", "0")
	s.Docker("build", "--tag", name, filepath.Dir(s.WriteFile("bare/Dockerfile", fmt.Sprintf(bareImage, host))))
	s.Docker("push", name)
	s.Docker("rmi", name)
	t.Cleanup(func() { s.Run(s.Command("docker", "rmi", name)) })
	s.repo.Commit("main", githost.Files{"src/a": "a", ".devcontainer.json": `{"image": "` + name + `", "overrideCommand": false, "remoteEnv": {"B": "config"}}`})

	screen := s.onTerminal("y\nn\n", "create", "acme/app", "--name", "one")
	s.has(screen, "from a registry on your machine", "Pulling "+name, `"SYS_ADMIN" (from the image's label)`)
	if !strings.Contains(s.Docker("version"), "Podman") { // Its progress has other words.
		s.has(screen, "Pull complete")
	}
	s.lacks(screen+s.MustPinbox("logs", "one"), registryPassword)
	s.prints("one", `stat -c %u /workspace /workspaces/app/src/a .git/HEAD ~; echo $A $B; read a </tmp/ran; read b </tmp/command; echo $a, $b; command -v git bash; echo x >src/a`,
		"4321", "4321", "4321", "4321", "label config", "label, its own command")
	s.has(s.MustPinbox("diff", "one"), "src/a")
}
