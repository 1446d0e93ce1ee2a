package desktop

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"pinbox/app/api"
	"pinbox/backend/fault"
	"pinbox/backend/home"
	"pinbox/backend/sandbox"
	"pinbox/backend/shortlist"
	"pinbox/backend/source"
)

func TestTheTraysMenuStaysSmall(t *testing.T) {
	long, app := source.Repo{Host: "github.com", Path: "acme/" + strings.Repeat("é", 200) + "-end"}, source.Repo{Host: "github.com", Path: "acme/app"}
	list := api.SandboxList{Sandboxes: []api.Sandbox{{Name: "gone", Status: sandbox.Deleted}}}
	for n := range 200 {
		list.Sandboxes = append(list.Sandboxes, api.Sandbox{Name: fmt.Sprint("box-", n), Status: sandbox.Running})
	}
	var labels []string
	for _, item := range trayMenu(shortlist.Shortlist{Favourites: []source.Repo{app}, Recent: []source.Repo{long, app}}, list) {
		if labels = append(labels, item.label); utf8.RuneCountInString(item.label) > maxTrayLabel {
			t.Errorf("%q is too long", item.label)
		}
	}
	menu := strings.Join(labels, "|")
	for _, want := range []string{"Create from|★ acme/app|acme/éé", "é-end||Sandboxes|box-0 · running", "box-14 · running|185 more…||Quit"} {
		if !strings.Contains(menu, want) {
			t.Errorf("%q is not in %s", want, menu)
		}
	}
}

func TestALaunchGoesToTheFirstInstanceOrTakesItsPlace(t *testing.T) {
	folders, err := home.At(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	i := instanceIn(folders)
	release, first, err := i.claimOrHandOver(launch{})
	if !first || err != nil {
		t.Fatalf("the first launch: %v, %v", first, err)
	}
	ctx, stop := context.WithCancel(t.Context())
	launches, stopped := make(chan launch, 1), make(chan error)
	go func() { stopped <- i.receive(ctx, func(l launch) { launches <- l }) }()
	for _, l := range []launch{{Link: "pinbox://open?repo=a/b"}, {}} {
		if _, first, err := i.claimOrHandOver(l); first || err != nil || <-launches != l {
			t.Fatalf("%+v was not handed over: %v", l, err)
		}
	}
	stop()
	if err := <-stopped; !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	go func() { // The first instance is quitting when the next launch comes.
		defer release()
		for _, err := os.Stat(i.handOver); err != nil; _, err = os.Stat(i.handOver) {
		}
	}()
	release, first, err = i.claimOrHandOver(launch{Link: "pinbox://open?repo=c/d"})
	if !first || err != nil {
		t.Fatalf("after the first has quit: %v, %v", first, err)
	}
	release()
}

func TestThePageCanCallOnlyTheTransport(t *testing.T) {
	var names []string
	for method := range reflect.TypeFor[*Page]().Methods() {
		names = append(names, method.Name)
	}
	if got := strings.Join(names, " "); got != "Open Receive Send" {
		t.Errorf("the page can call %s", got)
	}
}

func TestThePageHasAStrictPolicy(t *testing.T) {
	reply := httptest.NewRecorder()
	withContentSecurityPolicy(http.NotFoundHandler()).ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/", nil))
	if policy := reply.Header().Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'; script-src 'self';") {
		t.Errorf("the policy is %q", policy)
	}
}

func TestOnlyWebAddressesAreOpened(t *testing.T) {
	for _, address := range []string{"file:///tmp/notes.txt", "/tmp/notes.txt", "--help", "pinbox://open?repo=a/b", ""} {
		if err := openURL(address); fault.Code(err) != "url_refused" {
			t.Errorf("%q: %v", address, err)
		}
	}
}

func TestThePageBringsTheFirstListOnceAndAsText(t *testing.T) {
	listed := make(chan api.SandboxList, 1)
	files := fstest.MapFS{"index.html": {Data: []byte("<body></body>")}}
	server := firstListFrom(files, listed)(http.FileServerFS(files))
	page := func() string {
		reply := httptest.NewRecorder()
		server.ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil))
		return reply.Body.String()
	}
	early := page()
	listed <- api.SandboxList{Sandboxes: []api.Sandbox{{ShortRef: "</script><!--"}}}
	if got := page(); !strings.Contains(got, `"short_ref":"\u003c/script\u003e\u003c!--"`) {
		t.Errorf("the page is %s", got)
	}
	if reloaded := page(); early != "<body></body>" || reloaded != early {
		t.Errorf("before the list the page is %s, and after a reload %s", early, reloaded)
	}
}
