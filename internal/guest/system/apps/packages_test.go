package apps

import (
	"strings"
	"testing"
)

func TestInstallCommandsGoByMediaType(t *testing.T) {
	for mediaType, want := range map[string]string{
		"application/vnd.ms-excel.sheet.macroEnabled.12": " libreoffice-calc", "video/mp4": " vlc", "application/x-xz-compressed-tar": " xarchiver",
		"image/tiff": " gimp", "image/vnd.djvu+multipage": " atril", "application/octet-stream": "",
	} {
		if got := InstallCommand(mediaType); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q", mediaType, got)
		}
	}
}
