package profile

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
)

// bookmark is a bookmark or folder, apart from its children. It is filed under its GUID.
type bookmark struct {
	Parent   string `json:"parent"` // a folder's GUID, or a root's name
	Position int    `json:"position"`
	Name     string `json:"name"`
	URL      string `json:"url,omitempty"`
	Added    string `json:"added"`
}

var roots = []string{"bookmark_bar", "other", "synced"}

func text(node object, key string) string {
	value, _ := node[key].(string)
	return value
}

func flattenBookmarks(file object) flat {
	top, ok := file["roots"].(object)
	if !ok {
		return nil
	}
	all := flat{}
	var walk func(id string, folder any)
	walk = func(id string, folder any) {
		parent, _ := folder.(object)
		children, _ := parent["children"].([]any)
		for position, child := range children {
			node, _ := child.(object)
			guid := text(node, "guid")
			all[guid], _ = json.Marshal(bookmark{id, position, text(node, "name"), text(node, "url"), text(node, "date_added")})
			walk(guid, node)
		}
	}
	for _, root := range roots {
		walk(root, top[root])
	}
	return all
}

// buildBookmarks returns Chromium's file. What one screen added to a folder that another deleted goes to
// "Other bookmarks".
func buildBookmarks(all flat) object {
	nodes, children := map[string]bookmark{}, map[string][]string{}
	for guid, data := range all {
		var b bookmark
		_ = json.Unmarshal(data, &b) // it was encoded here
		nodes[guid] = b
	}
	for guid, b := range nodes {
		// Two screens can also each move a folder into the other's.
		top := b.Parent
		for steps := 0; all[top] != nil && top != guid && steps < len(all); steps++ {
			top = nodes[top].Parent
		}
		if top == guid || all[b.Parent] == nil && !slices.Contains(roots, b.Parent) {
			b.Parent = "other"
		}
		children[b.Parent] = append(children[b.Parent], guid)
	}
	ids := 0
	var build func(guid string) object
	build = func(guid string) object {
		ids++
		b := nodes[guid]
		node := object{"id": strconv.Itoa(ids), "name": b.Name, "date_added": cmp.Or(b.Added, "0"), "type": "url", "url": b.URL}
		if all[guid] != nil {
			node["guid"] = guid
		}
		if b.URL != "" {
			return node
		}
		slices.SortFunc(children[guid], func(x, y string) int {
			return cmp.Or(nodes[x].Position-nodes[y].Position, cmp.Compare(nodes[x].Added, nodes[y].Added), cmp.Compare(x, y))
		})
		inside := []object{}
		for _, child := range children[guid] {
			inside = append(inside, build(child))
		}
		delete(node, "url")
		node["type"], node["children"] = "folder", inside
		return node
	}
	top := object{}
	for _, root := range roots {
		top[root] = build(root)
	}
	return object{"version": 1, "roots": top}
}
