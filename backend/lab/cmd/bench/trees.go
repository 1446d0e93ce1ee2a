package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

// tree is a real source tree, from the Go installation, with the least speed-ups that Pinbox must reach on it.
type tree struct {
	folders              []string
	cached, fresh, first float64
}

var (
	small  = tree{[]string{"src/strings"}, 2, 1, 1}
	medium = tree{[]string{"src/net", "src/go"}, 2.5, 1.3, 1}
	large  = tree{[]string{"src", "test", "lib", "doc", "api"}, 8, 4, 1}
)

// repository serves copies of a tree, packed as a git host keeps it.
func (b *bench) repository(name string, t tree, copies int) *githost.Repo {
	if b.quick {
		t = small
	}
	repo := b.Host.Repo(name)
	var changes []githost.Change
	for _, folder := range t.folders {
		changes = append(changes, githost.Tree(folder+"/", filepath.Join(b.goRoot(), folder)))
	}
	repo.Commit("main", changes...)
	original := repo.Git("rev-parse", "main^{tree}")
	for i := 1; i < copies; i++ {
		repo.Commit("main", githost.Subtree(fmt.Sprint("copy", i), original))
	}
	repo.Git("repack", "-adfq")
	return repo
}

func (b *bench) goRoot() string {
	root, err := lab.GoRoot()
	b.check(err)
	return root
}

// twin serves a repository's head under a name that Pinbox has not seen.
func (b *bench) twin(of *githost.Repo, name string) *githost.Repo {
	repo := b.Host.Repo(name)
	b.WriteFile(filepath.Join(repo.Dir(), "objects", "info", "alternates"), filepath.Join(of.Dir(), "objects")+"\n")
	repo.Branch(of.Head("main"), "main")
	return repo
}

func files(repo *githost.Repo) []string {
	return strings.Split(strings.TrimSuffix(repo.Git("ls-tree", "-rz", "--name-only", "main"), "\x00"), "\x00")
}

func size(repo *githost.Repo) string { return humanize.Comma(int64(len(files(repo)))) + " files" }

// editor returns a function that commits a change to ten Go files, others each time.
func editor(repo *githost.Repo) func() {
	var sources []string
	for _, path := range files(repo) {
		if strings.HasSuffix(path, ".go") {
			sources = append(sources, path)
		}
	}
	round := 0
	return func() {
		round++
		edits := githost.Files{}
		for i := range 10 {
			path := sources[(round+i*len(sources)/10)%len(sources)]
			edits[path] = fmt.Sprintf("%s\n// Edit %d.\n", repo.Git("cat-file", "blob", "main:"+path), round)
		}
		repo.Commit("main", edits)
	}
}
