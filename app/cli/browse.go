package cli

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/fault"
	"pinbox/backend/github"
)

func newBrowse(a *app) *cobra.Command {
	var request api.RepositoriesRequest
	command := a.withJSON(&cobra.Command{
		Use:               "browse [QUERY]",
		Short:             "List the repositories that your gh login can see, newest update first",
		Long:              "List the repositories that your gh login can see, newest update first.\nA query keeps those whose name or description has each of its words.",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			var list pagedList[github.Repository]
			if err := s.ListRepositories(ctx, request, func(p api.RepositoryPage) { list.add(p.Page, p.Items) }); err != nil {
				return err
			}
			words := strings.Fields(strings.ToLower(strings.Join(args, " ")))
			repos := slices.DeleteFunc(list.items(func(r github.Repository) string { return r.Name }), func(r github.Repository) bool {
				text := strings.ToLower(r.Name + " " + r.Description)
				return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
			})
			return list.print(a, repos, "No repository matches.", []string{"REPOSITORY", "VISIBILITY", "DEFAULT BRANCH", "UPDATED", "DESCRIPTION"},
				func(r github.Repository) []string {
					return []string{r.Name, r.Visibility, r.DefaultBranch, r.Updated.Local().Format(time.DateOnly), r.Description}
				})
		}),
	})
	command.Flags().StringVar(&request.Host, "host", "", "a GitHub host that gh is signed in to (default: gh's own)")
	_ = command.RegisterFlagCompletionFunc("host", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return github.Hosts(), cobra.ShellCompDirectiveNoFileComp
	})
	return command
}

// pagedList gathers pages that arrive in any order.
type pagedList[Item any] struct {
	pages           map[int][]Item
	failure, notice *fault.Error
}

func (l *pagedList[Item]) add(page github.Page, items []Item) {
	if l.pages == nil {
		l.pages = map[int][]Item{}
	}
	l.pages[page.Page] = items
	if page.Failure != nil {
		l.failure = page.Failure
	}
	if page.Notice != nil {
		l.notice = page.Notice
	}
}

// items returns the list in order, without the repeats that come from its shifting between pages.
func (l *pagedList[Item]) items(key func(Item) string) []Item {
	items, seen := []Item{}, map[string]bool{}
	for _, number := range slices.Sorted(maps.Keys(l.pages)) {
		for _, item := range l.pages[number] {
			if !seen[key(item)] {
				seen[key(item)] = true
				items = append(items, item)
			}
		}
	}
	return items
}

// print shows what arrived, and then fails if a page did not.
func (l *pagedList[Item]) print(a *app, items []Item, none string, header []string, row func(Item) []string) (err error) {
	switch {
	case a.json:
		err = printJSON(items)
	case len(items) == 0:
		say("%s", none)
	default:
		rows := make([][]string, len(items))
		for i, item := range items {
			rows[i] = row(item)
		}
		err = printTable(header, rows)
	}
	if l.notice != nil {
		printProblem("warning", l.notice.Message, nil, l.notice.Remedy, l.notice.Command)
	}
	if l.failure != nil {
		printProblem("error", "The list is incomplete. "+l.failure.Message, nil, l.failure.Remedy, l.failure.Command)
		return exitError(exitCodes[l.failure.Kind])
	}
	return err
}
