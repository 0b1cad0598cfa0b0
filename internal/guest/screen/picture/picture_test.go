package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"runtime"
	"testing"
)

func noise(size image.Point, seed byte) *Frame {
	f := NewFrame(size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(f.Pix)
	return f
}

func TestPNGDecodesToTheSamePixels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 60 {
		f := noise(image.Pt(1+random.IntN(5*i+1), 1+random.IntN(5*i+1)), byte(i))
		data, mime := Encode(f)
		img, err := png.Decode(bytes.NewReader(data))
		if err != nil || mime != "image/png" {
			t.Fatalf("%v as %s: %v", f.Size, mime, err)
		}
		if !bytes.Equal(img.(*image.RGBA).Pix, f.rgba(f.Bounds()).Pix) {
			t.Fatalf("%v decodes to other pixels", f.Size)
		}
	}
}

func TestNoiseBecomesABoundedJPEG(t *testing.T) {
	data, mime := Encode(noise(image.Pt(1400, 820), 0))
	if _, err := jpeg.Decode(bytes.NewReader(data)); err != nil || mime != "image/jpeg" || len(data) > MaxBytes {
		t.Fatalf("%d bytes of %s: %v", len(data), mime, err)
	}
}

func TestStripesGiveTheSamePixelsAsOnePiece(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	random := rand.New(rand.NewPCG(3, 4))
	decoded := func(data []byte) *Frame {
		img, err := jpeg.Decode(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		return FromImage(img, img.Bounds().Size())
	}
	for i := range 40 {
		runtime.GOMAXPROCS(1 + i%4)
		f := noise(image.Pt(1+random.IntN(5*i+1), 1+random.IntN(5*i+1)), byte(i))
		var whole bytes.Buffer
		if err := jpeg.Encode(&whole, f.rgba(f.Bounds()), &jpeg.Options{Quality: 85}); err != nil {
			t.Fatal(err)
		}
		if got, want := decoded(encodeJPEG(f, 85)), decoded(whole.Bytes()); got.Size != f.Size || !bytes.Equal(got.Pix, want.Pix) {
			t.Fatalf("a JPEG of %v decodes to other pixels", f.Size)
		}
		if size := f.Size.Mul(2).Div(3); size.X*size.Y > 0 && !bytes.Equal(f.Shrink(size).Pix, FromImage(f.rgba(f.Bounds()), size).Pix) {
			t.Fatalf("%v shrinks to other pixels", f.Size)
		}
	}
}

func TestFit(t *testing.T) {
	for _, c := range []struct {
		in    image.Point
		short int
		want  image.Point
	}{
		{image.Pt(1280, 800), 0, image.Pt(1280, 800)},
		{image.Pt(1280, 800), 768, image.Pt(1228, 768)},
		{image.Pt(2560, 1440), 0, image.Pt(1429, 804)},
		{image.Pt(100, 9000), 0, image.Pt(17, 1568)},
		{image.Pt(1, 9000), 0, image.Pt(1, 1568)},
	} {
		if got := Fit(c.in, c.short); got != c.want {
			t.Errorf("Fit(%v, %d) = %v, want %v", c.in, c.short, got, c.want)
		}
	}
}

func TestShrinkKeepsFlatColourAndAverages(t *testing.T) {
	flat := NewFrame(image.Pt(997, 13))
	copy(flat.Pix, bytes.Repeat([]byte{255, 1, 128, 0}, 997*13))
	if got := flat.Shrink(image.Pt(31, 7)).Pix; !bytes.Equal(got, flat.Pix[:len(got)]) {
		t.Errorf("flat colour became %v", got[:8])
	}
	pair := &Frame{Size: image.Pt(2, 1), Pix: []byte{0, 100, 250, 0, 200, 100, 50, 0}}
	if got := pair.Shrink(image.Pt(1, 1)).Pix; !bytes.Equal(got, []byte{100, 100, 150, 0}) {
		t.Errorf("average %v", got)
	}
}

func TestFromImageLaysTransparencyOnWhite(t *testing.T) {
	img := image.NewNRGBA(image.Rect(5, 5, 7, 6))
	img.Set(5, 5, color.NRGBA{R: 255, A: 255})
	if got := FromImage(img, image.Pt(2, 1)).Pix; !bytes.Equal(got, []byte{0, 0, 255, 0, 255, 255, 255, 0}) {
		t.Errorf("got %v, want red then white", got)
	}
}
