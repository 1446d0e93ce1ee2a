package devcontainer

import (
	"archive/tar"
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"pinbox/backend/home"
	"pinbox/backend/image"
	"pinbox/backend/store"
)

func TestAListingThatIsCutShortIsAnError(t *testing.T) {
	files := workspace{reader: reader{questions: io.Discard, answers: bufio.NewReader(strings.NewReader("20\nf\x00a")), stop: func() {}}}
	if _, err := files.list(t.Context(), selection{Dir: ".", Sources: []string{"."}}); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func TestFeaturesShareOneBudget(t *testing.T) {
	folders, _ := home.At(t.TempDir())
	db, err := store.Open(t.Context(), folders)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = image.Files{"devcontainer-feature.json": "{}" + strings.Repeat(" ", 10<<10)}.Write(tar.NewWriter(w))
	}))
	defer server.Close()
	toolchain := unbuilt(t, "{}", db)
	toolchain.job.Store, toolchain.job.Report.Log, toolchain.fetchedBytes = db, io.Discard, maxFetchedBytes-15<<10
	for i, ref := range []string{server.URL + "/fits.tgz", server.URL + "/too-much.tgz"} {
		toolchain.gate.granted = []string{"Fetch the Feature " + quote(ref) + " from a server on your machine"}
		_, err := toolchain.loadPublished(t.Context(), &feature{}, ref)
		if _, refused := errors.AsType[unusableError](err); refused != (i == 1) {
			t.Errorf("%s gave %v", ref, err)
		}
	}
}

func TestVariablesCannotMultiplyWithoutEnd(t *testing.T) {
	for times, refused := range map[int]bool{3: false, 900: true} {
		toolchain := unbuilt(t, fmt.Sprintf(`{"workspaceFolder": "/%s", "containerEnv": {"A": %q}, "remoteEnv": {"B": %q}}`,
			strings.Repeat("${containerEnv:A}", 10), strings.Repeat("a", maxValueBytes), strings.Repeat("${containerWorkspaceFolder}", times)), nil)
		env := toolchain.compile(toolchain.parent).ExecEnv[0]
		if err := toolchain.checkLimits(); (err != nil) != refused || len(env) > 2*maxAddedBytes || !refused && len(env) < times*10*maxValueBytes {
			t.Errorf("%d times gave %d bytes and %v", times, len(env), err)
		}
	}
}
