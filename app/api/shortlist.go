package api

import (
	"context"
	"reflect"

	"pinbox/backend/shortlist"
	"pinbox/backend/source"
)

func shortlistOperations() []Operation {
	return []Operation{
		stream("watchShortlist", (*Service).WatchShortlist),
		call("starRepository", (*Service).StarRepository),
	}
}

// WatchShortlist sends the favourite and recent repositories at once, and after a change in any process.
func (s *Service) WatchShortlist(ctx context.Context, _ Empty, send func(shortlist.Shortlist)) error {
	var last *shortlist.Shortlist
	return s.store.Watch(ctx, func() {
		if list, err := shortlist.Load(s.store); err == nil && !reflect.DeepEqual(last, &list) {
			last = &list
			send(list)
		}
	})
}

// StarRequest makes a repository a favourite, or an ordinary one again.
type StarRequest struct {
	Repo    source.Repo `json:"repo"`
	Starred bool        `json:"starred"`
}

// StarRepository changes the favourites.
func (s *Service) StarRepository(_ context.Context, request StarRequest) (Empty, error) {
	spec, _, err := s.parseSource(request.Repo.URL())
	if err != nil {
		return Empty{}, err
	}
	return Empty{}, shortlist.Star(s.store, spec.Repo, request.Starred)
}
