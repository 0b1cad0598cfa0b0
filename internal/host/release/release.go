// Package release holds what a release's build tells the binary. The image's source does not include it, so the
// image can be made first.
package release

// Image is the published image of this very source, as REGISTRY/NAME@sha256:DIGEST. The linker sets it, from
// RELEASE_IMAGE in scripts/dist.sh. Other builds have none.
var Image string

// Unused begins the line of progress which says why the image is built although there is a published one.
const Unused = "the released image is not used, as "
