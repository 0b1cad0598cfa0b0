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

func TestBandsGiveTheSamePixelsAsOnePiece(t *testing.T) {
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
		e := NewEncoder(f, f.Size)
		var bands [][]byte
		for i := range e.bands {
			bands = append(bands, encodeBand(e.rows(&e.bands[i]), 85))
		}
		if got, want := decoded(joinJPEG(f.Size, bands)), decoded(whole.Bytes()); got.Size != f.Size || !bytes.Equal(got.Pix, want.Pix) {
			t.Fatalf("a JPEG of %v decodes to other pixels", f.Size)
		}
		if size := f.Size.Mul(2).Div(3); size.X*size.Y > 0 && !bytes.Equal(f.Shrink(size).Pix, FromImage(f.rgba(f.Bounds()), size).Pix) {
			t.Fatalf("%v shrinks to other pixels", f.Size)
		}
	}
}

func TestAnEncoderGivesWhatANewOneWould(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	kinds := map[string]int{}
	for i := range 6 {
		f := NewFrame(image.Pt(500+random.IntN(200), 500+random.IntN(200)))
		size := f.Size
		if i%2 == 1 {
			size = f.Size.Mul(70 + random.IntN(30)).Div(100)
		}
		e, busy := NewEncoder(f, size), noise(f.Size, byte(i))
		for step := range 12 {
			// Thin changes fall on the edges of bands, and wide ones move the picture between PNG and JPEG.
			top := (1+random.IntN(len(e.bands)-1))*bandRows*f.Size.Y/size.Y - random.IntN(3) + 1
			area := image.Rect(0, top, f.Size.X, top+1).Intersect(f.Bounds())
			if step%4 == 3 {
				area = image.Rect(0, random.IntN(20), f.Size.X, f.Size.Y)
			}
			for y := area.Min.Y; y < area.Max.Y; y++ {
				if copy(f.row(y), busy.row((y+step)%f.Size.Y)); step == 7 {
					clear(f.row(y))
				}
			}
			e.Changed(area)
			for range random.IntN(2 * len(e.bands)) {
				e.Prepare()
			}
			got, kind := e.Encode()
			if want, _ := Encode(f.Shrink(size)); !bytes.Equal(got, want) {
				t.Fatalf("%v at %v is out of date after a change to %v", f.Size, size, area)
			}
			if kinds[kind]++; e.Prepare() {
				t.Fatalf("work was left after a %s", kind)
			}
		}
	}
	if len(kinds) != 2 {
		t.Errorf("the pictures were only %v", kinds)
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
