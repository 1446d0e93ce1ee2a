package images

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pinbox/backend/lab/engine"
	"pinbox/backend/lab/githost"
	"pinbox/backend/lab/scan"
)

func TestADockerfileConfigComesUpAndBuildsOnce(t *testing.T) {
	s := newScene(t)
	volumes := "/data /home/dev"
	if !strings.Contains(s.Docker("version"), "Podman") {
		volumes += " /workspace"
	}
	s.Setenv("PINBOX_WORKSPACES", "") // It counts containers, and a copy takes more.
	watcher := s.Watch()
	config := s.Host.Repo("acme/config").Commit("main", githost.Files{
		"devcontainer.json": "\uFEFF" + `// The team's toolchain.
		{
			"build": {"dockerfile": "Dockerfile", "context": "..", "target": "dev", "args": {"TOOL": "${localWorkspaceFolderBasename}-${localEnv:HOME:none}"}},
			"containerEnv": {"GREETING": "say \"hi\" // it's $HOME", /* a comment */},
			"remoteEnv": {"PATH": "${containerEnv:PATH}:/opt/tool", "AT": "${containerWorkspaceFolder}"},
			"containerUser": "root", "remoteUser": "dev", "workspaceFolder": "/workspaces/app/src", "forwardPorts": [3000, "db:5432", "localhost:80"],
			"postStartCommand": ["sh", "-c", "echo start $0 >>~/order", "a b"],
			"postCreateCommand": {"one": "touch ~/one; until [ -e ~/two ]; do sleep 0.1; done", "two": "touch ~/two; test -e ~/one || sleep 0.2; test -e /workspace/mended"},
			"updateContentCommand": "echo update $FROM_PROFILE >>~/order",
			"onCreateCommand": "echo create $PWD >~/order",
			"postAttachCommand": "echo attach >>~/order",
		}`,
		"Dockerfile": "FROM " + engine.ParentImage + ` AS base
			ARG TOOL
			RUN useradd -m -u 1234 dev && echo $TOOL >/tool && echo 'export FROM_PROFILE=yes' >>/home/dev/.profile
			FROM unpullable.invalid/unused AS other
			FROM base AS dev
			COPY deps/ /deps/
			COPY --from=` + engine.ParentImage + ` /etc/passwd /deps-of-the-parent
			RUN --mount=from=` + engine.ParentImage + `,target=/parent install -d -o dev /data && test -d /parent/etc
			VOLUME ` + volumes + `
			RUN --mount=type=cache,target=/cache ls /cache >/found-in-cache; touch /cache/file
			FROM dev AS release
			COPY . /app`,
	})
	s.repo.Commit("main", githost.Submodule(".devcontainer", "../config", config),
		githost.Files{"deps/a": "1", "deps/a.log": "1", "src/main.c": "1", ".dockerignore": "**/*.log\n"})

	s.has(s.Pinbox("create", "acme/app", "--name", "one").Stderr, "COPY --from=pinbox.invalid/parent:", "Building .devcontainer/Dockerfile", "postCreateCommand failed with exit code 1")
	s.prints("one", `id -un; find /workspace ! -user dev; cat /tool; ls /deps; echo "$GREETING"; echo ${PATH##*:}; ls $AT; stat -c %U /proc/1; touch mended`,
		"dev", "app-none", "a", `say "hi" // it's $HOME`, "/opt/tool", "main.c", "root")
	s.MustPinbox("setup", "one")
	s.prints("one", "cat ~/order", "create /workspace/src", "update yes", "start a b", "attach")
	if ports := s.receipt("one").Ports; !slices.Equal(ports, []int{80, 3000}) {
		t.Errorf("the ports are %v", ports)
	}

	s.prints("one", "echo kept >/data/file")
	s.MustPinbox("rebuild", "one", "--yes")
	s.prints("one", "cat /data/file", "kept")

	s.repo.Commit("main", githost.Files{"src/main.c": "2", "deps/a.log": "2", "mended": ""})
	s.lacks(s.create("two"), "Building")
	before := len(watcher.Calls())
	s.create("three")
	created := slices.DeleteFunc(watcher.Calls()[before:], func(call *scan.Call) bool { return !strings.HasSuffix(call.Path, "/containers/create") })
	if len(created) != 1 {
		t.Errorf("a second sandbox at one commit created %d containers", len(created))
	}

	s.repo.Commit("stranger", githost.Files{"deps/a": "changed"})
	s.repo.OpenPull(githost.Pull{Head: "stranger", Base: "main"})
	s.has(s.create("four", "--ref", "refs/pull/1/head"), "Building .devcontainer/Dockerfile")
	s.prints("four", "cat /deps/a /found-in-cache", "changed")
	if one, three, four := s.receipt("one").Image, s.receipt("three").Image, s.receipt("four").Image; one != three || one == four {
		t.Errorf("the images are %s, %s and, with other inputs, %s", one, three, four)
	}
}

func TestANewCommitsConfigIsReadOnlyIfItMayHaveChanged(t *testing.T) {
	s := newScene(t)
	watcher := s.Watch()
	config := func(value string) string {
		return `{"image": "` + engine.ParentImage + `", "containerEnv": {"VALUE": "` + value + `"}}`
	}
	for i, step := range []struct {
		change  githost.Change
		value   string
		readers int
	}{
		{githost.Files{".devcontainer/devcontainer.json": config("a"), "elsewhere.json": config("c")}, "a", 1},
		{githost.Files{"README.md": "changed"}, "a", 0},
		{githost.Files{".devcontainer/devcontainer.json": config("b")}, "b", 1},
		{githost.Symlink(".devcontainer/devcontainer.json", "../elsewhere.json"), "c", 1},
		{githost.Files{"elsewhere.json": config("d")}, "d", 1},
	} {
		s.repo.Commit("main", step.change)
		before, name := len(watcher.Calls()), fmt.Sprint("box", i)
		s.create(name)
		readers := slices.DeleteFunc(watcher.Calls()[before:], func(call *scan.Call) bool {
			return !strings.HasSuffix(call.Path, "/containers/create") || !strings.Contains(call.Request.String(), "Answers questions")
		})
		if len(readers) != step.readers {
			t.Errorf("commit %d was read by %d containers", i, len(readers))
		}
		s.prints(name, "echo $VALUE", step.value)
	}
}

func TestAConfigThatCannotBeUsedLeavesTheBaseImage(t *testing.T) {
	s := newScene(t)
	configs := map[string][2]string{
		"compose": {`{"dockerComposeFile": "compose.yml", "service": "app"}`, "needs Docker Compose"},
		"broken":  {"{\n  \"image\": \"x\"\n  \"é\": 1\n}", "line 3, column 3"},
		"escape":  {`{"build": {"dockerfile": "../Dockerfile", "context": "../../.."}}`, `"../../.." is outside the checkout`},
		"link":    {`{"build": {"dockerfile": "../Dockerfile", "context": "../etc"}}`, "leads out of the checkout"},
		"private": {`{"image": "pinbox.invalid/base:x"}`, "one of Pinbox's own images"},
		"volume":  {`{"build": {"dockerfile": "Dockerfile"}}`, `the VOLUME "/out"`},
		"id":      {`{"image": "ab"}`, "not the name of an image"},
	}
	files := githost.Files{".devcontainer/Dockerfile": fromParent + "COPY . /loot\n",
		".devcontainer/volume/Dockerfile": fromParent + "RUN ln -s /workspaces/app/out /out\nVOLUME /cache /out\n"}
	for name, config := range configs {
		files[".devcontainer/"+name+"/devcontainer.json"] = config[0]
	}
	s.repo.Commit("main", files, githost.Symlink(".devcontainer/etc", "/etc"))

	s.has(s.create("one"), "7 dev container configs", "broken/devcontainer.json is not used", configs["broken"][1])
	s.prints("one", "id -un", "pinbox")
	s.has(s.onTerminal("2\n", "create", "acme/app", "--name", "two"), "Which dev container", "compose/devcontainer.json is not used", configs["compose"][1])
	for _, name := range []string{"escape", "link", "private", "id", "volume"} {
		s.has(s.create(name, "--devcontainer", name), configs[name][1])
	}
	s.lacks(s.create("off", "--no-devcontainer"), "devcontainer.json")
	s.has(s.refused("absent", "--devcontainer", "absent"), `no dev container config "absent"`, ".devcontainer/compose/devcontainer.json")
}
