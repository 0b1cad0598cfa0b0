package e2e

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"testing"

	"computer-mcp/e2e/harness"
)

// readBytes puts a file in the computer and calls read_file on it.
func readBytes(s *harness.Session, name string, content []byte) harness.Reply {
	s.MustCall("write_file", args{"path": "encoded", "content": base64.StdEncoding.EncodeToString(content)})
	s.Shell("base64 -d encoded > " + name)
	return s.Call("read_file", args{"path": name})
}

// noise is a picture that does not compress.
func noise(width, height int) image.Image {
	picture := image.NewGray(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	return picture
}

func noisePNG(t *testing.T, width, height int) []byte {
	var file bytes.Buffer
	equal(t, "encoding", png.Encode(&file, noise(width, height)), nil)
	return file.Bytes()
}

func TestReadFileScalesLargeImages(t *testing.T) {
	s := newSession(t)
	for _, size := range []image.Point{{100, 9000}, {2000, 2000}} {
		got := readBytes(s, "big.png", noisePNG(t, size.X, size.Y)).OK().Picture().Bounds().Size()
		if skew := got.X - got.Y*size.X/size.Y; got.Y > 1568 || got.Y < 700 || got.X*got.Y > 1_150_000 || skew < -1 || skew > 1 {
			t.Errorf("%v came back as %v", size, got)
		}
	}
}

func TestReadFileFitsImagesToVSCode(t *testing.T) {
	s := computer.NewServerFor(t, "Visual Studio Code").NewSession(t)
	s.MustCall("set_cwd", args{"path": s.Shell("mktemp -d")})
	equal(t, "size", readBytes(s, "a.png", noisePNG(t, 1000, 1000)).OK().Picture().Bounds().Size(), image.Pt(768, 768))
}

func TestReadFileKnowsImagesByContent(t *testing.T) {
	s := newSession(t)
	page := readBytes(s, "a.png", []byte("<html>Not found</html>")).OK().Contains("<html>Not found</html>")
	equal(t, "type of HTML named a.png", page.ImageType, "")

	var file bytes.Buffer
	equal(t, "encoding", jpeg.Encode(&file, noise(64, 48), nil), nil)
	photo := readBytes(s, "b.png", file.Bytes()).OK()
	equal(t, "type of a JPEG named b.png", photo.ImageType, "image/jpeg")
	equal(t, "its size", photo.Picture().Bounds().Size(), image.Pt(64, 48))

	whole := noisePNG(t, 64, 48)
	half := readBytes(s, "half.png", whole[:len(whole)/2]).Contains("half.png")
	equal(t, "half a PNG is an error with no image", half.IsError && half.Image == nil, true)
}
