package checkout

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/plain"
	"pinbox/backend/source"
)

// namedFiles is how many missing LFS files a warning names.
const namedFiles = 10

// isRefusal reports whether a host turned down the credential, or the lack of one.
func isRefusal(err error) bool {
	return isAny(err, source.GHSignedOut, source.TokenRejected, source.CredentialNeeded, source.CredentialRejected,
		source.SSONeeded, source.AccessDenied, source.RepoNotFound)
}

// isUnlent reports whether a token could not be read.
func isUnlent(err error) bool {
	code := fault.Code(err)
	return isAny(err, source.GHMissing, source.GHOutdated, source.GHStuck) || code == "token_unusable" ||
		strings.HasPrefix(code, "secret_") || strings.HasPrefix(code, "keyring_")
}

func isAny(err error, problems ...source.Problem) bool {
	return slices.Contains(problems, source.Problem(fault.Code(err)))
}

// explain words a failure as a sentence and its remedy.
func (f *fetching) explain(failed failure) (cause, remedy string) {
	addRow := fmt.Sprintf("Give the repository a credential for that host: `pinbox secret set SECRET`, then `pinbox repo add %s --submodule-credential %s=SECRET`.",
		shellescape.Quote(f.want.Pin.Repo.URL()), failed.host)
	switch problem := fault.From(failed.err); {
	case !isRefusal(problem) || source.SSONeeded.In(problem):
		if problem.Command != "" {
			return problem.Message, strings.TrimSuffix(problem.Remedy, ".") + " (`" + problem.Command + "`)."
		}
		return problem.Message, problem.Remedy
	case failed.withheld:
		return "It needs a credential, and gets none because the default branch does not list its URL.",
			"If you trust this commit, push it to a branch and create a sandbox from that."
	case failed.grant.Secret != "":
		return fmt.Sprintf("The host refused the secret %s, or has no such repository.", failed.grant.Secret),
			fmt.Sprintf("Save a token that can read it with `pinbox secret set %s`.", failed.grant.Secret)
	case failed.grant.Lend != nil:
		return "The host refused gh's token, or has no such repository.", addRow
	}
	return "The host asks for a credential, or has no such repository.", addRow
}

func (f *fetching) missingSubmodule(folder string, failed failure) box.Warning {
	if code := fault.Code(failed.err); code == "transport_refused" || code == "source_invalid" {
		return box.Warning{
			Code: box.SubmoduleRefused, Path: folder, Message: fmt.Sprintf("The submodule %s was not fetched: its URL is not HTTPS, SSH or relative, or is not valid.", shown(folder)),
			Remedy: "Correct the URL in .gitmodules.",
		}
	}
	cause, remedy := f.explain(failed)
	if source.CommitNotFound.In(failed.err) {
		cause, remedy = "The host does not have its recorded commit.", "Ask whoever updated the submodule to push that commit."
	}
	return box.Warning{
		Code: box.SubmoduleMissing, Path: folder, Remedy: remedy,
		Message: fmt.Sprintf("The submodule %s was not fetched from %s. %s", shown(folder), cmp.Or(failed.host, "the local clone"), cause),
	}
}

func (f *fetching) missingLFS(folder string, left []pointer, failed failure) box.Warning {
	var names []string
	for _, file := range left[:min(len(left), namedFiles)] {
		names = append(names, shown(path.Join(folder, file.path)))
	}
	files := strings.Join(names, ", ")
	if len(left) > namedFiles {
		files += fmt.Sprintf(" and %d more", len(left)-namedFiles)
	}
	cause, remedy := f.explain(failed)
	switch fault.Code(failed.err) {
	case string(source.GitFailed):
		cause, remedy = "The server does not have them, or its quota is used up.", "Ask whoever committed them to run `git lfs push --all`."
	case "transport_refused", "source_invalid":
		cause, remedy = "The server in .lfsconfig is not a valid HTTPS URL.", "Correct it."
	}
	from := ""
	if failed.host != "" {
		from = " from " + failed.host
	}
	return box.Warning{
		Code: box.LFSMissing, Path: folder, Remedy: remedy,
		Message: fmt.Sprintf("LFS files were not fetched%s and are still pointers: %s. %s", from, cmp.Or(files, "those in "+shown(folder)), cause),
	}
}

func unsafeSubmodule(folder string) box.Warning {
	return box.Warning{
		Code: box.SubmoduleRefused, Path: folder, Message: fmt.Sprintf("The submodule %s was not fetched: its name or path is not safe.", shown(folder)),
		Remedy: "Rename it in .gitmodules.",
	}
}

func unreadableGitmodules(folder string) box.Warning {
	return box.Warning{
		Code: box.SubmoduleRefused, Path: folder, Message: shown(path.Join(folder, ".gitmodules")) + " could not be read, so submodules may be missing.",
		Remedy: "Correct it: `git config --file .gitmodules --list` says where it is wrong.",
	}
}

func tooManySubmodules(folder string) box.Warning {
	return box.Warning{
		Code: box.SubmoduleRefused, Path: folder,
		Message: fmt.Sprintf("The submodules in %s were not fetched: Pinbox takes %d in all, %d levels deep.", shown(folder), maxSubmodules, maxLevels),
		Remedy:  "Set update = none in .gitmodules for those that are not needed.",
	}
}

func occupiedSubmodule(folder string) box.Warning {
	return box.Warning{
		Code: box.SubmoduleMissing, Path: folder, Message: fmt.Sprintf("The submodule %s was not added, because its folder is in use.", shown(folder)),
		Remedy: "Move your files out of it, and leave the empty folder.",
	}
}

// shown is a path from a repository as a message has it.
func shown(path string) string {
	return cmp.Or(fmt.Sprintf("%.200s", plain.Line(path)), box.WorkspaceDir)
}
