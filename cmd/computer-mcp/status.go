package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/host/viewerlink"
	"computer-mcp/internal/settings"
	"computer-mcp/internal/version"
)

const statusLimit = time.Minute

type statusCommand struct {
	JSON bool `help:"Print JSON."`
	All  bool `help:"List every computer of the engine, or of the namespace."`
}

// report is the output of status. Fields are only ever added.
type report struct {
	Version string `json:"version"`
	backend.Status
	DaemonVersion string            `json:"daemonVersion,omitempty"`
	DaemonUsage   api.Usage         `json:"daemonUsage,omitzero"`
	Sandbox       *bool             `json:"sandbox,omitempty"`
	Sessions      []api.SessionInfo `json:"sessions"`
	Refused       []api.Refused     `json:"refused,omitempty"`
	Link          string            `json:"link,omitempty"`
}

func (c statusCommand) Run(ctx context.Context, given lookup) error {
	ctx, cancel := context.WithTimeout(ctx, statusLimit)
	defer cancel()
	computer := newComputer(settings.New(given))
	if c.All {
		return listAll(ctx, computer, c.JSON)
	}
	r := report{Version: version.Version, Status: computer.Status(ctx), Sessions: []api.SessionInfo{}}
	if r.State == backend.StateRunning && !r.Unreachable {
		r.AddProblem(r.addDaemon(ctx, computer))
	}
	if c.JSON {
		if err := printJSON(r); err != nil {
			return err
		}
	} else {
		r.print()
	}
	if len(r.Problems) > 0 {
		return errors.New("status found a problem")
	}
	return nil
}

func printJSON(value any) error {
	out := json.NewEncoder(os.Stdout)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(value)
}

func listAll(ctx context.Context, computer *backend.Computer, asJSON bool) error {
	all, err := computer.List(ctx)
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(object{"computers": append([]backend.Summary{}, all...)})
	case len(all) == 0:
		fmt.Println("There are no computers.")
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "NAME\tSTATE\tVERSION\tNOTE")
	for _, one := range all {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", one.Name, one.State, one.Version, either(one.State == backend.StateMissing, "only its home is left", one.Note))
	}
	return table.Flush()
}

func (r *report) addDaemon(ctx context.Context, computer *backend.Computer) error {
	status, err := askDaemon(ctx, computer)
	if err != nil {
		return fmt.Errorf("the computer runs but does not answer (%w); see `computer-mcp logs`, and restart it with `computer-mcp stop --force`", err)
	}
	r.DaemonVersion, r.Sandbox, r.Sessions = status.Version, &status.Sandbox, append(r.Sessions, status.Sessions...)
	r.DaemonUsage, r.Refused = status.Usage, status.Refused
	if !status.Sandbox && r.Engine.Namespace != "" {
		r.Warnings = append(r.Warnings, "the browser runs without its sandbox, as the pod may not make user namespaces; put the output of "+
			"`computer-mcp setup --print seccomp` on the nodes, name it in "+settings.Prefix+"SECCOMP_PROFILE, then run `computer-mcp stop`")
	} else if !status.Sandbox {
		r.Warnings = append(r.Warnings, "the browser runs without its sandbox, as the engine's machine forbids user namespaces; "+
			"allow them there (the sysctls user.max_user_namespaces, kernel.unprivileged_userns_clone and "+
			"kernel.apparmor_restrict_unprivileged_userns), then run `computer-mcp stop`")
	}
	if r.Engine.Remote { // a link would end with this process
		return nil
	}
	address, err := computer.ViewerAddress(ctx)
	if err == nil {
		r.Link = viewerlink.Page(address, status.ViewerKey, 0)
	}
	return err
}

func (r *report) print() {
	row := func(label string, lines ...string) {
		fmt.Printf("%-10s%s\n", label+":", strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n          "))
	}
	row("version", r.Version)
	if e := r.Engine; e != nil {
		row("engine", fmt.Sprintf("%s at %s (%s)", cmp.Or(e.Version, "unknown"), e.Host, e.Reason))
	} else {
		row("engine", "none")
	}
	if r.Image != nil {
		row("image", r.Image.Name+either(r.Image.Present, "", either(r.Engine.Namespace == "", " (not there yet; `computer-mcp setup` gets it)", " (not tried for this computer yet)")))
	}
	row("name", r.Name)
	row("state", string(r.State)+either(r.ContainerImage != "", ", made from "+r.ContainerImage, ""))
	if r.UpgradePending {
		row("upgrade", "pending; it happens at the next start"+either(r.State == backend.StateStopped, "", " after `computer-mcp stop`"))
	}
	if r.Network != "" {
		row("network", r.Network)
	}
	if len(r.Refused) > 0 {
		row("refused", refusedLines(r.Refused)...)
	}
	if r.Sandbox != nil {
		row("daemon", r.DaemonVersion)
		row("sandbox", either(*r.Sandbox, "on", "off"))
		row("sessions", append([]string{fmt.Sprint(len(r.Sessions))}, sessionLines(r.Sessions)...)...)
		row("viewer", cmp.Or(r.Link, "run `computer-mcp view`"))
	}
	for _, warning := range r.Warnings {
		row("warning", warning)
	}
	for _, problem := range r.Problems {
		row("problem", problem)
	}
}

// refusedLines drops control characters, since root in the computer can choose what the daemon says.
func refusedLines(refused []api.Refused) (lines []string) {
	const most = 20
	for _, r := range refused[:min(len(refused), most)] {
		line := fmt.Sprintf("%s, %s (%d×, last %s; %s would allow it)", r.Target, r.Reason, r.Count, r.Last.Local().Format("Jan 2 15:04"), r.Fix)
		lines = append(lines, strings.Join(strings.FieldsFunc(line, unicode.IsControl), " "))
	}
	if len(refused) > most {
		lines = append(lines, fmt.Sprintf("and %d more, which --json lists", len(refused)-most))
	}
	return lines
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
