package args

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// scalar stores a string, boolean or number. When raw is none of that kind, it returns what was wanted.
func scalar(raw []byte, into reflect.Value, enum []string) (want string) {
	text, ok := literal(raw)
	switch into.Kind() {
	case reflect.String:
		if enum != nil {
			text = strings.ToLower(strings.TrimSpace(text))
			if !slices.Contains(enum, text) {
				return oneOf(enum)
			}
		}
		if !ok {
			return "a string"
		}
		into.SetString(text)
	case reflect.Bool:
		truth, err := strconv.ParseBool(strings.ToLower(strings.TrimSpace(text)))
		if err != nil {
			return "true or false"
		}
		into.SetBool(truth)
	default:
		number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		switch {
		case err != nil || math.IsNaN(number):
			return "a number"
		case math.Abs(number) > math.MaxInt32:
			return "a number of at most 9 digits"
		case into.Kind() == reflect.Int:
			into.SetInt(int64(math.Round(number))) // the centre of a box is often at a half pixel
		default:
			into.SetFloat(number)
		}
	}
	return ""
}

// literal returns a string's content, or a number or boolean exactly as it was written.
func literal(raw []byte) (text string, ok bool) {
	switch raw[0] {
	case '{', '[':
		return "", false
	case '"':
		err := json.Unmarshal(raw, &text)
		return text, err == nil
	}
	return string(raw), true
}

func oneOf(enum []string) string { return "one of " + strings.Join(enum, ", ") }
