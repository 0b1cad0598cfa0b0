package api

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
)

// Operations that carry a stream, in the format of package transfer.
const (
	// OpUpload has the stream after its request's frame.
	OpUpload Op[Upload, Copied] = "upload"
	// OpDownload has the stream as its response. A trailer says whether it is whole.
	OpDownload Op[Path, None] = "download"
)

// Upload says where a copy lands in the computer.
type Upload struct {
	Path       string `json:"path"`
	SourceName string `json:"sourceName"`
	Overwrite  bool   `json:"overwrite,omitempty"`
}

// Copied is what a copy did. Skipped describes the first of the SkipCount entries that it left out.
type Copied struct {
	Path      string   `json:"path"`
	Files     int      `json:"files"`
	Folders   int      `json:"folders"`
	Links     int      `json:"links"`
	Bytes     int64    `json:"bytes"`
	SkipCount int      `json:"skipCount"`
	Skipped   []string `json:"skipped,omitempty"`
	// Nested is set if a folder went inside what may be an earlier copy of itself.
	Nested bool `json:"nested,omitempty"`
}

// outcomeTrailer is "ok", or an error's message in URL encoding.
const outcomeTrailer = "Outcome"

// Send runs an operation whose request has a stream. An error from the stream abandons the call.
func Send[In, Out any](ctx context.Context, c *Client, op Op[In, Out], session string, request In, stream io.Reader) (Out, error) {
	var response Out
	l, err := c.supporting(ctx, string(op))
	if err != nil {
		return response, err
	}
	head, err := l.exchange(ctx, string(op), session, &request, stream, &response)
	if head.Opened != nil && c.OnScreenOpened != nil {
		c.OnScreenOpened(*head.Opened)
	}
	return response, err
}

// SendAlone is Send for much data. It dials a stream of its own, which takes time, and speaks HTTP/1.1 there,
// which copies each byte fewer times and holds up no other call.
func SendAlone[In, Out any](ctx context.Context, c *Client, op Op[In, Out], session string, request In, stream io.Reader) (Out, error) {
	var response Out
	shared, err := c.supporting(ctx, string(op))
	if err != nil {
		return response, err
	}
	if !slices.Contains(shared.hello.Features, FeatureNetwork) { // with which a daemon took up HTTP/1.1
		return Send(ctx, c, op, session, request, stream)
	}
	transport := http.Transport{DisableCompression: true, DialContext: c.transport.DialContext}
	conn, err := transport.NewClientConn(ctx, "http", "computerd:80")
	if err != nil {
		return response, err
	}
	defer func() { _ = conn.Close() }()
	_, err = (&link{conn: conn}).exchange(ctx, string(op), session, &request, bufio.NewReaderSize(stream, 512<<10), &response)
	return response, err
}

// Receive runs an operation whose response is a stream. Reading it gives io.EOF only if it is whole.
func Receive[In any](ctx context.Context, c *Client, op Op[In, None], session string, request In) (io.ReadCloser, error) {
	stream, err := receive(ctx, c, string(op), session, &request)
	if err != nil {
		return nil, err
	}
	return stream, nil
}

func receive(ctx context.Context, c *Client, op, session string, request any) (*received, error) {
	l, err := c.supporting(ctx, op)
	if err != nil {
		return nil, err
	}
	response, err := l.post(ctx, op, session, request, nil) //nolint:bodyclose // the caller closes it
	if err != nil {
		return nil, err
	}
	return &received{response.Body, response, func(err error) error {
		outcome := response.Trailer.Get(outcomeTrailer)
		if !errors.Is(err, io.EOF) || outcome == "" {
			return dropped(ctx, errors.New(err.Error()))
		}
		if message, _ := url.QueryUnescape(outcome); message != "ok" {
			return &Error{Message: message}
		}
		return io.EOF
	}}, nil
}

type received struct {
	io.ReadCloser
	response *http.Response
	explain  func(error) error
}

func (r *received) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if err != nil {
		err = r.explain(err)
	}
	return n, err
}

// HandleReceive registers an operation whose response is a stream.
func HandleReceive[In any](s *Server, op Op[In, None], handler func(context.Context, *Request[In], io.Writer) error) {
	route(s, op, func(w http.ResponseWriter, r *http.Request, request *Request[In], err error) {
		if err == nil {
			err = Guard(string(op), func() error { return handler(r.Context(), request, w) })
		}
		outcome := "ok"
		if err != nil {
			outcome = url.QueryEscape(err.Error())
		}
		w.Header().Set(http.TrailerPrefix+outcomeTrailer, outcome)
	})
}
