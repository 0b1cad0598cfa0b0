// Package adblock turns filter lists in Adblock Plus syntax into Chromium's declarativeNetRequest rules.
// It takes what blocks or allows a request, and leaves out element hiding, regular expressions and scripts.
package adblock

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// Rule is one declarativeNetRequest rule.
type Rule struct {
	ID       int `json:"id"`
	Priority int `json:"priority"`
	Action   struct {
		Type string `json:"type"`
	} `json:"action"`
	Condition condition `json:"condition"`
}

type condition struct {
	URLFilter          string   `json:"urlFilter,omitempty"`
	CaseSensitive      bool     `json:"isUrlFilterCaseSensitive,omitempty"`
	RequestDomains     []string `json:"requestDomains,omitempty"`
	DomainType         string   `json:"domainType,omitempty"`
	Initiators         []string `json:"initiatorDomains,omitempty"`
	ExcludedInitiators []string `json:"excludedInitiatorDomains,omitempty"`
	Types              []string `json:"resourceTypes,omitempty"`
	ExcludedTypes      []string `json:"excludedResourceTypes,omitempty"`
}

var (
	resourceTypes = map[string]string{
		"script": "script", "image": "image", "stylesheet": "stylesheet", "object": "object", "xmlhttprequest": "xmlhttprequest",
		"subdocument": "sub_frame", "ping": "ping", "websocket": "websocket", "font": "font", "media": "media", "other": "other",
	}
	notARequestFilter = regexp.MustCompile(`^[!\[]|#[@?$%]*#|^(@@)?/.*/(\$|$)|^(@@)?\|\|\*|[^!-~]`)
	wholeHost         = regexp.MustCompile(`^\|\|([a-z0-9_-]+(?:\.[a-z0-9_-]+)+)\^$`)
	plainDomain       = regexp.MustCompile(`^~?[a-z0-9.-]+$`)
)

// Convert returns the rules for the lists' text. Filters on whole hosts that agree in all else become one
// rule, which keeps some 100,000 filters under Chromium's limit of 30,000 rules.
func Convert(lists string) (rules []Rule) {
	grouped := map[string]int{}
	for line := range strings.Lines(lists) {
		rule, ok := parse(strings.TrimSpace(line))
		if !ok {
			continue
		}
		if host := wholeHost.FindStringSubmatch(rule.Condition.URLFilter); host != nil {
			rule.Condition.URLFilter = ""
			rest, _ := json.Marshal(rule)
			if i, ok := grouped[string(rest)]; ok {
				rules[i].Condition.RequestDomains = append(rules[i].Condition.RequestDomains, host[1])
				continue
			}
			grouped[string(rest)], rule.Condition.RequestDomains = len(rules), host[1:]
		}
		rule.ID = len(rules) + 1
		rules = append(rules, rule)
	}
	return rules
}

// parse reads one filter. It drops a filter that it only partly understands, which might block too much.
func parse(line string) (rule Rule, ok bool) {
	if line == "" || notARequestFilter.MatchString(line) {
		return rule, false
	}
	rule.Priority, rule.Action.Type = 1, "block"
	line, exception := strings.CutPrefix(line, "@@")
	if exception {
		rule.Priority, rule.Action.Type = 2, "allow"
	}
	c, options := &rule.Condition, ""
	c.URLFilter = line
	if strings.Contains(line, "$") {
		at := strings.LastIndex(line, "$")
		c.URLFilter, options = line[:at], line[at+1:]
	}
	if exception && options == "document" {
		rule.Action.Type, c.Types = "allowAllRequests", []string{"main_frame", "sub_frame"}
		return rule, c.URLFilter != ""
	}
	pageOnly := false
	for option := range strings.FieldsFuncSeq(options, func(r rune) bool { return r == ',' }) {
		// A page that the agent opens is never blocked.
		if option == "document" || option == "popup" {
			pageOnly = true
		} else if !c.apply(option) {
			return rule, false
		}
	}
	if len(c.Types) > 0 {
		c.ExcludedTypes = nil
	} else if len(c.ExcludedTypes) > 0 {
		c.ExcludedTypes = append(c.ExcludedTypes, "main_frame") // which a list of exclusions would otherwise let in
	}
	return rule, (!pageOnly || len(c.Types) > 0) && (c.URLFilter != "" || len(c.Initiators) > 0)
}

func (c *condition) apply(option string) bool {
	name, negated := strings.CutPrefix(option, "~")
	domains, isDomains := strings.CutPrefix(option, "domain=")
	switch {
	case option == "third-party":
		c.DomainType = "thirdParty"
	case option == "~third-party":
		c.DomainType = "firstParty"
	case option == "match-case":
		c.CaseSensitive = true
	case option == "important":
	case resourceTypes[name] != "" && negated:
		c.ExcludedTypes = append(c.ExcludedTypes, resourceTypes[name])
	case resourceTypes[name] != "":
		c.Types = append(c.Types, resourceTypes[name])
	case isDomains:
		all := strings.Split(domains, "|")
		for _, domain := range all {
			if excluded, ok := strings.CutPrefix(domain, "~"); ok {
				c.ExcludedInitiators = append(c.ExcludedInitiators, excluded)
			} else {
				c.Initiators = append(c.Initiators, domain)
			}
		}
		return !slices.ContainsFunc(all, func(domain string) bool { return !plainDomain.MatchString(domain) })
	default:
		return false
	}
	return true
}
