package githost_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"pinbox/backend/lab"
)

func TestRepliesMatchGitHubsSchema(t *testing.T) {
	t.Parallel()
	compiler := githubSchemas(t)
	w := lab.New(t)
	w.AddSamples()
	const repo = "/repos/{owner}/{repo}"
	fill := strings.NewReplacer("{owner}", "acme", "{repo}", "storefront", "{pull_number}", "1", "{basehead}", "main...fix/cart-total")
	for _, c := range []struct {
		method, route, body string
		status              int
	}{
		{"get", "/user", "", 200},
		{"get", "/user/repos", "", 200},
		{"get", repo, "", 200},
		{"get", repo + "/branches", "", 200},
		{"get", repo + "/compare/{basehead}", "", 200},
		{"post", repo + "/pulls", `{"title": "Gift cards", "head": "feature/gift-cards", "base": "main"}`, 201},
		{"post", repo + "/pulls", `{"title": "Again", "head": "feature/gift-cards", "base": "main"}`, 422},
		{"post", repo + "/pulls/{pull_number}/requested_reviewers", `{"reviewers": ["hubot"]}`, 201},
		{"get", repo + "/pulls", "", 200},
		{"get", repo + "/pulls/{pull_number}", "", 200},
	} {
		req, _ := http.NewRequest(strings.ToUpper(c.method), w.Host.APIURL()+fill.Replace(c.route), strings.NewReader(c.body))
		req.Header.Set("Authorization", "token "+w.Token)
		reply, err := w.Client().Do(req)
		if err != nil || reply.StatusCode != c.status {
			t.Fatalf("%v: %v, %v", c, reply, err)
		}
		defer reply.Body.Close()
		pointer := fmt.Sprintf("/paths/%s/%s/responses/%d", strings.ReplaceAll(c.route, "/", "~1"), c.method, c.status)
		if c.status == 422 {
			pointer = "/components/responses/validation_failed"
		}
		schema, err := compiler.Compile("github.json#" + pointer + "/content/application~1json/schema")
		if err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(decode(t, reply.Body)); err != nil {
			t.Errorf("%s %s: %v", c.method, c.route, err)
		}
		if schema.Validate(map[string]any{}) == nil {
			t.Errorf("%s %s: the schema takes anything", c.method, c.route)
		}
	}
}

func githubSchemas(t *testing.T) *jsonschema.Compiler {
	root, err := lab.Root()
	if err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(filepath.Join(root, "build", "tools", "api.github.com.json"))
	if err != nil {
		t.Fatalf("run `make setup`: %v", err)
	}
	defer file.Close()
	document := decode(t, file)
	allowNulls(document)
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft4)
	if err := compiler.AddResource("github.json", document); err != nil {
		t.Fatal(err)
	}
	return compiler
}

func decode(t *testing.T, r io.Reader) any {
	value, err := jsonschema.UnmarshalJSON(r)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// allowNulls turns OpenAPI's "nullable" into JSON Schema.
func allowNulls(node any) {
	switch node := node.(type) {
	case []any:
		for _, child := range node {
			allowNulls(child)
		}
	case map[string]any:
		if kind, ok := node["type"].(string); ok && node["nullable"] == true {
			node["type"] = []any{kind, "null"}
		}
		for _, child := range node {
			allowNulls(child)
		}
	}
}
