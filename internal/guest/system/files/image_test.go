//go:build linux

package files

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen/picture"
)

// tinyWebP is one transparent pixel, lossless.
const tinyWebP = "RIFF\x1a\x00\x00\x00WEBPVP8L\x0d\x00\x00\x00\x2f\x00\x00\x00\x10\x07\x10\x11\x11\x88\x88\xfe\x07\x00"

// marked is black with a white top left quarter.
func marked(w, h int) *image.Paletted {
	img := image.NewPaletted(image.Rect(0, 0, w, h), color.Palette{color.Black, color.White})
	draw.Draw(img, image.Rect(0, 0, w/2, h/2), image.White, image.Point{}, draw.Src)
	return img
}

func encoded(t *testing.T, f *format, img image.Image) string {
	t.Helper()
	var out bytes.Buffer
	switch f {
	case formatPNG:
		must(t, png.Encode(&out, img))
	case formatJPEG:
		must(t, jpeg.Encode(&out, img, nil))
	default:
		must(t, gif.Encode(&out, img, nil))
	}
	return out.String()
}

func shown(t *testing.T, content string, maxShortSide int) (image.Image, string) {
	t.Helper()
	p := newPlace(t)
	p.MaxShortSide = maxShortSide
	reply, err := p.Read(t.Context(), api.ReadFile{Path: put(t, p, "f", content)})
	must(t, err)
	img, name, err := image.Decode(bytes.NewReader(reply.Image))
	must(t, err)
	if reply.ImageType != "image/"+name || len(reply.Image) > picture.MaxBytes {
		t.Errorf("%d bytes of %s labelled %s", len(reply.Image), name, reply.ImageType)
	}
	return img, reply.Text[0]
}

func white(img image.Image, at image.Point) bool {
	r, _, _, _ := img.At(at.X, at.Y).RGBA()
	return r > 0x8000
}

func TestSmallImagesKeepTheirBytesAndHalvesAreRefused(t *testing.T) {
	samples := map[*format]string{formatWebP: tinyWebP}
	for _, f := range []*format{formatPNG, formatJPEG, formatGIF} {
		samples[f] = encoded(t, f, marked(300, 200))
	}
	for f, content := range samples {
		reply, err := read(t, content, 0, 0)
		must(t, err)
		if reply.ImageType != f.mime || string(reply.Image) != content {
			t.Errorf("%s came back as %d bytes of %s", f.name, len(reply.Image), reply.ImageType)
		}
		_, err = read(t, content[:len(content)/2], 0, 0)
		wantError(t, err, f.name+" image that cannot be decoded")
	}
}

func TestLargeImagesAreScaled(t *testing.T) {
	img, text := shown(t, encoded(t, formatPNG, marked(100, 9000)), 0)
	if img.Bounds().Size() != image.Pt(17, 1568) || !strings.HasSuffix(text, "100x9000, shown at 17x1568") {
		t.Errorf("got %v, %q", img.Bounds(), text)
	}
	noise := image.NewNRGBA(image.Rect(0, 0, 600, 600))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	if img, _ := shown(t, encoded(t, formatPNG, noise), 0); img.Bounds() != noise.Rect {
		t.Errorf("a heavy file came back as %v", img.Bounds())
	}
}

func TestAnimations(t *testing.T) {
	first := marked(40, 40).SubImage(image.Rect(10, 10, 40, 40)).(*image.Paletted)
	var out bytes.Buffer
	must(t, gif.EncodeAll(&out, &gif.GIF{Image: []*image.Paletted{first, marked(2, 2)}, Delay: []int{1, 1}}))
	img, text := shown(t, out.String(), 0)
	if img.Bounds().Dx() != 40 || !white(img, image.Pt(15, 15)) || white(img, image.Pt(25, 25)) || !strings.Contains(text, "first frame") {
		t.Errorf("got %v, %q", img.Bounds(), text)
	}
}

// Both are by libwebp: 32 pixels a side, a first frame that is black from 16,16 but for its far corner, and a white second one.
func TestAnimatedWebP(t *testing.T) {
	for name, text := range map[string]string{
		"lossless": "UklGRpIAAABXRUJQVlA4WAoAAAASAAAAHwAAHwAAQU5JTQYAAAD/////AABBTk1GNAAAAAgAAAgAAA8AAA8AAGQAAAJWUDhMHAAAAC8PwAMQDxAR8x9CQds2" +
			"DITyR/t2IUT0fwL4jw5BTk1GKgAAAAAAAAAAAB8AAB8AAGQAAABWUDhMEQAAAC8fwAcAB9D//ve//4GI6H8AAA==",
		"lossy": "UklGRsAAAABXRUJQVlA4WAoAAAASAAAAHwAAHwAAQU5JTQYAAAD/////AABBTk1GUAAAAAgAAAgAAA8AAA8AAGQAAAJBTFBIGAAAAAEPMP8REUJB2zYMhPJH" +
			"+3YhRPR/AviPDlZQOCAYAAAAMAEAnQEqEAAQAAIANCWkAANwAP77/VAAQU5NRjwAAAAAAAAAAAAfAAAfAABkAAAAVlA4ICQAAAB0AgCdASogACAAPpFEnUqCgIAAASCWkAAD2joAAP74TQAAAAA=",
	} {
		data, err := base64.StdEncoding.DecodeString(text)
		must(t, err)
		img, text := shown(t, string(data), 0)
		if !white(img, image.Pt(8, 8)) || white(img, image.Pt(20, 20)) || !white(img, image.Pt(30, 30)) || !strings.HasSuffix(text, "32x32, first frame only") {
			t.Errorf("%s: got %v, %q", name, img.Bounds(), text)
		}
		for _, length := range []int{30, 60, 80} {
			_, err = read(t, string(data[:length]), 0, 0)
			wantError(t, err, "cannot be decoded")
		}
		data[52] = 200 // the frame's left edge
		_, err = read(t, string(data), 0, 0)
		wantError(t, err, "outside the picture")
	}
}

func TestHeaderWithTooManyPixels(t *testing.T) {
	data := []byte(encoded(t, formatPNG, marked(2, 2)))
	binary.BigEndian.PutUint32(data[16:], 30_000)
	binary.BigEndian.PutUint32(data[20:], 30_000)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	_, err := read(t, string(data), 0, 0)
	wantError(t, err, "30000x30000", "64 megapixels")
}

func TestScaledJPEGIsTurnedUpright(t *testing.T) {
	plain := encoded(t, formatJPEG, marked(80, 40))
	// Where the stored top left corner belongs, for each orientation.
	corners := []image.Point{1: {0, 0}, 2: {39, 0}, 3: {39, 19}, 4: {0, 19}, 5: {0, 0}, 6: {19, 0}, 7: {19, 39}, 8: {0, 39}}
	for o := 1; o <= 8; o++ {
		tiff := "MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(rune(o)) + "\x00\x00"
		if o%2 == 0 {
			tiff = "II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00" + string(rune(o)) + "\x00\x00\x00"
		}
		img, text := shown(t, plain[:2]+"\xff\xe1\x00\x1eExif\x00\x00"+tiff+plain[2:], 20)
		want := "80x40, shown at 40x20"
		if o >= 5 {
			want = "40x80, shown at 20x40"
		}
		if !white(img, corners[o]) || !strings.HasSuffix(text, want) {
			t.Errorf("orientation %d: %q, corner is %v", o, text, img.At(corners[o].X, corners[o].Y))
		}
		for cut := range tiff {
			if got := tiffOrientation([]byte(tiff[:cut])); got != 0 {
				t.Errorf("%d bytes of EXIF gave orientation %d", cut, got)
			}
		}
	}
}
