package docker

import "io/fs"

// isOwn is not needed where engines listen on pipes.
func isOwn(fs.FileInfo) bool { return false }
