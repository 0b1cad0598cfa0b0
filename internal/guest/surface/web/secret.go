package web

import (
	"context"
	"strings"

	"computer-mcp/internal/guest/surface"
)

// Origin says whose field it is.
func (e editor) Origin(ctx context.Context) (surface.Origin, error) {
	address, err := askField[string](ctx, e, secretScript, "origin")
	if err != nil {
		return surface.Origin{}, err
	}
	origin := surface.Origin{Address: *address}
	if strings.HasPrefix(origin.Address, "https:") {
		ctx, cancel := context.WithTimeoutCause(ctx, answerLimit, surface.ErrPageHung)
		defer cancel()
		origin.Untrusted, err = e.realm.frame.Tab.HasBadCertificate(ctx)
	}
	return origin, asObstacle(err)
}

func (e editor) Receive(ctx context.Context, from surface.Origin, text string, where surface.Placement) (surface.Receipt, error) {
	receipt, err := askField[surface.Receipt](ctx, e, secretScript, "receive", from.Address, text, where)
	if err != nil {
		return "", err
	}
	return *receipt, nil
}

func (e editor) Keeps(ctx context.Context) (bool, error) {
	keeps, err := askField[bool](ctx, e, secretScript, "keeps")
	return err == nil && *keeps, err
}
