package desktop

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

func TestMoreSandboxesTakeNoMoreDockerCalls(t *testing.T) { checkDockerCalls(t, 3) }

func checkDockerCalls(t *testing.T, sandboxes int) {
	t.Parallel()
	d := withOneSandbox(t)
	watch := d.Watch()
	ls, window := d.dockerCalls(watch)
	d.addSandboxes(sandboxes - 1)
	if listed := d.sandboxes(); len(listed) != sandboxes {
		t.Fatalf("%d sandboxes are listed", len(listed))
	}
	lsMany, windowMany := d.dockerCalls(watch)
	t.Logf("ls: %d %v; the window: %d %v", len(lsMany), lsMany, len(windowMany), windowMany)
	// The page and the tray each list again as their watches connect, once or twice by chance.
	const mostWindowCalls = 30
	if len(ls) == 0 || !slices.Equal(ls, lsMany) || len(windowMany) > mostWindowCalls || !slices.Equal(slices.Compact(window), slices.Compact(windowMany)) {
		t.Errorf("with one sandbox, ls: %v; the window: %v", ls, window)
	}
}

func withOneSandbox(t testing.TB) *desk {
	d := newDesk(t)
	d.install()
	d.Host.Repo("acme/app").Commit("main", githost.Files{"a": "a"})
	d.MustPinbox("create", "acme/app", "--name", "idle")
	return d
}

// addSandboxes leaves one in ten running.
func (d *desk) addSandboxes(n int) {
	var group errgroup.Group
	group.SetLimit(4)
	for i := range n {
		group.Go(func() error {
			name := fmt.Sprint("box-", i)
			result := d.Pinbox("create", "acme/app", "--name", name)
			if result.Code == 0 && i%10 != 0 {
				result = d.Pinbox("stop", name)
			}
			if result.Code != 0 {
				return fmt.Errorf("%s: %s", name, result)
			}
			return nil
		})
	}
	d.must(group.Wait())
}

// dockerCalls lists the calls of `pinbox ls`, and those of the window from its start until it is idle.
func (d *desk) dockerCalls(watch *lab.Watcher) (ls, window []string) {
	during := func(act func()) (calls []string) {
		before := len(watch.Calls())
		act()
		for _, call := range watch.Calls()[before:] {
			calls = append(calls, path.Join(path.Base(path.Dir(call.Path)), path.Base(strings.Split(call.Path, "?")[0])))
		}
		slices.Sort(calls)
		return calls
	}
	ls = during(func() { d.MustPinbox("ls") })
	window = during(func() {
		defer d.start(d.pinboxDesktop()).stop()
		d.Eventually("a sandbox's page", d.showsAccent(primaryButton))
		for seen := 0; seen != len(watch.Calls()); time.Sleep(time.Second) {
			seen = len(watch.Calls())
		}
		d.screenshot("many")
	})
	return ls, window
}
