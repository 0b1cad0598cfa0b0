package surface

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Item is what an element stands for. Pages reuse an element for another item, and draw an item anew in another
// element, so the element alone does not tell.
type Item struct {
	// Document is what no item leaves, and Place the address, dialog and heading under which it was found there.
	Document, Place string
	Row             []string // the clauses of its row's text
	// Key tells the row from those nearby, and so does Second if it is set. Around is how those begin.
	Key, Second Key
	Around      []string
	// Peers are the names of the controls in the same place of the rows nearby.
	Peers []string
	// Named is whether its name tells it from its peers, so that its row need not.
	Named bool
	// Alike is whether any other control has its role and name.
	Alike bool
}

// Successor returns the index of the element that now stands for what k did, or -1. It never chooses among several.
func Successor(k Known, now []Element) int {
	own := slices.IndexFunc(now, func(e Element) bool { return e.Node.Key() == k.Node.Key() })
	if own >= 0 && identical(k.Element, now[own]) {
		return own
	}
	if i := only(now, func(e Element) bool { return identical(k.Element, e) && mayReplace(k.Element, e) }); i >= 0 {
		return i
	}
	if own >= 0 && sameItem(k.Element, now[own], k.Used) && !movedOn(k.Element, now[own], now) {
		return own
	}
	return only(now, func(e Element) bool { return mayReplace(k.Element, e) && redrawn(k, e) })
}

// movedOn reports whether an element has lost its name to another, or a row its first cell, as in a list that keeps its rows and shifts what they show.
func movedOn(old, own Element, all []Element) bool {
	first := func(e Element) string {
		cell, _, _ := strings.Cut(e.Name, CellBreak)
		return cell
	}
	if old.Item.Alike || old.Name == "" || first(old) == first(own) || toggles(old.Name, own.Name) {
		return false
	}
	if isRow := first(old) != old.Name; isRow && old.Role == Clickable && !ticks(first(old), first(own)) {
		return true
	}
	return slices.ContainsFunc(all, func(e Element) bool { return first(e) == first(old) && (e.Role == old.Role || e.Role == Clickable) })
}

func only(elements []Element, match func(Element) bool) int {
	first := slices.IndexFunc(elements, match)
	if first >= 0 && slices.ContainsFunc(elements[first+1:], match) {
		return -1
	}
	return first
}

func identical(old, now Element) bool {
	return old.Role == now.Role && old.Name == now.Name && slices.Equal(old.Item.Row, now.Item.Row)
}

// mayReplace reports whether anything but a common name speaks for another element. The OK of one dialog is not
// that of the next.
func mayReplace(old, now Element) bool {
	was, is := old.Item, now.Item
	if was.Document == "" || was.Document != is.Document || old.Role != now.Role {
		return false
	}
	return len(was.Key) > 0 && !was.Named || !was.Alike && old.Name != "" && was.Place == is.Place
}

// redrawn is stricter than sameItem, since the element is another one.
func redrawn(k Known, now Element) bool {
	renamed := k.Name != now.Name && !ticks(k.Name, now.Name) && !toggles(k.Name, now.Name)
	return !renamed && sameItem(k.Element, now, false)
}

// sameItem judges an element that lives on. Used is whether input went to it, which explains a new label.
func sameItem(old, now Element, used bool) bool {
	if old.Role != now.Role {
		return false
	}
	was := old.Item
	inRow := was.sameRow(now.Item)
	switch {
	case used && old.Role == Combobox && (was.Named || len(was.Peers) == 0): // its choice may be part of its name
		return true
	case old.Name == now.Name:
		return was.Named || inRow
	case !inRow && !was.Named:
		return false
	case inRow && len(was.Key) > 0 && (used && !sameSeries(old) || toggles(old.Name, now.Name)):
		return true
	}
	return relabelled(old, now.Name, used)
}

// relabelled reports whether a new name is a new label for the same thing, and not the name of another.
func relabelled(old Element, name string, used bool) bool {
	switch {
	case toggles(old.Name, name):
		return true
	case slices.Contains(old.Item.Peers, name):
		return false
	case ticks(old.Name, name):
		return !old.Numbered()
	case old.Role.IsField():
		return strings.Contains(name, old.Name) || strings.Contains(old.Name, name)
	}
	return used && !sameSeries(old) && old.Role != Link && !old.Role.IsOption() && old.Role != Cell
}

var (
	numberSign = regexp.MustCompile(`#\d`)
	longNumber = regexp.MustCompile(`^[\pL -]*\d{3,}$`)
)

// Numbered reports whether an element's digits name it: they tell it from a peer, as "Page 1" from "Page 2", or read as an id.
func (e Element) Numbered() bool {
	if numberSign.MatchString(e.Name) || e.Role == Link && longNumber.MatchString(e.Name) {
		return true
	}
	differs := func(peer string) bool { return peer != e.Name && ticks(e.Name, peer) }
	return (e.Item.Named || len(e.Item.Key) == 0) && slices.ContainsFunc(e.Item.Peers, differs)
}

// sameSeries reports whether its name and a peer's begin alike, as "Remove apples" and "Remove bread" do.
func sameSeries(e Element) bool {
	verb, _, hasObject := strings.Cut(e.Name, " ")
	return hasObject && e.Item.Named && slices.ContainsFunc(e.Item.Peers, func(peer string) bool { return strings.HasPrefix(peer, verb+" ") })
}

// ticks reports whether two labels differ in nothing but numbers, and the plurals that go with them.
func ticks(a, b string) bool {
	return strings.ContainsFunc(a+b, unicode.IsDigit) && slices.Equal(stems(a), stems(b))
}

func stems(text string) []string {
	words := strings.Fields(withoutNumbers(text))
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, "s")
	}
	return words
}

// opposites are the words between which labels and rows switch.
var opposites = [][]string{
	{"on", "off"}, {"yes", "no"}, {"show", "hide"}, {"more", "less"}, {"play", "pause", "resume"}, {"start", "stop"},
	{"expand", "collapse"}, {"open", "close", "closed"}, {"enable", "disable"}, {"enabled", "disabled"}, {"light", "dark"},
	{"ascending", "descending"}, {"active", "inactive"}, {"online", "offline"}, {"running", "stopped", "paused"},
	{"todo", "pending", "done"}, {"read", "unread"}, {"true", "false"},
}

func oppositesOf(word string) int {
	return slices.IndexFunc(opposites, func(words []string) bool { return slices.Contains(words, word) })
}

// toggles reports whether two labels differ in one word, which has turned into its opposite.
func toggles(a, b string) bool {
	was, is := strings.Fields(withoutNumbers(a)), strings.Fields(withoutNumbers(b))
	if len(was) != len(is) {
		return false
	}
	turned := 0
	for i, word := range was {
		switch group := oppositesOf(word); {
		case word == is[i]:
		case group >= 0 && group == oppositesOf(is[i]), word == "un"+is[i], is[i] == "un"+word:
			turned++
		default:
			return false
		}
	}
	return turned == 1 && numbersIn(a) == numbersIn(b)
}

// withoutNumbers returns a text's words of letters, in lower case.
func withoutNumbers(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}

func numbersIn(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), " ")
}
