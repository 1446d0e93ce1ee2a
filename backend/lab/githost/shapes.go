package githost

import (
	"fmt"
	"hash/crc32"
	"maps"
	"strings"
	"time"
)

// The replies carry every field that GitHub's schema requires, so they also have a real reply's weight.

func timestamp(at time.Time) string { return at.UTC().Format(time.RFC3339) }

// withLinks adds "NAME_url": base+"/NAME" for each of the space-separated names.
func withLinks(o object, base, names string) object {
	for name := range strings.FieldsSeq(names) {
		o[name+"_url"] = base + "/" + name
	}
	return o
}

func (h *Host) userJSON(login string) object {
	id, url := crc32.ChecksumIEEE([]byte(login)), h.APIURL()+"/users/"+login
	return withLinks(object{
		"login": login, "id": id, "node_id": fmt.Sprint("U_", id), "type": "User", "site_admin": false,
		"url": url, "html_url": h.URL() + "/" + login, "gravatar_id": "",
	}, url, "avatar events followers following gists organizations received_events repos starred subscriptions")
}

func (h *Host) accountJSON() object {
	account, since := h.userJSON(Login), timestamp(time.Unix(1.5e9, 0))
	maps.Copy(account, object{
		"name": "The Octocat", "bio": nil, "blog": "", "company": nil, "email": nil, "hireable": nil, "location": nil,
		"followers": 0, "following": 0, "public_gists": 0, "public_repos": 0, "created_at": since, "updated_at": since,
	})
	return account
}

func (r *Repo) apiURL() string { return r.host.APIURL() + "/repos/" + r.FullName }

func (r *Repo) owner() string {
	owner, _, _ := strings.Cut(r.FullName, "/")
	return owner
}

func (r *Repo) json() object {
	at := timestamp(r.updated)
	repo := object{
		"id": r.id, "node_id": fmt.Sprint("R_", r.id), "name": strings.TrimPrefix(r.FullName, r.owner()+"/"), "full_name": r.FullName,
		"owner": r.host.userJSON(r.owner()), "private": r.visibility != "public", "visibility": r.visibility,
		"description": nullable(r.description), "default_branch": r.defaultBranch,
		"created_at": at, "updated_at": at, "pushed_at": at,
		"permissions": object{"admin": false, "pull": true, "push": !r.readOnly},
		"url":         r.apiURL(), "html_url": r.WebURL(), "svn_url": r.WebURL(), "clone_url": r.URL(),
		"git_url": "git://" + r.host.Name + "/" + r.FullName + ".git", "ssh_url": "git@" + r.host.Name + ":" + r.FullName + ".git",
		"mirror_url": nil, "homepage": nil, "language": nil, "license": nil,
	}
	for flag := range strings.FieldsSeq("fork archived disabled has_issues has_projects has_wiki has_pages has_downloads has_discussions") {
		repo[flag] = false
	}
	for count := range strings.FieldsSeq("size forks forks_count watchers watchers_count stargazers_count subscribers_count network_count open_issues open_issues_count") {
		repo[count] = 0
	}
	return withLinks(repo, r.apiURL(), `archive assignees blobs branches collaborators comments commits compare contents contributors
		deployments downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels languages
		merges milestones notifications pulls releases stargazers statuses subscribers subscription tags teams trees`)
}

func nullable(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func (r *Repo) pullJSON(p Pull) object {
	url, page := fmt.Sprint(r.apiURL(), "/pulls/", p.Number), fmt.Sprint(r.WebURL(), "/pull/", p.Number)
	side := func(branch, commit string) object {
		return object{"label": r.owner() + ":" + branch, "ref": branch, "sha": commit, "repo": r.json(), "user": r.host.userJSON(r.owner())}
	}
	reviewers, links := []object{}, object{}
	for _, login := range p.Reviewers {
		reviewers = append(reviewers, r.host.userJSON(login))
	}
	for name := range strings.FieldsSeq("self html issue comments review_comments review_comment commits statuses") {
		links[name] = object{"href": url}
	}
	pull := object{
		"id": p.Number, "node_id": fmt.Sprint("PR_", p.Number), "number": p.Number, "state": p.state(), "draft": p.Draft, "locked": false,
		"title": p.Title, "body": nullable(p.Body), "user": r.host.userJSON(p.Author), "author_association": "MEMBER",
		"head": side(p.Head, r.Head(p.ref())), "base": side(p.Base, r.Head("refs/heads/"+p.Base)),
		"requested_reviewers": reviewers, "labels": []object{}, "_links": links,
		"url": url, "html_url": page, "diff_url": page + ".diff", "patch_url": page + ".patch",
		"created_at": timestamp(p.opened), "updated_at": timestamp(p.opened),
		"merged": false, "mergeable_state": "unknown", "maintainer_can_modify": false,
	}
	for absent := range strings.FieldsSeq("assignee auto_merge closed_at merge_commit_sha mergeable merged_at merged_by milestone") {
		pull[absent] = nil
	}
	for count := range strings.FieldsSeq("additions changed_files comments commits deletions review_comments") {
		pull[count] = 0
	}
	return withLinks(pull, url, "comments commits issue review_comment review_comments statuses")
}

func (r *Repo) commitJSON(id string) object {
	url := r.apiURL() + "/commits/" + id
	details, _ := r.git(nil, "show", "--no-patch", "--format=%T%n%P%n%cI%n%B", id)
	tree, details, _ := strings.Cut(details, "\n")
	parentIDs, details, _ := strings.Cut(details, "\n")
	date, message, _ := strings.Cut(details, "\n")
	parents := []object{}
	for parent := range strings.FieldsSeq(parentIDs) {
		parents = append(parents, object{"sha": parent, "url": r.apiURL() + "/commits/" + parent})
	}
	person := object{"name": authorName, "email": authorEmail, "date": date}
	return object{
		"sha": id, "node_id": "C_" + id, "url": url, "html_url": r.WebURL() + "/commit/" + id, "comments_url": url + "/comments",
		"author": r.host.userJSON(Login), "committer": r.host.userJSON(Login), "parents": parents,
		"commit": object{
			"url": url, "message": strings.TrimSpace(message), "author": person, "committer": person, "comment_count": 0,
			"tree": object{"sha": tree, "url": r.apiURL() + "/git/trees/" + tree},
		},
	}
}
