package web

import (
	"strings"
)

// isPrivate reports whether a field with that autocomplete attribute takes a card's details or a one-time code.
func isPrivate(autocomplete string) bool {
	for token := range strings.FieldsSeq(strings.ToLower(autocomplete)) {
		if strings.HasPrefix(token, "cc-") || token == "one-time-code" {
			return true
		}
	}
	return false
}

func (n *node) isPrivate() bool {
	return (n.tag == "input" || n.tag == "textarea" || n.tag == "select") && isPrivate(n.get("autocomplete"))
}

func (n *node) isPassword() bool {
	// A drop-down claims to be for a password only to keep the browser's own suggestions away.
	named := strings.Contains(n.get("autocomplete"), "password") && n.get("role") != "combobox"
	return n.dotted || n.tag == "input" && (named || strings.EqualFold(n.get("type"), "password"))
}

// secretsIn returns what the page's private fields hold.
func secretsIn(root *node) (values []string) {
	root.walk(func(n *node) bool {
		if !n.isPrivate() {
			return true
		}
		if n.tag == "select" {
			values = append(values, n.choices())
		} else {
			values = append(values, n.text)
		}
		return false
	})
	return values
}
