package sources

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

func TestThreeLevelsOverTwoHosts(t *testing.T) {
	t.Parallel()
	w := lab.New(t)
	w.StartKeyring()
	watcher := w.Watch()
	second := w.AddHost("")
	partnerToken, secondToken := githost.NewToken(), githost.NewToken()+` '"$(x) \é:@%`

	leaf := second.Repo("far/leaf", githost.OnlyFor(secondToken))
	leafAt := leaf.Commit("main", githost.Files{"name": "far/leaf\n"}, githost.LFS("model.bin", "leaf bytes\n"))
	leaf.Commit("main", githost.Files{"name": "later\n"})
	middle := second.Repo("far/middle", githost.OnlyFor(secondToken))
	middleAt := middle.Commit("main", githost.Submodule("leaf", "../leaf", leafAt))
	partner := w.Host.Repo("partner/lib", githost.OnlyFor(partnerToken))
	partnerAt := partner.Commit("main", githost.Submodule("deep/middle", "ssh://git@"+second.Name+":22/far/middle.git", middleAt))
	_, siblingAt := library(w.Host, "acme/sibling")
	_, renamedAt := library(w.Host, "acme/new")
	w.Host.Intercept(githost.Redirect("/acme/old.git", w.Host.URL()+"/acme/new.git"))
	_, movedAt := library(second, "far/moved", githost.OnlyFor(secondToken))
	w.Host.Intercept(githost.Redirect("/acme/moved.git", second.URL()+"/far/moved.git"))
	app := w.Host.Repo("acme/app")
	app.Commit("main", githost.LFS("logo one.bin", "app bytes\n"),
		githost.Submodule("vendor/lib", "git@"+w.Host.Name+":partner/lib.git", partnerAt),
		githost.Submodule("sibling", "../sibling.git", siblingAt),
		githost.Submodule("renamed", "../old.git", renamedAt),
		githost.Submodule("moved", "../moved.git", movedAt))
	setSecret(t, w, "partner", partnerToken)
	setSecret(t, w, "second", secondToken)
	w.MustPinbox("repo", "add", app.URL(), "--id", "app",
		"--submodule-credential", w.Host.Name+"=partner", "--submodule-credential", second.Name+"=second")

	sandbox := create(t, w, "whole", "app")
	wantWarnings(t, sandbox, nil)
	wantOutput(t, w, "whole", `cat logo*.bin sibling/name renamed/name moved/name vendor/lib/deep/middle/leaf/name vendor/lib/deep/middle/leaf/model.bin
		git -c filter.lfs.process= -c filter.lfs.clean= -c filter.lfs.required=false status --porcelain
		git submodule status --recursive | cut -c1-41 | sort
		git submodule foreach -q --recursive 'git rev-list --count HEAD' | sort -u
		git -C vendor/lib remote get-url origin; ls -A . .git/lfs | xargs`,
		"app bytes\nacme/sibling\nacme/new\nfar/moved\nfar/leaf\nleaf bytes\n"+
			" "+strings.Join(slices.Sorted(slices.Values([]string{leafAt, middleAt, partnerAt, siblingAt, renamedAt, movedAt})), "\n ")+
			"\n1\n"+partner.URL()+"\n.: .git .gitattributes .gitmodules logo one.bin moved renamed sibling vendor .git/lfs: objects")
	if got := len(sandbox.Receipt.Submodules); got != 6 {
		t.Errorf("the receipt has %d submodules", got)
	}
	wantTokens(t, second, "/", secondToken)
	wantTokens(t, w.Host, "/acme/app", w.Token)
	wantTokens(t, w.Host, "/partner/", partnerToken)
	wantTokens(t, w.Host, "/acme/sibling", partnerToken, w.Token)

	second.ClearRequests()
	if again := create(t, w, "again", "app"); !wasCached(again) || len(again.Receipt.Submodules) != 6 || len(second.Requests()) > 0 {
		t.Errorf("the second sandbox was not made from the cache: %+v", again.Steps)
	}

	w.MustPinbox("rm", "again") // Neither a submodule nor an LFS file looks like unsaved work.

	// With a secret gone, the cache must not hand out what it fetched. A refused token ends git-lfs too.
	w.MustPinbox("secret", "rm", "second")
	w.Host.Intercept(githost.OnPath("/info/lfs/", githost.Respond(refuse)))
	failing := w.Pinbox("create", "app", "--json", "--name", "failing")
	wantWarnings(t, decode(t, failing.Stdout), map[string][]string{
		"vendor/lib/deep/middle": {second.Name, "pinbox secret set second"}, "moved": {second.Name}, "": {"logo one.bin", "refused gh's token"},
	})
	for _, token := range []string{w.Token, partnerToken, secondToken} {
		watcher.AssertHidden(token, failing.Stdout, failing.Stderr)
	}
}

func TestMissingPartsAreReportedAndFetchedLater(t *testing.T) {
	t.Parallel()
	w := lab.New(t)
	w.StartKeyring()
	second := w.AddHost("")
	_, innerAt := library(second, "far/inner")
	private := second.Repo("far/private")
	privateAt := private.Commit("main", githost.Submodule("inner", "../inner.git", innerAt), githost.LFS("big.bin", "private bytes\n"))
	_, otherAt := library(w.Host, "other/private")
	open := w.Host.Repo("other/open", githost.Public())
	openAt := open.Commit("main", githost.Files{"name": "open\n"}, githost.Submodule("nested", private.URL(), privateAt))
	store := second.Repo("far/store")
	store.Commit("main", githost.LFS("a", "first\n"), githost.LFS("b", "second\n"), githost.LFS("c", "third\n"))
	app := w.Host.Repo("acme/app")
	app.Commit("main", githost.Files{"README": "hello\n", ".lfsconfig": "[lfs]\nurl = " + store.URL() + "/info/lfs\n"},
		githost.LFS("a.bin", "first\n"), githost.LFS("edited.bin", "second\n"), githost.LFS("deleted.bin", "third\n"),
		githost.Submodule("open", open.URL(), openAt), githost.Submodule("private", private.URL(), privateAt),
		githost.Submodule("in use", private.URL(), privateAt), githost.Submodule("other", "../../other/private.git", otherAt),
		githost.Submodule("unpushed", open.URL(), strings.Repeat("1", 40)), githost.Submodule("file", "file:///snapshot", openAt),
		githost.Submodule("ext", "ext::sh -c id", openAt))

	stay := map[string][]string{
		"other": {w.Host.Name, "asks for a credential"}, "unpushed": {"recorded commit"}, "file": {"not HTTPS"}, "ext": {"not HTTPS"},
	}
	with := func(more map[string][]string) map[string][]string {
		for path, texts := range stay {
			more[path] = texts
		}
		return more
	}
	needsToken := []string{second.Name + "=SECRET", "pinbox fetch-missing box"}
	wantWarnings(t, create(t, w, "box", "acme/app"), with(map[string][]string{
		"private": needsToken, "in use": needsToken, "open/nested": needsToken, "": {"a.bin, deleted.bin, edited.bin", second.Name},
	}))
	wantTokens(t, second, "/")
	wantTokens(t, w.Host, "/other/")
	wantOutput(t, w, "box", `cat README open/name; git status --porcelain; find private other unpushed -mindepth 1; ls .git/modules`, "hello\nopen\nopen")
	if wasCached(create(t, w, "again", "acme/app")) {
		t.Error("an incomplete checkout was taken from the cache")
	}

	w.Shell("box", `echo mine >>README && git commit -qm mine README && echo mine >edited.bin && rm deleted.bin && echo mine >"in use/notes" && echo mine >>open/name`)
	setSecret(t, w, "second", second.Token)
	w.MustPinbox("repo", "add", app.URL(), "--submodule-credential", second.Name+"=second")
	fetched := w.Pinbox("fetch-missing", "box", "--json")
	if fetched.Code != 1 {
		t.Fatal(fetched)
	}
	wantWarnings(t, decode(t, fetched.Stdout), with(map[string][]string{"in use": {"in use"}}))
	wantOutput(t, w, "box", `cat a.bin edited.bin "in use/notes" private/big.bin open/nested/inner/name; git log -1 --format=%s
		git status --porcelain; git -C open status --porcelain; git submodule status --recursive private open | cut -c1 | sort -u | tr ' ' =`,
		"first\nmine\nmine\nprivate bytes\nfar/inner\nmine\n D deleted.bin\n M edited.bin\n M open\n M name\n=")

	w.Shell("box", `mv "in use/notes" .`)
	w.MustPinbox("stop", "box")
	wantWarnings(t, decode(t, w.Pinbox("fetch-missing", "box", "--json").Stdout), stay)
	wantOutput(t, w, "box", `cat "in use/inner/name" notes`, "far/inner\nmine")
}

func TestAStrangersCommitGetsNoOtherPrivateCode(t *testing.T) {
	t.Parallel()
	w := lab.New(t)
	_, secretAt := library(w.Host, "acme/secret")
	_, innerAt := library(w.Host, "acme/inner")
	_, openAt := library(w.Host, "acme/open", githost.Public())
	lib := w.Host.Repo("acme/lib")
	libAt := lib.Commit("main", githost.Submodule("inner", "../inner.git", innerAt))
	forkedAt := lib.Commit("refs/pull/9/head", githost.Submodule("stolen", "../secret.git", secretAt))
	vault := w.Host.Repo("acme/vault")
	vault.Commit("main", githost.LFS("key", "private bytes\n"))
	app := w.Host.Repo("acme/app")
	app.Commit("main", githost.Submodule("lib", "../lib.git", libAt))
	app.Commit("internal", githost.Submodule("stolen", "../secret.git", secretAt))
	app.Commit("refs/pull/1/head", githost.Submodule("lib", "../lib.git", forkedAt),
		githost.Submodule("stolen", "../secret.git", secretAt), githost.Submodule("open", "../open.git", openAt),
		githost.LFS("key", "private bytes\n"), githost.Files{".lfsconfig": "[lfs]\nurl = " + vault.URL() + "/info/lfs\n"})

	create(t, w, "internal", "acme/app", "--ref", "internal")
	w.Host.ClearRequests()
	withheld := []string{"default branch does not list"}
	wantWarnings(t, create(t, w, "review", "acme/app#1"), map[string][]string{"stolen": withheld, "lib/stolen": withheld, "": withheld})
	wantTokens(t, w.Host, "/acme/secret")
	wantTokens(t, w.Host, "/acme/vault")
	// Not in a layer of the branch's snapshot either.
	wantOutput(t, w, "review", `cat lib/inner/name open/name; sudo grep -rlx -e acme/secret -e 'private bytes' /workspace /.pinbox/guard || true`, "acme/inner\nacme/open")
}

func TestSubmodulesOverAnotherCommitEqualAFreshClone(t *testing.T) {
	t.Parallel()
	w := lab.New(t)
	_, innerAt := library(w.Host, "acme/inner")
	_, steadyAt := library(w.Host, "acme/steady")
	lib := w.Host.Repo("acme/lib")
	first := lib.Commit("main", githost.Files{"text": "a\nb\n", "old": "x"}, githost.Submodule("inner", "../inner.git", innerAt), githost.LFS("big", "one"))
	later := lib.Commit("main", githost.Remove("old"), githost.Remove("inner"), githost.Remove(".gitmodules"), githost.LFS("big", "two"))
	app := w.Host.Repo("acme/app")
	w.Must("git", "lfs", "install", "--skip-repo")
	const survey = `find . -name .git -prune -o -printf '%p %y %l\n' | LC_ALL=C sort
		find . -name .git -prune -o -type f -print | LC_ALL=C sort | xargs sha256sum
		find .git -name HEAD -not -path '*/logs/*' -not -path '*/refs/*' | LC_ALL=C sort
		git config --get-regexp '^submodule\..*\.url' | LC_ALL=C sort; git submodule status --recursive | cut -d'(' -f1 | sed 's/ *$//'; git status --porcelain`

	for i, changes := range [][]githost.Change{
		{githost.Submodule("lib", "../lib.git", first), githost.Submodule("steady", "../steady.git", steadyAt), githost.LFS("a", "1"), githost.LFS("b", "2")},
		{githost.Submodule("lib", "../lib.git", later), githost.LFS("a", "changed")},
		{
			githost.Remove(".gitmodules"), githost.Remove("lib"), githost.Remove("steady"), githost.Files{"lib/now": "a folder"},
			githost.Submodule("moved/lib", "../lib.git", first), githost.Submodule("added", "../inner.git", innerAt),
		},
		{githost.Remove(".gitmodules"), githost.Remove("moved"), githost.Remove("added"), githost.Symlink("moved", "lib")},
	} {
		if app.Commit("main", changes...); i == 2 {
			// The lab appends to the parent's file unless the commit writes its own.
			app.Commit("main", githost.Files{".gitmodules": "[submodule \"lib\"]\npath = moved/lib\nurl = ../lib.git\n[submodule \"added\"]\npath = added\nurl = ../inner.git\n"})
		}
		w.Host.ClearRequests()
		name := fmt.Sprint("step", i)
		wantWarnings(t, create(t, w, name, "acme/app"), nil)
		if i == 1 {
			wantTokens(t, w.Host, "/acme/steady") // An unchanged submodule is not fetched again.
		}
		fresh := w.Must("sh", "-ec", `git -c 'credential.helper=!gh auth git-credential' clone -q --recurse-submodules "$1" "$2"; cd "$2"; `+survey, "sh", app.URL(), name)
		wantOutput(t, w, name, survey, fresh)
	}
}
