package lifecycle

import (
	"net/http"
	"strings"
	"testing"
)

// `make soak` kills at every step. This picks the moment of each operation at which most is at stake.
func TestKilledHalfway(t *testing.T) {
	s := newScene(t)
	watch := s.Watch()
	s.create("keep")
	s.Shell("keep", makeWork)
	moments := map[string]string{
		"create": "POST /exec", "fork": "POST /start", "rebuild": "POST /containers/create", "delete": "DELETE /volumes/", "forced delete": "POST /start",
	}
	for _, op := range operations {
		if op.prepare != nil {
			op.prepare(s, 0)
		}
		method, part, _ := strings.Cut(moments[op.name], " ")
		if !s.interruptAt(watch, func(r *http.Request) bool { return r.Method == method && strings.Contains(r.URL.Path, part) }, kill, op.args...) {
			t.Fatalf("%s never came to %s", op.name, moments[op.name])
		}
		op.finish(s)
		s.hasWork("keep")
	}
	s.leavesNothing()
}
