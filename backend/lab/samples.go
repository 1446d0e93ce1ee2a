package lab

import (
	"strings"
	"time"

	"pinbox/backend/lab/githost"
)

// AddSamples fills the world's host with repositories to look at and try, and
// returns acme/storefront. That is private, with branches, tags and a pull request.
func (w *World) AddSamples() *githost.Repo {
	w.t.Helper()
	age := time.Duration(0)
	add := func(name, description string, options ...githost.RepoOption) *githost.Repo {
		age = 2*age + 20*time.Minute
		repo := w.Host.Repo(name, append(options, githost.Description(description), githost.Updated(time.Now().Add(-age)))...)
		repo.Commit(repo.DefaultBranch(), githost.Message("Start the project"), githost.Files{"README.md": "# " + name + "\n\n" + description + ".\n"})
		return repo
	}

	shop := add("acme/storefront", "The shop's web front end")
	shop.AnnotatedTag("v1.0.0", shop.Commit("main", githost.Message("Total the cart"),
		githost.Executable("total.sh", "#!/bin/sh\nawk -F, '{ sum += $2 } END { print sum }' cart.csv\n"),
		githost.Executable("test.sh", "#!/bin/sh\ntest \"$(./total.sh)\" = 11 && echo pass || { echo fail; exit 1; }\n"),
		githost.Files{"cart.csv": "tea,4,2\nscone,3,1\n"}))
	shop.Commit("main", githost.Message("Explain the cart"), githost.Files{"docs/cart.md": "Each line has an item, its price and a quantity.\n"})
	shop.Commit("feature/gift-cards", githost.Message("Plan gift cards"), githost.Files{"docs/gift-cards.md": "A gift card has a negative price.\n"})
	shop.Commit("fix/cart-total", githost.Message("Count the quantity in the total"),
		githost.Executable("total.sh", "#!/bin/sh\nawk -F, '{ sum += $2 * $3 } END { print sum }' cart.csv\n"))
	shop.OpenPull(githost.Pull{Title: "Count the quantity in the total", Head: "fix/cart-total"})

	payments := add("acme/payments-api", "Charges, refunds and payouts")
	design := add("acme/design-system", "Shared components and colours", githost.Internal())
	add("acme/mobile-app", "The shop on phones, with a submodule and an LFS file").Commit("main", githost.Message("Add the design system and a logo"),
		githost.Submodule("vendor/design-system", "../design-system.git", design.Head("main")),
		githost.LFS("assets/logo.bin", strings.Repeat("logo", 1<<16)))
	payments.Commit("main", githost.Message("Add a dev container"), githost.Files{
		".devcontainer/devcontainer.json": "{\n  \"build\": { \"dockerfile\": \"Dockerfile\" },\n  \"postCreateCommand\": \"echo set up > /tmp/ready\"\n}\n",
		".devcontainer/Dockerfile":        "FROM " + w.Getenv("PINBOX_BASE_IMAGE") + "\nENV PAYMENTS_MODE=test\n",
	})
	add("acme/infrastructure", "Servers and networks as code", githost.DefaultBranch("trunk"))
	add("acme/docs", "The public manual", githost.Public())
	add("octocat/dotfiles", "Shell and editor settings", githost.Public())
	add("octocat/notes", "Things to remember")
	return shop
}
