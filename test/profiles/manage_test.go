package profiles

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEditChangesOnlyWhatIsGiven(t *testing.T) {
	s := newScene(t)
	s.MustPinbox("repo", "starter", "node")
	s.ended(s.Pinbox("repo", "add", "git@git.example:acme/app.git", "--name", "Shop", "--image-layer-file", "node.Dockerfile", "--cpus", "1.5", "--skip-lfs",
		"--docker-in-docker", "--disable-workflow", "spike,review", "--submodule-credential", "a.example=a", "--submodule-credential", "me@b.example=b"),
		0, "root on the Docker host")
	s.MustPinbox("repo", "edit", "app", "--enable-workflow", "spike", "--memory", "2g", "--skip-lfs=false",
		"--remove-submodule-credential", "A.example", "--submodule-credential", "c.example:8443=c")
	s.ended(s.Pinbox("repo", "edit", "app", "--name", "Lost", "--hook-file", "../pinbox.db"), 2, "not a name inside hooks/")
	s.ended(s.Pinbox("repo", "edit", "app", "--id", "other"), 2)

	p := s.profile("app")
	s.equal(fmt.Sprintln(p.Name, p.GitURL, p.ImageLayerFile, p.CPUs, p.MemoryBytes, p.SkipLFS, p.Capabilities, p.DisabledWorkflows, p.SubmoduleCredentials),
		"Shop https://git.example/acme/app.git node.Dockerfile 1.5 2147483648 false map[docker_in_docker:true] [review] [{b.example b me} {c.example:8443 c }]\n")
	s.ended(s.Pinbox("repo", "workflows", "app"), 0, "spike\tdefault", "review\toff")
	s.ended(s.Pinbox("repo", "ls"), 0, "app\tShop")
	s.MustPinbox("repo", "rm", "app")
	s.ended(s.Pinbox("repo", "show", "app"), 3, "pinbox repo ls")
}

func TestQuickstart(t *testing.T) {
	s := newScene(t)
	s.ended(s.Pinbox("quickstart"), 3, "no git repository")
	for name, c := range map[string]struct{ origin, want string }{
		"hub":   {"git@github.com:acme/hub.git", "https://github.com/acme/hub.git [github-self-reviewed]"},
		"lab":   {"https://me:password@git.example/acme/lab.git", "https://git.example/acme/lab.git []"},
		"alone": {"", filepath.Join(s.Dir, "alone") + " []"},
	} {
		inside := filepath.Dir(s.WriteFile(filepath.Join(s.Dir, name, "src", "a"), ""))
		s.Must("git", "init", "-q", name)
		if c.origin != "" {
			s.Must("git", "-C", name, "remote", "add", "origin", c.origin)
		}
		for _, says := range []string{"Added " + name, "already has the profile " + name} {
			command := s.Command("pinbox", "quickstart")
			command.Dir = inside
			s.ended(s.Run(command), 0, says)
		}
		p := s.profile(name)
		s.equal(fmt.Sprint(p.GitURL, " ", p.EnabledWorkflows), c.want)
	}
}

// Like the real one, it needs a terminal, wraps at its edge, and may ask for a code.
const claudeStandIn = `#!/bin/sh
[ "$1" = setup-token ] && [ -t 0 ] || exit 1
echo 'Sign in at https://claude.example/oauth/authorize?state=1'
columns=$(stty size | cut -d" " -f2)
read -r code
[ "$code" = right ] || exit 1
printf '\033[33msk-ant-oat01-%0100d\033[39m\033[1CStore it.\n' 7 | fold -w "$columns"
`

func TestSetupPutsATokenInTheEnvFile(t *testing.T) {
	s := newScene(t)
	claude := s.WriteFile(filepath.Join(s.Dir, "bin", "claude"), claudeStandIn)
	if err := os.Chmod(claude, 0o700); err != nil {
		t.Fatal(err)
	}
	s.Setenv("PATH", filepath.Dir(claude)+":"+s.Getenv("PATH"))
	file := s.config("secrets/app.env", "# mine\nexport CLAUDE_CODE_OAUTH_TOKEN='old' # note\nA = 1\n")
	s.MustPinbox("repo", "add", "acme/app", "--env-file", "app.env")

	s.ended(s.withStdin("wrong\n", "repo", "setup", "app"), 1, "ended without a token")
	said := s.ended(s.withStdin("right\n", "repo", "setup", "app"), 0, "https://claude.example/oauth/authorize?state=1") +
		s.ended(s.withStdin("sk-pasted\n", "repo", "setup", "app", "--variable", "OPENAI_API_KEY", "--json"), 0)
	if strings.Contains(said, "sk-") {
		t.Errorf("a token was shown: %s", said)
	}
	s.equal(s.Must("cat", file), fmt.Sprintf("# mine\nexport CLAUDE_CODE_OAUTH_TOKEN=sk-ant-oat01-%0100d # note\nA = 1\nOPENAI_API_KEY=sk-pasted", 7))
	s.equal(s.Must("stat", "-c", "%a", file), "600")
}
