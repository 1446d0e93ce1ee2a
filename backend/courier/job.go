package courier

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"strings"

	"pinbox/backend/credential"
	"pinbox/backend/docker"
	"pinbox/backend/fault"
	"pinbox/backend/resolve"
	"pinbox/backend/secret"
	"pinbox/backend/source"
)

//go:embed job.sh
var jobScript string

// maxStderr is how much of a script's last words is kept to classify its failure.
const maxStderr = 64 << 10

// gitConfig overrides any repository's own config in a courier.
var gitConfig = [][2]string{
	{"credential.helper", ""},
	{"credential.useHttpPath", "true"}, // So that the askpass can tell two repositories of one host apart.
	{"http.followRedirects", "false"},  // Git can send one host's password to the next.
	{"http.sslCAInfo", "/etc/ssl/certs/ca-certificates.crt"},
	{"http.sslCAPath", "/nonexistent"}, // GnuTLS would read every CA three times over.
	{"http.lowSpeedLimit", "1"},
	{"http.lowSpeedTime", "60"},
	{"protocol.allow", "never"},
	{"protocol.https.allow", "always"},
	{"core.hooksPath", "/dev/null"},
	{"core.logAllRefUpdates", "false"},
	{"gc.auto", "0"},
	{"maintenance.auto", "false"},
	{"advice.detachedHead", "false"},
}

// Job is a bash script for a courier, run with -euo pipefail.
type Job struct {
	// Stage and Repo word a failure. Stage defaults to the checkout.
	Stage  source.Stage
	Repo   source.Repo
	Script string
	// Args show in `docker events`.
	Args []string
	// Grants are the credentials that the script's git may use, each for one URL.
	Grants []credential.Grant
	// Stdin may never seem to end: frame it.
	Stdin  io.Reader
	Stdout io.Writer
}

// Run runs a job, borrowing its tokens for as long as that takes. Several may run at once. No error
// holds anything that the script printed. After a cancellation the script goes on until Close.
func (c *Courier) Run(ctx context.Context, job Job) error {
	return lendAll(ctx, job.Grants, nil, func(fields [][]byte) error {
		return c.proxy.Lend(ctx, func(settings secret.Token) error {
			for setting := range bytes.FieldsSeq(settings.Bytes()) {
				fields = append(fields, []byte("env"), setting)
			}
			return c.exec(ctx, job, append(fields, []byte("end")))
		})
	})
}

// lendAll nests the grants' callbacks, so that no token is copied and each is wiped by its lender.
func lendAll(ctx context.Context, grants []credential.Grant, fields [][]byte, use func([][]byte) error) error {
	if len(grants) == 0 {
		return use(fields)
	}
	grant, rest := grants[0], grants[1:]
	if grant.Lend == nil {
		return lendAll(ctx, rest, fields, use)
	}
	return grant.Lend(ctx, func(token secret.Token) error {
		if bytes.ContainsAny(token.Bytes(), "\x00\r\n") || strings.ContainsAny(grant.URL+grant.User, "\x00\r\n") {
			return fault.New(fault.Invalid, "token_unusable", "A token or its user name has a line break in it, which git cannot send.",
				"Save it again as one line.")
		}
		user := cmp.Or(grant.User, "x-access-token")
		return lendAll(ctx, rest, append(fields, []byte("grant"), []byte(grant.URL), []byte(user), token.Bytes()), use)
	})
}

func (c *Courier) exec(ctx context.Context, job Job, fields [][]byte) error {
	container, err := c.container()
	if err != nil {
		return err
	}
	var input []io.Reader
	for _, field := range fields {
		input = append(input, bytes.NewReader(field), strings.NewReader("\x00"))
	}
	if job.Stdin != nil {
		input = append(input, job.Stdin)
	}
	stderr := tail{kept: make([]byte, 0, maxStderr)}
	defer clear(stderr.kept[:maxStderr])
	code, err := c.Engine.Exec(ctx, container.ID, docker.Process{
		Command: append([]string{"bash", "-c", jobScript, "job", job.Script}, job.Args...),
		Env:     gitEnv(),
		Streams: docker.Streams{Stdin: io.MultiReader(input...), Stdout: job.Stdout, Stderr: &stderr},
	})
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, docker.ErrStopped) || errors.Is(err, docker.ErrDiskFull):
		return fault.From(err)
	case err != nil || code == killed:
		return errLost
	case code != 0:
		return resolve.Classify(cmp.Or(job.Stage, source.Checkout), job.Repo, stderr.kept)
	}
	return nil
}

const killed = 137

var errLost = fault.New(fault.Unavailable, "courier_lost", "Docker ended the container that was talking to the git host.",
	"Check that Docker is running and has enough memory, then try again.").WithCommand("pinbox doctor")

func gitEnv() []string {
	env := []string{
		"GIT_ASKPASS=/.pinbox/askpass", "GIT_TERMINAL_PROMPT=0", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null",
		"LC_ALL=C", fmt.Sprintf("GIT_CONFIG_COUNT=%d", len(gitConfig)),
	}
	for i, setting := range gitConfig {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, setting[1]))
	}
	return env
}

// tail keeps the end of a stream in one array, so that all of it can be wiped.
type tail struct{ kept []byte }

func (t *tail) Write(p []byte) (int, error) {
	fresh := p[max(0, len(p)-maxStderr):]
	if over := len(t.kept) + len(fresh) - maxStderr; over > 0 {
		t.kept = t.kept[:copy(t.kept, t.kept[over:])]
	}
	t.kept = append(t.kept, fresh...)
	return len(p), nil
}
