package args

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
)

type step struct {
	Kind string   `arg:"kind,required" enum:"click,type" alias:"type,action"`
	X    *int     `arg:"x"`
	Keys []string `arg:"keys"`
}

type named struct {
	Name string `arg:"name" help:"Who."`
}

type sample struct {
	named
	Force bool    `arg:"force"`
	Time  float64 `arg:"time"`
	First *step   `arg:"first"`
	Steps []step  `arg:"steps"`
}

func TestDecodeReadsWhatClientsSend(t *testing.T) {
	click := []step{{Kind: "click"}}
	for raw, want := range map[string]sample{
		``:                                {},
		`null`:                            {},
		`"{\"force\":true}"`:              {Force: true},
		`{"force":"false","time":" 1.5"}`: {Time: 1.5},
		`{"force":"TRUE"}`:                {Force: true},
		`{"force":"","time":null,"first":"null","steps":"","name":null}`: {},

		`{"name":"null"}`:   {named: named{"null"}},
		`{"name":" [1] "}`:  {named: named{" [1] "}},
		`{"name":"\"a\""}`:  {named: named{`"a"`}},
		`{"name":12.50}`:    {named: named{"12.50"}},
		`{"name":"MiXed "}`: {named: named{"MiXed "}},

		`{"steps":[{"kind":"CLICK"}]}`:               {Steps: click},
		`{"steps":[{"type":"click"}]}`:               {Steps: click},
		`{"steps":[{"kind":null,"action":"click"}]}`: {Steps: click},
		`{"steps":{"kind":"click"}}`:                 {Steps: click},
		`{"steps":" [ {\"kind\": \"click\"} ]"}`:     {Steps: click},
		`{"steps":"{\"kind\":\"click\"}"}`:           {Steps: click},
		`{"steps":["{\"kind\":\"click\"}"]}`:         {Steps: click},
		`{"steps":[{"kind":"click","x":""}]}`:        {Steps: click},
		`{"first":{"kind":"click","x":0}}`:           {First: &step{Kind: "click", X: new(0)}},
		`{"first":{"kind":"click","x":"120"}}`:       {First: &step{Kind: "click", X: new(120)}},
		`{"first":{"kind":"click","x":120.0}}`:       {First: &step{Kind: "click", X: new(120)}},
		`{"first":{"kind":"click","x":"119.5"}}`:     {First: &step{Kind: "click", X: new(120)}},
		`{"first":{"kind":"type","keys":"a"}}`:       {First: &step{Kind: "type", Keys: []string{"a"}}},
		`{"first":{"kind":"type","keys":"["}}`:       {First: &step{Kind: "type", Keys: []string{"["}}},
		`{"first":{"kind":"type","keys":"[\"a\"]"}}`: {First: &step{Kind: "type", Keys: []string{"a"}}},
		`{"first":{"kind":"type","keys":["",null]}}`: {First: &step{Kind: "type"}},
	} {
		got, ignored, err := Decode[sample]([]byte(raw))
		if err != nil || ignored != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, ignored %q, error %v; want %+v", raw, got, ignored, err, want)
		}
	}
}

func TestDecodeNamesTheFaultyArgument(t *testing.T) {
	deep := strings.Repeat("[", 100_000)
	for raw, want := range map[string]string{
		`[]`:                         "the arguments must be an object",
		`{"force":"maybe"}`:          `force must be true or false, not "maybe"`,
		`{"time":"NaN"}`:             "time must be a number",
		`{"time":1e300}`:             "time must be a number of at most",
		`{"name":{"a":1}}`:           "name must be a string",
		`{"first":3}`:                "first must be an object",
		`{"steps":"[{"}`:             "steps must be an array",
		`{"steps":" "}`:              "steps[0] must be an object",
		`{"steps":[null]}`:           "steps[0].kind is required: give one of click, type",
		`{"steps":[{"kind":"tap"}]}`: `steps[0].kind must be one of click, type, not "tap"`,
		`{"steps":[{"kind":"type"},{"kind":"click","x":"left"}]}`: `steps[1].x must be a number, not "left"`,
		`{"steps":"` + deep + `"}`:                                "steps must be an array",
	} {
		if _, _, err := Decode[sample]([]byte(raw)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.80s: got %v, want %s", raw, err, want)
		}
	}
}

func TestRequiredStrings(t *testing.T) {
	type write struct {
		Path    string `arg:"path,required"`
		Content string `arg:"content,required,empty"`
	}
	for raw, valid := range map[string]bool{
		`{"path":"a","content":""}`:   true,
		`{"path":"a","content":null}`: false,
		`{"path":"a"}`:                false,
		`{"path":"","content":"b"}`:   false,
	} {
		if _, _, err := Decode[write]([]byte(raw)); (err == nil) != valid {
			t.Errorf("%s: got %v", raw, err)
		}
	}
}

func TestDecodeListsIgnoredArgumentsEvenWhenItFails(t *testing.T) {
	_, ignored, err := Decode[sample]([]byte(`{"z":1,"force":[],"steps":[{"kind":"click","type":"x","speed":2}]}`))
	if want := []string{"steps[0].speed", "steps[0].type", "z"}; err == nil || !slices.Equal(ignored, want) {
		t.Errorf("got %q, %v; want %q and an error", ignored, err, want)
	}
}

func TestSchema(t *testing.T) {
	const step = `{"type":"object","properties":{"kind":{"type":"string","enum":["click","type"]},"x":{"type":"integer"},` +
		`"keys":{"type":"array","items":{"type":"string"}}},"required":["kind"]}`
	const want = `{"type":"object","properties":{"name":{"type":"string","description":"Who."},"force":{"type":"boolean"},` +
		`"time":{"type":"number"},"first":` + step + `,"steps":{"type":"array","items":` + step + `}}}`
	if got := string(Schema[sample]()); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"name":"a","force":"false","time":"1","steps":"[{\"type\":\"Click\",\"x\":1.0,\"keys\":\"a\"}]"}`)
	f.Add(`{"first":"{\"kind\":\"type\",\"keys\":[1,null]}","other":[[[]]]}`)
	f.Fuzz(func(t *testing.T, raw string) {
		got, _, err := Decode[sample]([]byte(raw))
		if err != nil {
			if len(err.Error()) > 300 {
				t.Fatalf("unbounded error: %v", err)
			}
			return
		}
		for _, s := range got.Steps {
			if s.Kind != "click" && s.Kind != "type" {
				t.Fatalf("accepted kind %q", s.Kind)
			}
		}
		var strict map[string]any
		if json.Unmarshal([]byte(raw), &strict) == nil {
			if name, ok := strict["name"].(string); ok && name != got.Name {
				t.Fatalf("the string %q became %q", name, got.Name)
			}
		}
	})
}
