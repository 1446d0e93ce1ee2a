package github

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"pinbox/backend/fault"
	"pinbox/backend/source"
)

const (
	pageSize = 100
	// maxPageItems allows for a host that sends more than it was asked for.
	maxPageItems = 10 * pageSize
	// concurrentPages stays far under GitHub's limit of 100 requests at once.
	concurrentPages = 10
)

// ErrTooManyPages ends a list, after its first page, that is too long to ask the API for.
var ErrTooManyPages = fault.New(fault.Invalid, "list_too_long", "The list is too long to load.", "Type the name in place of picking it.")

// Page says which part of a list has arrived.
type Page struct {
	// Page counts from 1. Pages is how many there are, as far as is known.
	Page  int `json:"page"`
	Pages int `json:"pages"`
	// Failure says why this page has no items. It can be asked for again by itself.
	Failure *fault.Error `json:"failure,omitempty"`
	// Notice says that the list is incomplete, and how to see the rest.
	Notice *fault.Error `json:"notice,omitempty"`
}

// list is a paged route whose items decode as Item.
type list[Item any] struct {
	// path ends with ? or &.
	path     string
	maxPages int
	// emit gets one page at a time: the first one first, and the others as they arrive.
	emit func(Page, []Item)
}

// fetch gets the pages in only, or all of them. The first page's failure is the whole list's.
func (l list[Item]) fetch(ctx context.Context, s *session, only []int) error {
	var mu sync.Mutex
	known := 1
	one := func(number int) error {
		var reply [maxPageItems + 1]*Item // The decoder passes over what does not fit.
		header, err := s.get(ctx, l.path+"per_page="+strconv.Itoa(pageSize)+"&page="+strconv.Itoa(number), &reply)
		if err == nil && reply[maxPageItems] != nil {
			err = s.stage.Fault(source.ReplyTooLarge, s.repo)
		}
		if ctx.Err() != nil || err != nil && number == 1 {
			return errors.Join(err, ctx.Err())
		}
		var items []Item
		for _, item := range reply {
			if item != nil && err == nil {
				items = append(items, *item)
			}
		}
		mu.Lock()
		defer mu.Unlock()
		known = max(known, number, lastPage(header))
		l.emit(Page{Page: number, Pages: known, Failure: fault.From(err), Notice: s.hiddenBySSO(header)}, items)
		return nil
	}
	several := func(numbers []int) error {
		var group errgroup.Group
		group.SetLimit(concurrentPages)
		for _, number := range numbers {
			group.Go(func() error { return one(number) })
		}
		return group.Wait()
	}
	if len(only) > l.maxPages {
		return ErrTooManyPages
	}
	if len(only) > 0 {
		return several(only)
	}
	// The list may grow while it is read, and a host may name only the next page.
	for done := 0; done < known; {
		if known > l.maxPages {
			return ErrTooManyPages
		}
		var wave []int
		for ; done < known; done++ {
			wave = append(wave, done+1)
		}
		if err := several(wave); err != nil {
			return err
		}
	}
	return nil
}

// lastPage is the highest page that a Link header names.
func lastPage(header http.Header) (last int) {
	for _, link := range strings.Split(header.Get("Link"), "<")[1:] {
		target, _, _ := strings.Cut(link, ">")
		if address, err := url.Parse(target); err == nil {
			number, _ := strconv.Atoi(address.Query().Get("page"))
			last = max(last, number)
		}
	}
	return last
}

func (s *session) hiddenBySSO(header http.Header) *fault.Error {
	if !strings.HasPrefix(header.Get("X-GitHub-SSO"), "partial-results") {
		return nil
	}
	return fault.New(fault.Denied, "sso_partial", "The list is incomplete: an organisation requires single sign-on.",
		"Authorise your token for it, then load the list again.").WithCommand("gh auth refresh --hostname " + s.repo.Host)
}
