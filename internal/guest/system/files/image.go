//go:build linux

package files

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"image"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/image/webp"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen/picture"
)

const (
	maxPixels = 64_000_000
	maxSide   = 500_000 // scaling takes memory by the side as well
	// From largePixels up, images are decoded one at a time.
	largePixels = 2_000_000
)

var largeTurn = make(chan struct{}, 1)

type format struct {
	name, mime string
	header     func(io.Reader) (image.Config, error)
	decode     func(io.Reader) (image.Image, error)
}

var (
	formatPNG  = &format{"PNG", "image/png", png.DecodeConfig, png.Decode}
	formatJPEG = &format{"JPEG", "image/jpeg", jpeg.DecodeConfig, jpeg.Decode}
	formatGIF  = &format{"GIF", "image/gif", gif.DecodeConfig, gif.Decode}
	formatWebP = &format{"WebP", "image/webp", webp.DecodeConfig, webp.Decode}
)

func imageFormat(start []byte) *format {
	has := func(at int, magic string) bool { return bytes.HasPrefix(start[min(at, len(start)):], []byte(magic)) }
	switch {
	case has(0, "\x89PNG\r\n\x1a\n"):
		return formatPNG
	case has(0, "\xff\xd8\xff"):
		return formatJPEG
	case has(0, "RIFF") && has(8, "WEBPVP8"):
		return formatWebP
	case (has(0, "GIF87a") || has(0, "GIF89a")) && (bytes.IndexByte(start, 0) >= 0 || !utf8.Valid(start)): // a text can start so
		return formatGIF
	}
	return nil
}

// readImage always decodes the whole picture, since a damaged image breaks the agent's conversation.
func (p Place) readImage(ctx context.Context, file *os.File, length int64, f *format) (api.Reply, error) {
	damaged := func(err error) (api.Reply, error) {
		return api.Reply{}, fmt.Errorf("%s is a %s image that cannot be decoded (%w); it may be damaged or still being written, so try again, or %s",
			file.Name(), f.name, err, otherTools)
	}
	// A small file is read once, so that the bytes returned are the ones that were checked.
	var source io.ReaderAt = file
	var own []byte
	if length <= picture.MaxBytes {
		own = make([]byte, length)
		if _, err := file.ReadAt(own, 0); err != nil {
			return damaged(err)
		}
		source = bytes.NewReader(own)
	}
	content := func() *bufio.Reader { return bufio.NewReader(io.NewSectionReader(source, 0, length)) }

	header, err := f.header(content())
	if err != nil {
		return damaged(err)
	}
	size := image.Pt(header.Width, header.Height)
	if min(size.X, size.Y) < 1 {
		return damaged(fmt.Errorf("its size is %s", dimensions(size)))
	}
	if max(size.X, size.Y) > maxSide || size.X*size.Y > maxPixels {
		return api.Reply{}, fmt.Errorf("%s is %s, too large to decode (the limit is %d megapixels); shrink or crop it with shell first",
			file.Name(), dimensions(size), maxPixels/1_000_000)
	}
	if size.X*size.Y >= largePixels {
		select {
		case largeTurn <- struct{}{}:
			defer func() { <-largeTurn }()
		case <-ctx.Done():
			return api.Reply{}, ctx.Err()
		}
	}
	decode, animated := f.decode, f == formatGIF && !singleFrame(content())
	if f == formatWebP && animatedWebP(content()) {
		decode, animated = func(r io.Reader) (image.Image, error) { return firstWebPFrame(r, size) }, true
	}
	img, err := decode(content())
	if err != nil {
		return damaged(err)
	}

	text := fmt.Sprintf("%s: %s image, ", file.Name(), f.name)
	fitted := picture.Fit(size, p.MaxShortSide)
	if own != nil && fitted == size && !animated {
		return api.Reply{Text: []string{text + dimensions(size)}, ImageType: f.mime, Image: own}, nil
	}
	frame := picture.FromImage(onCanvas(img, size), fitted)
	if f == formatJPEG {
		o := exifOrientation(content())
		frame, size = o.apply(frame), o.size(size)
	}
	text += dimensions(size)
	if frame.Size != size {
		text += ", shown at " + dimensions(frame.Size)
	}
	if animated {
		text += ", first frame only"
	}
	data, mime := picture.Encode(frame)
	return api.Reply{Text: []string{text}, ImageType: mime, Image: data}, nil
}

func dimensions(size image.Point) string { return fmt.Sprintf("%dx%d", size.X, size.Y) }

// onCanvas is for a GIF's first frame, which may cover only a part of the picture.
func onCanvas(img image.Image, size image.Point) image.Image {
	if img.Bounds().Size() == size {
		return img
	}
	canvas := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(canvas, img.Bounds(), img, img.Bounds().Min, draw.Src)
	return canvas
}
