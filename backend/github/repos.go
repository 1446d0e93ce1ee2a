package github

import (
	"context"
	"net/url"
	"sync"
	"time"

	"pinbox/backend/plain"
	"pinbox/backend/source"
	"pinbox/backend/stdx"
)

// The most pages of 100 that a list may have.
const (
	maxRepositoryPages = 800
	maxBranchPages     = 30
)

// Repository is what the picker shows of one.
type Repository struct {
	Host string `json:"host"`
	// Name is owner/name.
	Name string `json:"name"`
	// Source is the text that names it to resolveSource or create.
	Source      string `json:"source"`
	Description string `json:"description"`
	// Visibility is public, private or internal.
	Visibility    string    `json:"visibility"`
	DefaultBranch string    `json:"default_branch"`
	Updated       time.Time `json:"updated"`
	Archived      bool      `json:"archived"`
	Fork          bool      `json:"fork"`
}

type repositoryReply struct {
	FullName      string    `json:"full_name"`
	Description   string    `json:"description"`
	Private       bool      `json:"private"`
	Visibility    string    `json:"visibility"`
	DefaultBranch string    `json:"default_branch"`
	UpdatedAt     time.Time `json:"updated_at"`
	Archived      bool      `json:"archived"`
	Fork          bool      `json:"fork"`
}

func (r repositoryReply) decode(host string) Repository {
	// Older Enterprise Servers send no visibility.
	visibility := "public"
	if r.Visibility == "internal" {
		visibility = "internal"
	} else if r.Private || r.Visibility == "private" {
		visibility = "private"
	}
	return Repository{
		Host: host, Name: r.FullName, Source: "https://" + host + "/" + r.FullName, Description: plain.Line(r.Description),
		Visibility: visibility, DefaultBranch: r.DefaultBranch, Updated: r.UpdatedAt, Archived: r.Archived, Fork: r.Fork,
	}
}

// Repositories lists those that the account owns, collaborates on or sees through an organisation,
// newest update first. It gets the pages in only, or all. A repository may appear on two pages.
func Repositories(ctx context.Context, host string, only []int, emit func(Page, []Repository)) error {
	return call(ctx, source.Discovery, source.Repo{Host: host}, func(s *session) error {
		return list[repositoryReply]{
			path:     "user/repos?affiliation=owner,collaborator,organization_member&sort=updated&direction=desc&",
			maxPages: maxRepositoryPages,
			emit: func(page Page, replies []repositoryReply) {
				emit(page, stdx.Map(replies, func(reply repositoryReply) Repository { return reply.decode(host) }))
			},
		}.fetch(ctx, s, only)
	})
}

func (s *session) defaultBranch(ctx context.Context) (string, error) {
	var reply repositoryReply
	_, err := s.get(ctx, s.route(""), &reply)
	return reply.DefaultBranch, err
}

// Branch is a branch and the commit at its tip.
type Branch struct {
	Name    string `json:"name"`
	Commit  string `json:"commit"`
	Default bool   `json:"default"`
}

type commitReply struct {
	SHA     string        `json:"sha"`
	Parents []commitReply `json:"parents"`
}

// Branches lists a repository's branches by name, as Repositories does.
func Branches(ctx context.Context, repo source.Repo, only []int, emit func(Page, []Branch)) error {
	type branchReply struct {
		Name   string      `json:"name"`
		Commit commitReply `json:"commit"`
	}
	return call(ctx, source.Discovery, repo, func(s *session) error {
		defaultBranch := sync.OnceValues(func() (string, error) { return s.defaultBranch(ctx) })
		var asking sync.WaitGroup
		defer asking.Wait()
		asking.Go(func() { _, _ = defaultBranch() })
		return list[branchReply]{
			path: s.route("/branches?"), maxPages: maxBranchPages,
			emit: func(page Page, replies []branchReply) {
				name, _ := defaultBranch() // Without it the branches are still worth showing.
				emit(page, stdx.Map(replies, func(reply branchReply) Branch {
					return Branch{Name: reply.Name, Commit: reply.Commit.SHA, Default: reply.Name == name}
				}))
			},
		}.fetch(ctx, s, only)
	})
}

// ExpandCommit returns the full id of the commit that starts with prefix.
func ExpandCommit(ctx context.Context, repo source.Repo, prefix string) (string, error) {
	var reply commitReply
	err := call(ctx, source.Resolution, repo, func(s *session) (err error) {
		reply, err = s.commit(ctx, prefix)
		return err
	})
	return reply.SHA, err
}

func (s *session) commit(ctx context.Context, id string) (reply commitReply, err error) {
	_, err = s.get(ctx, s.route("/commits/"+url.PathEscape(id)+"?per_page=1"), &reply)
	return reply, err
}

func (s *session) mergeBase(ctx context.Context, base, head string) (string, error) {
	var reply struct {
		MergeBase commitReply `json:"merge_base_commit"`
	}
	// Only the first page carries the files' patches, which are not wanted.
	_, err := s.get(ctx, s.route("/compare/"+url.PathEscape(base)+"..."+url.PathEscape(head)+"?per_page=1&page=2"), &reply)
	return reply.MergeBase.SHA, err
}

func (s *session) route(rest string) string { return "repos/" + s.repo.Path + rest }

// Login returns the account that gh's token for host belongs to, which shows that the host accepts it.
func Login(ctx context.Context, host string) (string, error) {
	var reply userReply
	err := call(ctx, source.SetUp, source.Repo{Host: host}, func(s *session) error {
		_, err := s.get(ctx, "user", &reply)
		return err
	})
	return reply.Login, err
}

type userReply struct {
	Login string `json:"login"`
}
