package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
)

// constantsOf returns the union of the constants of a string type, or "string" if it has none.
// Reflection cannot see constants, so it reads the package's source.
func constantsOf(t reflect.Type) (string, error) {
	if !strings.HasPrefix(t.PkgPath(), "pinbox/") {
		return "string", nil
	}
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", t.PkgPath()).Output()
	if err != nil {
		return "", err
	}
	files, err := filepath.Glob(filepath.Join(strings.TrimSpace(string(dir)), "*.go"))
	if err != nil {
		return "", err
	}
	var literals []string
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			return "", err
		}
		for node := range ast.Preorder(file) {
			if literal := literalOf(node, t.Name()); literal != "" {
				literals = append(literals, literal)
			}
		}
	}
	if len(literals) == 0 {
		return "string", nil
	}
	return strings.Join(literals, " | "), nil
}

// literalOf returns the quoted value in `Name typeName = "value"`, or "".
func literalOf(node ast.Node, typeName string) string {
	spec, ok := node.(*ast.ValueSpec)
	if !ok || len(spec.Values) != 1 {
		return ""
	}
	name, named := spec.Type.(*ast.Ident)
	literal, plain := spec.Values[0].(*ast.BasicLit)
	if !named || !plain || name.Name != typeName {
		return ""
	}
	return literal.Value
}
