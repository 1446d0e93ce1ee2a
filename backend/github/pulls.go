package github

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"

	"pinbox/backend/fault"
	"pinbox/backend/plain"
	"pinbox/backend/source"
	"pinbox/backend/stdx"
)

const maxPullPages = 100

// The codes of requests that GitHub found invalid.
const (
	codeInvalid    = "request_invalid"
	codePullExists = "pull_exists"
)

// Pull is a pull request.
type Pull struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	Author string `json:"author"`
	Draft  bool   `json:"draft"`
	// Ref is refs/pull/N/head, and Commit is where that points.
	Ref    string `json:"ref"`
	Commit string `json:"commit"`
	// Head and Base are branch names. Head is in another repository if FromFork is set.
	Head     string    `json:"head"`
	Base     string    `json:"base"`
	FromFork bool      `json:"from_fork"`
	URL      string    `json:"url"`
	Updated  time.Time `json:"updated"`
}

type pullReply struct {
	Number     int       `json:"number"`
	Title      string    `json:"title"`
	User       userReply `json:"user"`
	Draft      bool      `json:"draft"`
	UpdatedAt  time.Time `json:"updated_at"`
	Head, Base struct {
		Ref, SHA string
		Repo     struct{ ID int64 }
	}
}

func (s *session) decodePull(reply pullReply) Pull {
	number := strconv.Itoa(reply.Number)
	return Pull{
		Number: reply.Number, Title: plain.Line(reply.Title), Author: reply.User.Login, Draft: reply.Draft,
		Ref: source.PullRef(number), Commit: reply.Head.SHA, Head: reply.Head.Ref, Base: reply.Base.Ref,
		FromFork: reply.Head.Repo != reply.Base.Repo, Updated: reply.UpdatedAt,
		URL: "https://" + s.repo.Host + "/" + s.repo.Path + "/pull/" + number,
	}
}

// Pulls lists a repository's open pull requests, newest update first, as Repositories does.
func Pulls(ctx context.Context, repo source.Repo, only []int, emit func(Page, []Pull)) error {
	return call(ctx, source.Discovery, repo, func(s *session) error {
		return list[pullReply]{
			path: s.route("/pulls?state=open&sort=updated&direction=desc&"), maxPages: maxPullPages,
			emit: func(page Page, replies []pullReply) { emit(page, stdx.Map(replies, s.decodePull)) },
		}.fetch(ctx, s, only)
	})
}

// PullBase returns the commit from which the changes of the pull request at pin start.
func PullBase(ctx context.Context, pin source.Pin) (base string, err error) {
	err = call(ctx, source.Discovery, pin.Repo, func(s *session) error {
		// GitHub merges onto the base branch's tip, which can be newer than the pull request's base.sha.
		if strings.HasSuffix(pin.Ref, "/merge") {
			merge, err := s.commit(ctx, pin.Commit)
			if len(merge.Parents) > 0 {
				base = merge.Parents[0].SHA
			}
			return err
		}
		var reply pullReply
		if _, err := s.get(ctx, s.route("/pulls/"+strconv.Itoa(source.PullNumber(pin.Ref))), &reply); err != nil {
			return err
		}
		// The base's commit, not its branch, which holds all of a pull request that has been merged.
		base, err = s.mergeBase(ctx, reply.Base.SHA, pin.Commit)
		return err
	})
	if err == nil && !source.IsCommit(base) {
		return "", source.Discovery.Fault(source.HostFailed, pin.Repo)
	}
	return base, err
}

// NewPull is a pull request to open.
type NewPull struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	// Head and Base are branches of the repository. An empty Base is the default branch.
	Head  string `json:"head"`
	Base  string `json:"base"`
	Draft bool   `json:"draft"`
	// Reviewers are logins, or teams as org/team.
	Reviewers []string `json:"-"`
}

// Opened is the result of OpenPull.
type Opened struct {
	Pull
	// Existed says that the branch already had an open pull request, which is the one returned.
	Existed bool
	// ReviewersFailure says why the reviewers were not asked. The pull request is open all the same.
	ReviewersFailure *fault.Error
}

// OpenPull opens a pull request and asks for its reviewers.
func OpenPull(ctx context.Context, repo source.Repo, wanted NewPull) (opened Opened, err error) {
	err = call(ctx, source.PullRequest, repo, func(s *session) error {
		if wanted.Base == "" {
			if wanted.Base, err = s.defaultBranch(ctx); err != nil {
				return err
			}
		}
		var reply pullReply
		_, err := s.send(ctx, http.MethodPost, s.route("/pulls"), wanted, &reply)
		if fault.Code(err) == codePullExists {
			var open []pullReply
			query := url.Values{"state": {"open"}, "head": {repo.Owner() + ":" + wanted.Head}, "base": {wanted.Base}}
			if _, lookup := s.get(ctx, s.route("/pulls?"+query.Encode()), &open); lookup == nil && len(open) > 0 {
				opened = Opened{Pull: s.decodePull(open[0]), Existed: true, ReviewersFailure: s.askReviewers(ctx, open[0], wanted.Reviewers)}
				return nil
			}
		}
		if err == nil {
			opened = Opened{Pull: s.decodePull(reply), ReviewersFailure: s.askReviewers(ctx, reply, wanted.Reviewers)}
		}
		return err
	})
	return opened, err
}

func (s *session) askReviewers(ctx context.Context, pull pullReply, reviewers []string) *fault.Error {
	people, teams := []string{}, []string{}
	for _, name := range reviewers {
		name = strings.TrimPrefix(name, "@")
		if _, team, isTeam := strings.Cut(name, "/"); isTeam {
			teams = append(teams, team)
		} else if !strings.EqualFold(name, pull.User.Login) { // GitHub refuses the whole list if it has the author.
			people = append(people, name)
		}
	}
	if len(people)+len(teams) == 0 {
		return nil
	}
	body := map[string][]string{"reviewers": people, "team_reviewers": teams}
	if _, err := s.send(ctx, http.MethodPost, s.route("/pulls/"+strconv.Itoa(pull.Number)+"/requested_reviewers"), body, new(struct{})); err != nil {
		return fault.New(fault.Failed, "reviewers_not_asked", "The pull request is open, but its reviewers could not be asked.",
			"Check that each of them has access to the repository, and ask them on the pull request's page.")
	}
	return nil
}

// invalid words a 422 reply.
func (s *session) invalid(refusal *api.HTTPError) *fault.Error {
	said := refusal.Message
	for _, item := range refusal.Errors {
		said += " field " + item.Field
	}
	for _, known := range []struct{ sign, code, cause, remedy string }{
		{"already exists", codePullExists, "the branch already has one", "Open it on the repository's page."},
		{"No commits between", "pull_empty", "the branch has no commits that its base lacks", "Commit something, or choose another base."},
		{"no history in common", "pull_unrelated", "the branch has no history in common with its base", "Choose another base."},
		{"Draft pull requests are not supported", "pull_no_drafts", "the repository does not allow drafts", "Open it as an ordinary pull request."},
		{"field base", "pull_base_missing", "the base branch does not exist", "Choose another base."},
		{"field head", "pull_head_missing", "the branch is not on the host", "Push it first."},
		{"field title", "pull_title_invalid", "the title is empty or too long", "Give a title of up to 256 characters."},
		{"No commit found", string(source.CommitNotFound), "no one commit starts with that id", "Check it, or give the full id."},
	} {
		if strings.Contains(said, known.sign) {
			return s.stage.Explain(fault.Invalid, known.code, s.repo, known.cause, known.remedy)
		}
	}
	return s.stage.Explain(fault.Invalid, codeInvalid, s.repo, "GitHub found the request invalid", "Try it on the repository's page, which says why.")
}
