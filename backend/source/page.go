package source

import (
	"slices"
	"strings"
)

// parsePage splits the path of a web page into its repository and the ref that it shows. It knows
// the routes of GitHub, GitLab, Gitea and Bitbucket.
func parsePage(host string, segments []string, onGitHub bool) (Spec, error) {
	name, route := segments, []string(nil)
	switch dash := slices.Index(segments, "-"); {
	case onGitHub && len(segments) < 2:
		return Spec{}, errInvalid
	case onGitHub:
		name, route = segments[:2], segments[2:]
	case dash >= 2 && !slices.Contains(fileRoutes, segments[2]):
		name, route = segments[:dash], segments[dash+1:]
	case len(segments) > 3 && !strings.HasSuffix(segments[len(segments)-1], ".git"):
		if ref, _ := routeRef(segments[2:]); ref != "" {
			name, route = segments[:2], segments[2:]
		}
	}
	repo, err := repoAt(host, name)
	if err != nil || onGitHub && strings.Contains(repo.Path, " ") {
		return Spec{}, errInvalid
	}
	spec := Spec{Repo: repo}
	if slices.Contains(route, "latest") && route[0] == "releases" && route[1] != "tag" && route[1] != "download" {
		return Spec{}, errLatestRelease
	}
	if spec.Ref, spec.PathFollows = routeRef(route); spec.Ref == "" {
		spec.Ref, spec.PathFollows = rareRouteRef(route)
	}
	if spec.Ref == "" {
		return spec, nil
	}
	if spec.PathFollows {
		first, _, _ := strings.Cut(spec.Ref, "/")
		return spec, CheckRef(first)
	}
	return spec, CheckRef(spec.Ref)
}

// fileRoutes are followed by a ref, and then perhaps by a file's path.
var fileRoutes = []string{"tree", "blob", "blame", "raw", "edit", "commits", "src", "branch"}

func routeRef(route []string) (ref string, pathFollows bool) {
	if len(route) < 2 {
		return "", false
	}
	rest := func(from int) string { return strings.Join(route[from:], "/") }
	switch kind := route[0]; {
	case kind == "pull" && len(route) > 3 && (route[2] == "commits" || route[2] == "changes") && IsCommit(route[3]):
		return route[3], false
	case (kind == "pull" || kind == "pulls") && isNumber(withoutFormat(route[1])):
		return PullRef(withoutFormat(route[1])), false
	case kind == "pull" && route[1] == "new":
		return rest(2), false
	case kind == "merge_requests" && isNumber(route[1]):
		return "refs/merge-requests/" + route[1] + "/head", false
	case kind == "commit":
		return withoutFormat(route[1]), false
	case kind == "releases" && route[1] == "tag" && len(route) > 2:
		return "refs/tags/" + rest(2), false
	case kind == "tags":
		return "refs/tags/" + rest(1), false
	case kind == "compare":
		_, head, _ := strings.Cut(rest(1), "...")
		return head, false
	case kind == "src" && len(route) > 2 && route[1] == "branch":
		return "refs/heads/" + rest(2), true
	case kind == "src" && len(route) > 2 && route[1] == "tag":
		return "refs/tags/" + rest(2), true
	case kind == "src" && len(route) > 2 && route[1] == "commit":
		return route[2], false
	case slices.Contains(fileRoutes, kind):
		return rest(1), true
	}
	return "", false
}

// rareRouteRef knows the routes that could as well be a subgroup's name, so they do not show where a
// repository's path ends.
func rareRouteRef(route []string) (ref string, pathFollows bool) {
	if len(route) < 2 {
		return "", false
	}
	switch rest := strings.Join(route[1:], "/"); {
	case route[0] == "compare":
		if _, head, twoDots := strings.Cut(rest, ".."); twoDots {
			return strings.TrimPrefix(head, "."), false
		}
		return rest, false
	case route[0] == "archive":
		return strings.TrimSuffix(strings.TrimSuffix(rest, ".zip"), ".tar.gz"), true
	case route[0] == "releases" && len(route) > 2 && route[1] == "download":
		return "refs/tags/" + strings.Join(route[2:], "/"), true
	case route[0] == "releases":
		return "refs/tags/" + rest, false
	}
	return "", false
}

func withoutFormat(segment string) string {
	return strings.TrimSuffix(strings.TrimSuffix(segment, ".diff"), ".patch")
}
