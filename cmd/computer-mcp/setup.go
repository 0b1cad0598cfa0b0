package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"computer-mcp/docker"
	"computer-mcp/internal/egress"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/host/clients"
	"computer-mcp/internal/host/kube"
	"computer-mcp/internal/host/seccomp"
	"computer-mcp/internal/settings"
)

type setupCommand struct {
	Client  []string `placeholder:"NAME" help:"Add the server to these clients: ${clients}."`
	Rebuild bool     `help:"Build again with Debian's current security updates, or pull again."`
	Push    string   `placeholder:"REFERENCE" help:"Get the image with Docker, and push it to REGISTRY/NAME with your login, for a cluster to pull."`
	Print   string   `enum:"role,seccomp," default:"" placeholder:"role|seccomp" help:"Only print the Role that Kubernetes must grant, or the seccomp profile for its nodes."`
}

func (c setupCommand) Validate() error {
	if c.Print != "" && c.Client != nil {
		return errors.New("--print and --client can't be used together")
	}
	return nil
}

func (c setupCommand) Run(ctx context.Context, given lookup) error {
	if c.Print != "" {
		return printForCluster(c.Print)
	}
	chosen, err := findClients(c.Client)
	if err = errors.Join(err, settings.New(given).Check()); err != nil {
		return err
	}
	if file := given("CA_FILE"); file != "" && !strings.HasPrefix(file, "~") { // a client starts the server in another folder
		if file, err = filepath.Abs(file); err != nil {
			return err
		}
		given = given.with("CA_FILE", file)
	}
	program, err := os.Executable()
	if err != nil {
		return fmt.Errorf("cannot find this program's own path: %w", err)
	}
	if c.Push != "" {
		pushed, err := push(ctx, settings.New(given), c.Push, c.Rebuild)
		if err != nil {
			return err
		}
		fmt.Printf("Pushed %s.\n", pushed)
		if onDocker(settings.New(given)) && chosen == nil {
			fmt.Println("Give that to servers as --image.")
			return nil
		}
		given, c.Rebuild = given.with("IMAGE", pushed).with("BASE_IMAGE", "").with("GO_IMAGE", "").with("PACKAGES", ""), false
	}
	computer := newComputer(settings.New(given))
	if !onDocker(settings.New(given)) {
		fmt.Printf("The server's account needs this Role in its namespace:\n\n%s\n", kube.Role)
		if given, err = pinCluster(ctx, computer, given); err != nil {
			return err
		}
	}
	image, err := prepare(ctx, computer, c.Rebuild)
	if err != nil {
		return err
	}
	// Clients pass few variables on, so the settings go into the command.
	if chosen != nil {
		fmt.Printf("The image %s is ready.\n", image)
		return register(ctx, os.Stdout, chosen, program, given)
	}
	printConfigurations(image, program, given)
	return nil
}

func printConfigurations(image, program string, given lookup) {
	fmt.Printf("The image %s is ready. Add the server to your MCP client:\n\n%s",
		image, clientConfigurations(program, given.flags(), runtime.GOOS))
	fmt.Printf("\nOr have it done with --client, which takes %s.\n%s\n", clients.Names(), clients.CodexAdvice)
	if proxy := given("PROXY"); egress.HidePasswords(proxy) != proxy {
		fmt.Printf("\nPut your proxy's password in place of PASSWORD. Other users of this machine can see a program's flags, "+
			"so where that matters give the client the variable %sPROXY instead.\n", settings.Prefix)
	}
}

// prepare gets the image, with progress on stderr.
func prepare(ctx context.Context, computer *backend.Computer, rebuild bool) (string, error) {
	show, finish := progressOn(os.Stderr)
	defer finish()
	image, err := computer.Prepare(ctx, rebuild, show)
	if err != nil && ctx.Err() != nil {
		return "", errors.New("interrupted; run this again to go on from the last finished step")
	}
	return image, err
}

func push(ctx context.Context, s settings.Settings, to string, rebuild bool) (string, error) {
	show, finish := progressOn(os.Stderr)
	defer finish()
	return docker.Backend(s).(backend.Pusher).Push(ctx, to, rebuild, show)
}

func printForCluster(what string) error {
	if what == "role" {
		fmt.Print(kube.Role)
		return nil
	}
	profile, err := seccomp.ForRuntime()
	if err == nil {
		fmt.Printf("%s\n", profile)
	}
	return err
}

// pinCluster names the cluster in the settings, or a later change of context would give agents another computer.
func pinCluster(ctx context.Context, computer *backend.Computer, given lookup) (lookup, error) {
	engine, err := computer.Engine(ctx)
	if err != nil {
		return nil, err
	}
	cluster, _ := settings.New(given.with("KUBECONFIG", cmp.Or(given("KUBECONFIG"), os.Getenv("KUBECONFIG")))).Cluster() // Engine has checked them
	files := cluster.Kubeconfigs
	for i, file := range files {
		if files[i], err = filepath.Abs(file); err != nil {
			return nil, err
		}
	}
	return given.with("KUBECONFIG", strings.Join(files, string(os.PathListSeparator))).with("KUBE_CONTEXT", engine.Context).with("NAMESPACE", engine.Namespace), nil
}
