package api

// A secret enters the computer only when its turn to be typed has come. While a batch that names secrets runs, the
// host waits in OpAwaitField, judges the field that it is told of, and answers with OpGiveSecret.
const (
	OpAwaitField Op[Ticket, SecretField] = "await_field"
	OpGiveSecret Op[GiveSecret, None]    = "give_secret"
	// OpHideSecrets brings a restarted daemon the values that were typed in its earlier runs.
	OpHideSecrets Op[[]Secret, None] = "hide_secrets"
)

// Ticket is that of an Act.
type Ticket struct {
	Ticket string `json:"ticket"`
}

// SecretField is where an action is about to type a secret.
type SecretField struct {
	Origin string `json:"origin"` // of the field's own frame
	// Home is a random name of the home folder, which its backups and copies keep.
	Home string `json:"home"`
	// Untrusted is whether the browser has been told to pass over a bad certificate.
	Untrusted bool `json:"untrusted,omitempty"`
}

// GiveSecret has the secret, or the words of a refusal.
type GiveSecret struct {
	Ticket  string `json:"ticket"`
	Secret  Secret `json:"secret,omitzero"`
	Refusal string `json:"refusal,omitempty"`
}

// Secret is a value that no reply, timeline or log may hold.
type Secret struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	Code  bool   `json:"code,omitempty"` // it is a one-time code
}
