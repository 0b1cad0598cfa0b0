// Package version holds the version that both binaries and the image's label carry.
package version

// Version orders images for upgrades, so it rises with every change to the image's content.
const Version = "0.13.0"
