package profile

import (
	"encoding/json"
	"slices"
	"strings"
)

// carried are the preferences that a person chooses. The rest of the file is one profile's own bookkeeping.
var carried = strings.Fields(`
	accessibility bookmark_bar browser.show_home_button browser.show_forward_button browser.theme default_search_provider
	default_search_provider_data devtools.preferences enable_do_not_track homepage homepage_is_newtabpage intl
	omnibox.prevent_url_elisions partition plugins.always_open_pdf_externally printing profile.cookie_controls_mode
	profile.default_content_setting_values settings.a11y webkit.webprefs`)

// permissions are the kinds of a site's setting that are carried.
var permissions = strings.Fields(`automatic_downloads clipboard cookies geolocation geolocation_with_options images javascript
	media_stream_camera media_stream_mic mixed_script notifications popups sound`)

// separator joins the keys on the way to a value, which may themselves hold dots.
const separator = "\x1f"

func flattenPreferences(preferences object) flat {
	if preferences == nil {
		return nil
	}
	values, roots := flat{}, slices.Clone(carried)
	for _, kind := range permissions {
		roots = append(roots, "profile.content_settings.exceptions."+kind)
	}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		if children, ok := value.(object); ok {
			for key, child := range children {
				walk(path+separator+key, child)
			}
		} else if value != nil {
			values[path], _ = json.Marshal(value)
		}
	}
	for _, root := range roots {
		var value any = preferences
		for key := range strings.SplitSeq(root, ".") {
			parent, _ := value.(object)
			value = parent[key]
		}
		walk(strings.ReplaceAll(root, ".", separator), value)
	}
	return values
}

// applyPreferences sets the shared values, and removes those that the profile had and another has since reset.
func applyPreferences(preferences object, had, shared flat) {
	for path := range had {
		if shared[path] == nil {
			remove(preferences, strings.Split(path, separator))
		}
	}
	for path, text := range shared {
		parent, keys := preferences, strings.Split(path, separator)
		for _, key := range keys[:len(keys)-1] {
			if _, ok := parent[key].(object); !ok {
				parent[key] = object{}
			}
			parent = parent[key].(object)
		}
		var value any
		_ = decode(text, &value) // it was encoded here
		parent[keys[len(keys)-1]] = value
	}
}

// remove also drops the objects that it empties.
func remove(parent object, keys []string) {
	if child, ok := parent[keys[0]].(object); ok && len(keys) > 1 {
		remove(child, keys[1:])
		if len(child) > 0 {
			return
		}
	}
	delete(parent, keys[0])
}
