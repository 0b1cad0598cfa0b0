package apps

import (
	"strings"

	"computer-mcp/internal/guest/system/debian"
)

// openers lists Debian's packages for kinds of file, each with the beginnings of its media types. The first match counts.
var openers = []struct {
	packages string
	types    []string
}{
	{"libreoffice-writer libreoffice-gtk3", []string{
		"application/vnd.oasis.opendocument.text", "application/vnd.openxmlformats-officedocument.wordprocessingml",
		"application/msword", "application/vnd.ms-word", "application/rtf", "application/vnd.wordperfect",
	}},
	{"libreoffice-calc libreoffice-gtk3", []string{
		"application/vnd.oasis.opendocument.spreadsheet", "application/vnd.openxmlformats-officedocument.spreadsheetml", "application/vnd.ms-excel",
	}},
	{"libreoffice-impress libreoffice-gtk3", []string{
		"application/vnd.oasis.opendocument.presentation", "application/vnd.openxmlformats-officedocument.presentationml", "application/vnd.ms-powerpoint",
	}},
	{"libreoffice-draw libreoffice-gtk3", []string{"application/vnd.oasis.opendocument.graphics", "application/vnd.visio"}},
	{"atril", []string{"application/postscript", "image/vnd.djvu", "image/x-eps", "application/oxps", "application/vnd.comicbook"}},
	{"xarchiver 7zip bzip2 zstd", []string{
		"application/zip", "application/gzip", "application/x-tar", "application/x-compressed-tar", "application/x-7z-compressed",
		"application/x-xz", "application/x-bzip", "application/zstd", "application/x-zstd",
	}},
	{"sqlitebrowser", []string{"application/vnd.sqlite3"}},
	{"vlc", []string{"audio/", "video/", "application/ogg", "application/x-matroska"}},
	{"gimp", []string{"image/"}},
}

// NoneRegistered reports whether what Registered has printed says that no application is.
func NoneRegistered(output string) bool {
	return strings.Contains(output, "No application is registered") || strings.Contains(output, "Failed to find default application")
}

// InstallCommand returns the shell command that installs an application for a media type, or nothing if none is known.
func InstallCommand(mediaType string) string {
	for _, opener := range openers {
		for _, start := range opener.types {
			if strings.HasPrefix(mediaType, start) {
				return debian.Install(opener.packages)
			}
		}
	}
	return ""
}
