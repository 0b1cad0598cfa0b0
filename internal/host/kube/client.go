package kube

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	core "k8s.io/api/core/v1"
	failure "k8s.io/apimachinery/pkg/api/errors"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/settings"
)

const (
	requestLimit = 20 * time.Second
	// watchLimit is how soon a wait looks at the pod's events again.
	watchLimit = 5 * time.Second

	pods   = "pods"
	claims = "persistentvolumeclaims"
)

// client is a real cluster.
type client struct {
	wanted settings.Cluster // with the context and the namespace that were found first
	login  atomic.Pointer[login]
}

// silenceLibrary keeps it from logging the end of every stream as an error.
var silenceLibrary = sync.OnceFunc(func() { klog.SetSlogLogger(slog.New(slog.DiscardHandler)) })

func connect(wanted settings.Cluster) (cluster, error) {
	silenceLibrary()
	l, err := readLogin(wanted)
	if err != nil {
		return nil, err
	}
	c := &client{wanted: wanted}
	c.wanted.Context, c.wanted.Namespace = l.at.context, l.at.namespace
	c.login.Store(l)
	return c, nil
}

func (c *client) where() location { return c.login.Load().at }

// errNotFound is for the caller to turn into nil, or into a race.
var errNotFound = errors.New("not found")

// do makes one request. If the credentials are refused it reads the kubeconfig again, as a new kubectl would, and
// tries once more. Action reads like "making the pod".
func do[T any](ctx context.Context, c *client, action string, request func(context.Context, *login) (T, error)) (result T, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()
	type outcome struct {
		result T
		err    error
	}
	done := make(chan outcome, 1)
	go func() { // a credential plugin runs without regard to the context
		result, err := request(ctx, c.login.Load())
		if failure.IsUnauthorized(err) {
			if fresh, unread := readLogin(c.wanted); unread == nil {
				c.login.Store(fresh)
				result, err = request(ctx, fresh)
			}
		}
		done <- outcome{result, err}
	}()
	select {
	case o := <-done:
		return o.result, explain(c.where(), action, o.err)
	case <-ctx.Done():
		return result, explain(c.where(), action, ctx.Err())
	}
}

func (l *login) request(verb, resource string) *rest.Request {
	return l.client.Verb(verb).Namespace(l.at.namespace).Resource(resource)
}

// fetch makes a request whose answer is an object.
func fetch[T any, P interface {
	*T
	runtime.Object
}](ctx context.Context, c *client, action string, request func(*login) *rest.Request) (P, error) {
	return do(ctx, c, action, func(ctx context.Context, l *login) (P, error) {
		object := P(new(T))
		if err := request(l).Do(ctx).Into(object); err != nil {
			return nil, err
		}
		return object, nil
	})
}

func orNil[T any](object *T, err error) (*T, error) {
	if errors.Is(err, errNotFound) {
		return nil, nil
	}
	return object, err
}

// change makes a request about an object that was there a moment ago.
func (c *client) change(ctx context.Context, action string, request func(*login) *rest.Request) error {
	_, err := do(ctx, c, action, func(ctx context.Context, l *login) (any, error) { return nil, request(l).Do(ctx).Error() })
	if errors.Is(err, errNotFound) {
		return backend.ErrRaced
	}
	return err
}

type object = map[string]any

func (c *client) patch(ctx context.Context, action, resource, name string, changes object) error {
	body, err := json.Marshal(changes)
	if err != nil {
		return err
	}
	return c.change(ctx, action, func(l *login) *rest.Request {
		return l.request("PATCH", resource).Name(name).SetHeader("Content-Type", string(types.MergePatchType)).Body(body)
	})
}

func (c *client) delete(ctx context.Context, action, resource string, of meta.ObjectMeta) error {
	return c.change(ctx, action, func(l *login) *rest.Request {
		return l.request("DELETE", resource).Name(of.Name).Body(&meta.DeleteOptions{Preconditions: &meta.Preconditions{UID: &of.UID}})
	})
}

func (c *client) version(ctx context.Context) (string, error) {
	return do(ctx, c, "reading the cluster's version", func(ctx context.Context, l *login) (string, error) {
		var info struct{ GitVersion string }
		text, err := l.client.Get().AbsPath("/version").Do(ctx).Raw()
		if err == nil {
			err = json.Unmarshal(text, &info)
		}
		return info.GitVersion, err
	})
}

func (c *client) pod(ctx context.Context, name string) (*core.Pod, error) {
	return orNil(fetch[core.Pod](ctx, c, "looking for the pod "+name, func(l *login) *rest.Request { return l.request("GET", pods).Name(name) }))
}

func (c *client) pods(ctx context.Context, label string) ([]core.Pod, error) {
	list, err := fetch[core.PodList](ctx, c, "listing pods", func(l *login) *rest.Request { return l.request("GET", pods).Param("labelSelector", label) })
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

func (c *client) createPod(ctx context.Context, pod *core.Pod) (*core.Pod, error) {
	return fetch[core.Pod](ctx, c, "making a pod", func(l *login) *rest.Request { return l.request("POST", pods).Body(pod) })
}

func (c *client) awaitChange(ctx context.Context, pod *core.Pod) (*core.Pod, error) {
	now, err := orNil(do(ctx, c, "watching the pod "+pod.Name, func(ctx context.Context, l *login) (*core.Pod, error) {
		changes, err := l.request("GET", pods).Param("watch", "true").Param("fieldSelector", "metadata.name="+pod.Name).
			Param("resourceVersion", pod.ResourceVersion).Param("timeoutSeconds", strconv.Itoa(int(watchLimit.Seconds()))).Watch(ctx)
		if err != nil {
			return nil, err
		}
		defer changes.Stop()
		event := <-changes.ResultChan()
		if changed, ok := event.Object.(*core.Pod); ok {
			if event.Type == watch.Deleted {
				return nil, nil
			}
			return changed, nil
		}
		if event.Type == watch.Error { // its version is too old to watch from, and will be the next time too
			time.Sleep(time.Second)
		}
		now := new(core.Pod)
		return now, l.request("GET", pods).Name(pod.Name).Do(ctx).Into(now)
	}))
	if now != nil && now.UID != pod.UID {
		return nil, err
	}
	return now, err
}

func (c *client) endPod(ctx context.Context, pod *core.Pod) error {
	return c.patch(ctx, "stopping the pod "+pod.Name, pods, pod.Name, object{
		"metadata": object{"resourceVersion": pod.ResourceVersion}, "spec": object{"activeDeadlineSeconds": 1},
	})
}

func (c *client) deletePod(ctx context.Context, pod *core.Pod) error {
	return c.delete(ctx, "deleting the pod "+pod.Name, pods, pod.ObjectMeta)
}

func (c *client) logs(ctx context.Context, pod string, follow bool) (io.ReadCloser, error) {
	return do(ctx, c, "reading the log", func(_ context.Context, l *login) (io.ReadCloser, error) {
		return l.request("GET", pods).Name(pod).SubResource("log").Param("container", containerName).Param("follow", strconv.FormatBool(follow)).Stream(ctx)
	})
}

func (c *client) claim(ctx context.Context, name string) (*core.PersistentVolumeClaim, error) {
	return orNil(fetch[core.PersistentVolumeClaim](ctx, c, "looking for the volume claim "+name, func(l *login) *rest.Request {
		return l.request("GET", claims).Name(name)
	}))
}

func (c *client) claims(ctx context.Context, label string) ([]core.PersistentVolumeClaim, error) {
	list, err := fetch[core.PersistentVolumeClaimList](ctx, c, "listing volume claims", func(l *login) *rest.Request {
		return l.request("GET", claims).Param("labelSelector", label)
	})
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

func (c *client) createClaim(ctx context.Context, claim *core.PersistentVolumeClaim) error {
	_, err := fetch[core.PersistentVolumeClaim](ctx, c, "making the volume claim "+claim.Name, func(l *login) *rest.Request {
		return l.request("POST", claims).Body(claim)
	})
	return err
}

func (c *client) annotateClaim(ctx context.Context, claim *core.PersistentVolumeClaim, record string) error {
	return c.patch(ctx, "updating the volume claim "+claim.Name, claims, claim.Name, object{
		"metadata": object{"resourceVersion": claim.ResourceVersion, "annotations": object{recordAnnotation: record}},
	})
}

func (c *client) deleteClaim(ctx context.Context, claim *core.PersistentVolumeClaim) error {
	return c.delete(ctx, "deleting the volume claim "+claim.Name, claims, claim.ObjectMeta)
}

func (c *client) events(ctx context.Context, about string) ([]core.Event, error) {
	list, err := fetch[core.EventList](ctx, c, "listing events", func(l *login) *rest.Request {
		return l.request("GET", "events").Param("fieldSelector", "involvedObject."+about)
	})
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}
