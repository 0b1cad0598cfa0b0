package api

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"time"
)

// Dialer opens a stream to a running daemon. It starts nothing. The context bounds the dial, not the stream.
type Dialer func(context.Context) (net.Conn, error)

// Client multiplexes calls over one stream, and dials again when that has dropped. It never repeats a call.
type Client struct {
	// OnScreenOpened, if set before the first call, hears of each screen that a call opens.
	OnScreenOpened func(ScreenOpened)
	// Script, if set before the first call, goes with every call.
	Script *Script

	transport *http.Transport
	turn      chan struct{} // a lock on link that a context can give up on
	link      *link
}

type link struct {
	conn   *http.ClientConn
	hello  Hello
	script *Script
}

// NewClient returns a client that dials on its first call.
func NewClient(dial Dialer) *Client {
	// A frozen computer, or a remote link that died while this machine slept, closes nothing. These find it
	// out in time for a heartbeat on a new stream.
	config := tuning()
	config.SendPingTimeout, config.PingTimeout = 5*time.Second, 14*time.Second
	return &Client{
		turn: make(chan struct{}, 1),
		transport: &http.Transport{
			Protocols:          plainHTTP2(),
			HTTP2:              config,
			DisableCompression: true,
			DialContext:        func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx) },
		},
	}
}

// Call runs one operation. Session is empty for operations on the whole computer. The error is the
// context's, the dialer's, an *Error from the daemon, or wraps ErrDropped or ErrUnsupported.
func Call[In, Out any](ctx context.Context, c *Client, op Op[In, Out], session string, request In) (Out, error) {
	return Send(ctx, c, op, session, request, nil)
}

// Require connects if need be, and returns an error that wraps ErrUnsupported if the daemon lacks the feature.
func (c *Client) Require(ctx context.Context, feature string) error {
	_, err := c.supporting(ctx, feature)
	return err
}

// Close drops the stream and fails its pending calls. A later call dials again.
func (c *Client) Close() {
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	if c.link != nil {
		_ = c.link.conn.Close()
		c.link = nil
	}
}

func (c *Client) supporting(ctx context.Context, feature string) (*link, error) {
	l, err := c.connect(ctx)
	if err == nil && !slices.Contains(l.hello.Features, feature) {
		return nil, fmt.Errorf("%w: version %s has no %s", ErrUnsupported, l.hello.Version, feature)
	}
	return l, err
}

func (c *Client) connect(ctx context.Context) (*link, error) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if c.link != nil {
		if c.link.conn.Err() == nil {
			return c.link, nil
		}
		_ = c.link.conn.Close()
		c.link = nil
	}
	conn, err := c.transport.NewClientConn(ctx, "http", "computerd:80")
	if err != nil {
		return nil, err
	}
	l := &link{conn: conn, script: c.Script}
	if _, err := l.exchange(ctx, string(OpHello), "", &None{}, nil, &l.hello); err != nil {
		_ = conn.Close()
		return nil, err
	}
	c.link = l
	return l, nil
}

func (l *link) exchange(ctx context.Context, op, session string, request any, stream io.Reader, into any) (envelope, error) {
	response, err := l.post(ctx, op, session, request, stream)
	if err != nil {
		return envelope{}, err
	}
	defer func() { _ = response.Body.Close() }()
	head, err := decodeFrame(response.Body, into)
	if err != nil {
		return head, dropped(ctx, err)
	}
	if head.Error != nil {
		return head, head.Error
	}
	return head, nil
}

// post sends a request's frame, then the stream if that is not nil.
func (l *link) post(ctx context.Context, op, session string, request any, stream io.Reader) (*http.Response, error) {
	frame, err := encodeFrame(envelope{Session: session, Script: l.script}, request)
	if err != nil {
		return nil, err
	}
	var body io.Reader = &frame
	if stream != nil {
		body = io.MultiReader(body, stream)
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://computerd/"+op, body)
	if err != nil {
		return nil, err
	}
	if stream == nil {
		// Without a length the transport would take a full-size buffer, and end the stream in a frame of its own.
		post.ContentLength = int64(len(frame[0]) + len(frame[1]))
	}
	response, err := l.conn.RoundTrip(post)
	if err != nil {
		return nil, dropped(ctx, err)
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, dropped(ctx, errors.New(response.Status))
	}
	return response, nil
}

func dropped(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%w (%w)", ErrDropped, cause)
}
