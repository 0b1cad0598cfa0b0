package kube

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	meta "k8s.io/apimachinery/pkg/apis/meta/v1"

	"computer-mcp/internal/host/backend"
)

const (
	// nameLabel marks the pods and claims that we made, and holds the computer's name.
	nameLabel = "computer-mcp.name"
	// recordAnnotation holds a record. The claim's says what the computer is, and a pod's what that pod was made as.
	recordAnnotation = "computer-mcp/record"

	recordFormat = 1
	maxSeen      = 8
)

// record is what outlasts a pod.
type record struct {
	Version int `json:"version"`
	// ID changes when the computer is made again. It is empty once that is removed, and only its home is left.
	ID    string `json:"id,omitempty"`
	Image image  `json:"image,omitzero"`
	// Replaces is the ID before an upgrade. A pod that replaces the claim's is on trial.
	Replaces string `json:"replaces,omitempty"`
	// Seen is the latest images that servers have asked for, so that each is probed only once.
	Seen []image `json:"seen,omitempty"`
}

// image is what a probe has found out.
type image struct {
	Name string `json:"name"` // as IMAGE gave it
	ID   string `json:"id"`   // as the node gave it
	// Pinned is the name with a digest, if the image came from a registry.
	Pinned  string `json:"pinned,omitempty"`
	Version string `json:"version"`
	// Seen stands in for the time of creation, which the cluster does not tell.
	Seen time.Time `json:"seen"`
}

func (i image) described() backend.Image {
	return backend.Image{Name: i.Name, ID: i.ID, Age: backend.Age{Version: i.Version, Created: i.Seen}}
}

// recordOf returns the zero record for an object that has none.
func recordOf(object meta.ObjectMeta) (r record, err error) {
	text := object.Annotations[recordAnnotation]
	if text == "" {
		return r, nil
	}
	if json.Unmarshal([]byte(text), &r) != nil || r.Version != recordFormat {
		return record{}, fmt.Errorf("the annotation %s of %s is of a later release, or damaged; upgrade computer-mcp, or delete the annotation", recordAnnotation, object.Name)
	}
	return r, nil
}

func (r record) String() string {
	r.Version = recordFormat
	text, _ := json.Marshal(r) // only our own plain types
	return string(text)
}

// known returns what has been found out about the image of that name.
func (r record) known(name string) (image, bool) {
	i := slices.IndexFunc(r.Seen, func(seen image) bool { return seen.Name == name })
	if i < 0 {
		return image{Name: name}, false
	}
	return r.Seen[i], true
}

// dated gives an image that has been seen under any name its first time, so that it is not taken for a newer one.
func (r record) dated(found image) image {
	for _, seen := range append(slices.Clone(r.Seen), r.Image) {
		if seen.ID == found.ID {
			found.Seen = seen.Seen
		}
	}
	return found
}

func (r record) seeing(found image) record {
	found = r.dated(found)
	r.Seen = append(slices.DeleteFunc(slices.Clone(r.Seen), func(seen image) bool { return seen.Name == found.Name }), found)
	r.Seen = r.Seen[max(0, len(r.Seen)-maxSeen):]
	return r
}
