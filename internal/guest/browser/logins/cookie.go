// Package logins keeps one set of cookies for all the browsers that share them.
package logins

import (
	"math"
	"time"
)

// Cookie is a cookie as DevTools reads and sets it, which is also how it is stored.
type Cookie struct {
	Name         string     `json:"name"`
	Value        string     `json:"value"`
	Domain       string     `json:"domain"` // with no leading dot, for that host alone
	Path         string     `json:"path"`
	Expires      float64    `json:"expires"` // Unix seconds; -1 for a session cookie
	HTTPOnly     bool       `json:"httpOnly,omitempty"`
	Secure       bool       `json:"secure,omitempty"`
	SameSite     string     `json:"sameSite,omitempty"`
	Priority     string     `json:"priority,omitempty"`
	SourceScheme string     `json:"sourceScheme,omitempty"`
	SourcePort   int        `json:"sourcePort,omitempty"`
	Partition    *Partition `json:"partitionKey,omitempty"`
	// Opaque marks a cookie of a sandboxed frame's partition, which no other browser could have.
	Opaque bool `json:"partitionKeyOpaque,omitempty"`
}

// Partition is the top-level site that a partitioned cookie belongs to.
type Partition struct {
	Site      string `json:"topLevelSite"`
	CrossSite bool   `json:"hasCrossSiteAncestor"`
}

type key struct {
	name, domain, path string
	partition          Partition
}

func (c Cookie) key() key {
	k := key{name: c.Name, domain: c.Domain, path: c.Path}
	if c.Partition != nil {
		k.partition = *c.Partition
	}
	return k
}

func (c Cookie) expired(now time.Time) bool {
	return c.Expires > 0 && c.Expires <= float64(now.UnixMilli())/1000
}

// same allows for the rounding of an expiry on its way through a browser.
func (c Cookie) same(other Cookie) bool {
	return c.Value == other.Value && math.Abs(c.Expires-other.Expires) < 1 &&
		c.HTTPOnly == other.HTTPOnly && c.Secure == other.Secure && c.SameSite == other.SameSite
}

// deleted returns the cookie that, when set, deletes this one.
func (c Cookie) deleted() Cookie {
	c.Expires = 1
	return c
}
