package github

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"

	"pinbox/backend/fault"
	"pinbox/backend/hostnet"
	"pinbox/backend/secret"
	"pinbox/backend/source"
	"pinbox/backend/stdx"
)

const (
	attempts       = 3
	firstBackoff   = 200 * time.Millisecond
	requestTimeout = time.Minute
	// longestPause is the longest that a rate limit is waited out. A longer one is reported.
	longestPause  = 10 * time.Second
	maxReplyBytes = 64 << 20
)

// session is one operation's use of the API, with one token.
type session struct {
	rest  *api.RESTClient
	stage source.Stage
	repo  source.Repo
	// quietUntil is when the host allows the next request, in Unix nanoseconds.
	quietUntil atomic.Int64
}

// call borrows gh's token for the length of work. repo may have only a host.
func call(ctx context.Context, stage source.Stage, repo source.Repo, work func(*session) error) error {
	return Lender(stage, repo)(ctx, func(token secret.Token) error {
		transport := hostnet.Transport()
		defer transport.CloseIdleConnections()
		rest, err := api.NewRESTClient(api.ClientOptions{
			Host: repo.Host, AuthToken: "set by the transport", LogIgnoreEnv: true, Timeout: requestTimeout,
			Transport: signer{next: transport, host: apiHost(repo.Host), token: token},
			Headers:   map[string]string{"Accept": "application/vnd.github+json", "User-Agent": "pinbox", "Time-Zone": "UTC"},
		})
		if err != nil {
			return stage.Fault(source.GHSignedOut, repo)
		}
		return work(&session{rest: rest, stage: stage, repo: repo})
	})
}

func apiHost(host string) string {
	if source.IsGitHubCloud(host) {
		return "api." + host
	}
	return host
}

// signer sends the token to the API's host and nowhere else, whatever a redirect says. go-gh would
// send it to subdomains too, and to no host that has a port.
type signer struct {
	next  http.RoundTripper
	host  string
	token secret.Token
}

var errElsewhere = errors.New("redirected to another host")

func (s signer) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != "https" || !strings.EqualFold(request.URL.Host, s.host) {
		return nil, errElsewhere
	}
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "token "+string(s.token.Bytes()))
	response, err := s.next.RoundTrip(request)
	if err == nil { // Here, because go-gh reads the whole of an error's body.
		response.Body = http.MaxBytesReader(nil, response.Body, maxReplyBytes)
	}
	return response, err
}

// get decodes the reply at path, and tries again after a failure that may pass.
func (s *session) get(ctx context.Context, path string, reply any) (header http.Header, err error) {
	for attempt := range attempts {
		if attempt > 0 && stdx.Sleep(ctx, firstBackoff<<(attempt-1)) != nil {
			return nil, ctx.Err()
		}
		header, err = s.send(ctx, http.MethodGet, path, nil, reply)
		if !source.HostFailed.In(err) && !source.ConnectionLost.In(err) && (!source.RateLimited.In(err) || s.pause() > longestPause) {
			break
		}
	}
	return header, err
}

func (s *session) send(ctx context.Context, method, path string, body, reply any) (http.Header, error) {
	if s.pause() > longestPause {
		return nil, s.rateLimited()
	}
	if err := stdx.Sleep(ctx, s.pause()); err != nil {
		return nil, err
	}
	var content io.Reader
	if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		content = bytes.NewReader(encoded)
	}
	response, err := s.rest.RequestWithContext(ctx, method, path, content)
	if err == nil {
		defer response.Body.Close()
		if err = json.NewDecoder(response.Body).Decode(reply); err == nil {
			return response.Header, nil
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, s.classify(err)
}

func (s *session) pause() time.Duration { return time.Until(time.Unix(0, s.quietUntil.Load())) }

// classify drops err, whose text came from a host that has seen the token.
func (s *session) classify(err error) *fault.Error {
	refusal, answered := errors.AsType[*api.HTTPError](err)
	if !answered {
		return s.stage.Fault(networkProblem(err), s.repo)
	}
	if until, limited := rateLimitEnd(refusal); limited {
		s.quietUntil.Store(until.UnixNano())
		return s.rateLimited()
	}
	problem := source.HostFailed
	switch refusal.StatusCode {
	case http.StatusUnauthorized:
		problem = source.TokenRejected
	case http.StatusForbidden, http.StatusUnavailableForLegalReasons:
		problem = source.AccessDenied
		if strings.HasPrefix(refusal.Headers.Get("X-GitHub-SSO"), "required") {
			problem = source.SSONeeded
		}
	case http.StatusNotFound:
		problem = source.RepoNotFound
	case http.StatusConflict:
		problem = source.RepoEmpty
	case http.StatusUnprocessableEntity:
		return s.invalid(refusal)
	}
	return s.stage.Fault(problem, s.repo)
}

func networkProblem(err error) source.Problem {
	operation, _ := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, errElsewhere):
		return source.RepoMoved
	case errors.As(err, new(*http.MaxBytesError)):
		return source.ReplyTooLarge
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return source.CAUntrusted
	case errors.Is(err, hostnet.ErrProxyRefused), operation != nil && operation.Op == "proxyconnect":
		return source.ProxyFailed
	case operation != nil && operation.Op == "dial":
		return source.HostUnreachable
	case errors.As(err, new(*json.SyntaxError)), errors.As(err, new(*json.UnmarshalTypeError)):
		return source.HostFailed
	}
	return source.ConnectionLost
}

// rateLimitEnd follows GitHub's order: Retry-After, then the quota's reset, and else a minute.
func rateLimitEnd(refusal *api.HTTPError) (time.Time, bool) {
	if refusal.StatusCode != http.StatusForbidden && refusal.StatusCode != http.StatusTooManyRequests {
		return time.Time{}, false
	}
	if seconds, err := strconv.ParseUint(refusal.Headers.Get("Retry-After"), 10, 24); err == nil {
		return time.Now().Add(time.Duration(seconds) * time.Second), true
	}
	spent := refusal.Headers.Get("X-RateLimit-Remaining") == "0"
	if reset, err := strconv.ParseUint(refusal.Headers.Get("X-RateLimit-Reset"), 10, 33); err == nil && spent {
		return time.Unix(int64(reset), 0), true
	}
	return time.Now().Add(time.Minute),
		spent || refusal.StatusCode == http.StatusTooManyRequests || strings.Contains(refusal.Message, "rate limit")
}

func (s *session) rateLimited() *fault.Error {
	failure := s.stage.Fault(source.RateLimited, s.repo)
	if s.pause() > longestPause {
		failure.Remedy = "Try again after " + time.Now().Add(s.pause()+time.Minute).Format("15:04") + "."
	}
	return failure
}
