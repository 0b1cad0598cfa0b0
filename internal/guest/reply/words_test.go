package reply

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

// constants returns the values of a file's string constants, by the name of their type.
func constants(t *testing.T, path string) map[string][]string {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	values := map[string][]string{}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.ValueSpec); ok && spec.Type != nil && len(spec.Values) == 1 {
			kind := types.ExprString(spec.Type)
			values[kind] = append(values[kind], strings.Trim(types.ExprString(spec.Values[0]), `"`))
		}
	}
	return values
}

func wantWords[E ~string](t *testing.T, values []string, words map[E]string) {
	t.Helper()
	if len(values) != len(words) {
		t.Errorf("there are words for %d, and the values are %q", len(words), values)
	}
	for _, value := range values {
		if words[E(value)] == "" {
			t.Errorf("%T %q has no words", E(value), value)
		}
	}
}

func TestEveryFailureHasWords(t *testing.T) {
	ofSurface := constants(t, "../surface/errors.go")
	wantWords(t, ofSurface["Fault"], faults)
	wantWords(t, ofSurface["Obstacle"], obstacles)
	wantWords(t, constants(t, "../act/outcome.go")["Failure"], failures)
}
