package storage

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/browser/logins/sitedata"
)

//go:embed indexeddb.js
var indexedDBScript string

// pageLimit is how long an open page has to answer. It may be busy, or show a dialog.
const pageLimit = 700 * time.Millisecond

// inOrigin does some work in an open page of the origin, which saves a process, or else in a hidden one.
func (l *Link) inOrigin(ctx context.Context, origin string, work func(context.Context, *frame) error) error {
	l.mu.Lock()
	f := l.frameOf(origin)
	// What a hidden page has written reaches the others a moment later, so only it is sure to read that back.
	// And a page whose next document is held back takes no commands.
	useOpen := f != nil && l.hidden[origin] == nil && l.holding[origin] == 0
	l.mu.Unlock()
	if useOpen {
		brief, cancel := context.WithTimeout(ctx, pageLimit)
		defer cancel()
		if work(brief, f) == nil {
			return nil
		}
	}
	return l.inHidden(ctx, origin, work)
}

// Read returns all of an area.
func (l *Link) Read(ctx context.Context, area sitedata.Area) (sitedata.Items, error) {
	var reply struct {
		Entries    [][2]json.RawMessage // of localStorage
		Items      sitedata.Items
		Uncopyable string
	}
	reply.Items = sitedata.Items{}
	err := l.inOrigin(ctx, area.Origin, func(ctx context.Context, f *frame) error {
		if area.Kind == sitedata.Indexed {
			reply.Items = sitedata.Items{}
			if err := l.script(ctx, f, "read", nil, &reply); err != nil {
				return err
			}
			return l.readGenerators(ctx, f, reply.Items)
		}
		return l.conn.Call(ctx, f.session, "DOMStorage.getDOMStorageItems", cdp.Params{"storageId": storageID(f)}, &reply)
	})
	if err == nil && reply.Uncopyable != "" {
		err = fmt.Errorf("%w: %s", sitedata.ErrUncopyable, reply.Uncopyable)
	}
	for _, entry := range reply.Entries {
		reply.Items[string(entry[0])] = string(entry[1])
	}
	return reply.Items, err
}

// readGenerators fills in the next key of each object store that makes its own.
func (l *Link) readGenerators(ctx context.Context, f *frame, items sitedata.Items) error {
	for key := range items {
		lines := strings.Split(key, "\n")
		if len(lines) != 2 {
			continue
		}
		var reply struct{ KeyGeneratorValue json.Number }
		params := cdp.Params{"storageKey": f.origin + "/", "databaseName": json.RawMessage(lines[0]), "objectStoreName": json.RawMessage(lines[1])}
		if err := l.conn.Call(ctx, f.session, "IndexedDB.getMetadata", params, &reply); err != nil {
			return err
		}
		items[key] = reply.KeyGeneratorValue.String()
	}
	return nil
}

// Write changes an area from one content to another.
func (l *Link) Write(ctx context.Context, area sitedata.Area, has, want sitedata.Items) error {
	if area.Kind == sitedata.Local {
		return l.inOrigin(ctx, area.Origin, func(ctx context.Context, f *frame) error { return l.writeLocal(ctx, f, has, want) })
	}
	// An open page could go away between one database and the next.
	return l.inHidden(ctx, area.Origin, func(ctx context.Context, f *frame) error {
		return l.script(ctx, f, "write", updates(has, want), &struct{}{})
	})
}

func storageID(f *frame) cdp.Params {
	return cdp.Params{"storageKey": f.origin + "/", "isLocalStorage": true}
}

// writeLocal goes through DevTools' own handle on the storage, so that the page gets storage events too.
func (l *Link) writeLocal(ctx context.Context, f *frame, has, want sitedata.Items) error {
	keys := sitedata.Differing(has, want)
	// What shrinks goes first, to make room within the quota.
	slices.SortFunc(keys, func(a, b string) int { return cmp.Compare(len(want[a])-len(has[a]), len(want[b])-len(has[b])) })
	for _, key := range keys {
		method, params := "DOMStorage.removeDOMStorageItem", cdp.Params{"storageId": storageID(f), "key": json.RawMessage(key)}
		if want[key] != "" {
			method, params["value"] = "DOMStorage.setDOMStorageItem", json.RawMessage(want[key])
		}
		if err := l.conn.Call(ctx, f.session, method, params, nil); err != nil {
			return err
		}
	}
	return nil
}

// update is what the script does to one database.
type update struct {
	Name    json.RawMessage `json:"name"`
	Schema  json.RawMessage `json:"schema"`  // null deletes it
	Rebuild bool            `json:"rebuild"` // the items are all that it holds, and not just those that change
	Items   sitedata.Items  `json:"items"`   // an empty value deletes one
}

func updates(has, want sitedata.Items) []*update {
	byName := map[string]*update{}
	for _, key := range sitedata.Differing(has, want) {
		name := sitedata.Database(key)
		if byName[name] == nil {
			schema := json.RawMessage(cmp.Or(want[name], "null"))
			byName[name] = &update{Name: json.RawMessage(name), Schema: schema, Rebuild: has[name] != want[name], Items: sitedata.Items{}}
		}
		if key != name {
			byName[name].Items[key] = want[key]
		}
	}
	for key, value := range want {
		if u := byName[sitedata.Database(key)]; u != nil && u.Rebuild && key != sitedata.Database(key) {
			u.Items[key] = value
		}
	}
	return slices.Collect(maps.Values(byName))
}

// script calls a function of indexeddb.js. The frame may have gone on to another origin, which is checked first.
func (l *Link) script(ctx context.Context, f *frame, function string, argument, result any) error {
	var world struct{ ExecutionContextID int }
	if err := l.conn.Call(ctx, f.session, "Page.createIsolatedWorld", cdp.Params{"frameId": f.id, "worldName": "computer-storage"}, &world); err != nil {
		return err
	}
	declaration := "async (wanted, name, argument) => {\nif (origin !== wanted) throw new Error('the page is of another origin');\n" +
		"const functions =\n" + strings.TrimSpace(indexedDBScript) + "\nreturn JSON.stringify(await functions[name](argument));\n}"
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Exception struct{ Description string } }
	}
	err := l.conn.Call(ctx, f.session, "Runtime.callFunctionOn", cdp.Params{
		"executionContextId": world.ExecutionContextID, "functionDeclaration": declaration, "awaitPromise": true,
		"arguments": []cdp.Params{{"value": f.origin}, {"value": function}, {"value": argument}},
	}, &reply)
	if err != nil {
		return err
	}
	if reply.ExceptionDetails != nil {
		return errors.New(reply.ExceptionDetails.Exception.Description)
	}
	return json.Unmarshal([]byte(reply.Result.Value), result)
}
