package api

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
)

// A backup is a tar archive in zstd. Its first entry is BackupManifest, and the rest is the folder BackupHome.
const (
	BackupManifest = "computer-mcp-backup.json"
	BackupHome     = User
	// BackupWindow is the most memory that an archive may ask its reader for, as for the zstd command.
	BackupWindow = 128 << 20
)

// Operations on the home folder as a whole.
const (
	// OpBackup has the archive as its response.
	OpBackup Op[Backup, BackedUp] = "backup"
	// OpCheckRestore fails as OpRestore would before it reads anything.
	OpCheckRestore Op[Restore, None] = "check_restore"
	// OpRestore has the archive after its request's frame. If all of that is good, the daemon ends, and the next one
	// puts it in home's place before anything else.
	OpRestore Op[Restore, None] = "restore"
	// OpRestored says what became of a restore.
	OpRestored Op[Restore, Restored] = "restored"
)

// Backup asks for an archive.
type Backup struct {
	Manifest json.RawMessage `json:"manifest"`
}

// BackedUp names the first of the ChangedCount files that were written to while they were read.
type BackedUp struct {
	Changed      []string `json:"changed,omitempty"`
	ChangedCount int      `json:"changedCount,omitempty"`
}

// Restore asks for home to be replaced.
type Restore struct {
	ID    string `json:"id"`
	Force bool   `json:"force,omitempty"` // even with live sessions, or files
	Copy  bool   `json:"copy,omitempty"`  // the archive is another computer's, whose viewer key it leaves out
}

// Restored is zero if the daemon knows of no such restore.
type Restored struct {
	Pending bool `json:"pending,omitempty"` // the daemon has yet to end, or to delete what is left over
	Done    bool `json:"done,omitempty"`    // home is the backup's
}

// resultTrailer is the result of an operation whose response is a stream, as JSON in URL encoding.
const resultTrailer = "Result"

// HandleFetch registers an operation whose response is a stream, and which also has a result.
func HandleFetch[In, Out any](s *Server, op Op[In, Out], handler func(context.Context, *Request[In], io.Writer) (Out, error)) {
	HandleReceive(s, Op[In, None](op), func(ctx context.Context, r *Request[In], w io.Writer) error {
		result, err := handler(ctx, r, w)
		text, _ := json.Marshal(result) // only our own plain types
		w.(http.ResponseWriter).Header().Set(http.TrailerPrefix+resultTrailer, url.QueryEscape(string(text)))
		return err
	})
}

// Fetch runs such an operation, and copies its stream.
func Fetch[In, Out any](ctx context.Context, c *Client, op Op[In, Out], request In, to io.Writer) (result Out, err error) {
	stream, err := receive(ctx, c, string(op), "", &request)
	if err != nil {
		return result, err
	}
	defer func() { _ = stream.Close() }()
	if _, err := io.CopyBuffer(to, stream, make([]byte, 256<<10)); err != nil {
		return result, err
	}
	text, _ := url.QueryUnescape(stream.response.Trailer.Get(resultTrailer))
	return result, json.Unmarshal([]byte(text), &result)
}
