package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/guest/system/home"
	"computer-mcp/internal/guest/system/proc"
)

// executable is Debian's binary. Its wrapper script would add a tenth of a second, and Google API keys.
const executable = "/usr/lib/chromium/chromium"

// defaultPreferences is the file of a new profile's preferences.
const defaultPreferences = "/etc/chromium/master_preferences"

const (
	launchLimit = 30 * time.Second
	// extensionLimit bounds the wait for the extension. Without it cookies are polled and ads get through.
	extensionLimit = 10 * time.Second
)

// usualPort is the DevTools port of a screen's browser, on the container's loopback.
func usualPort(screen int) int { return 9221 + screen }

// IsDevToolsPort reports whether a port is the usual one of some screen's browser.
func IsDevToolsPort(port int) bool { return port >= usualPort(1) && port <= usualPort(api.MaxScreens) }

// freePort returns the wanted port or, if a program holds that, another. Chromium could pick one itself, but
// would then tell pages that it is driven by automation.
func freePort(wanted int) (int, error) {
	l, err := net.Listen("tcp4", fmt.Sprintf("127.0.0.1:%d", wanted))
	if err != nil {
		l, err = net.Listen("tcp4", "127.0.0.1:0")
	}
	if err != nil {
		return 0, err
	}
	return l.Addr().(*net.TCPAddr).Port, l.Close()
}

// Sandboxed reports whether the host lets Chromium make the user namespaces that its sandbox needs.
var Sandboxed = sync.OnceValue(func() bool {
	probe, err := proc.Start(exec.Command("unshare", "--user", "--map-current-user", "--pid", "--net", "--fork", "true"))
	if err != nil {
		return false
	}
	<-probe.Done()
	return probe.ExitCode() == 0
})

var unwantedFeatures = []string{
	// These call home.
	"AutofillServerCommunication", "CertificateTransparencyComponentUpdater", "MediaRouter", "DialMediaRouteProvider",
	"OptimizationHints", "OptimizationGuideModelDownloading", "NetworkTimeServiceQuerying", "Translate",
	"AimEnabled", "AimServerEligibilityEnabled", "AimServerRequestOnStartupEnabled", "LensOverlay", "PrivacySandboxSettings4",
	// These keep further renderer processes running for each screen.
	"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "PreloadTopChromeWebUI", "SpareRendererForSitePerProcess",
	// This one drops input to a page that has only just appeared.
	"PaintHolding",
}

func flags(c Config, port int) []string {
	flags := []string{
		"--user-data-dir=" + c.profile(), "--disk-cache-dir=" + filepath.Join(c.Scratch, "cache"), "--disk-cache-size=268435456",
		fmt.Sprintf("--remote-debugging-port=%d", port),
		"--load-extension=" + c.extension(), "--no-startup-window", "--start-maximized", "--ozone-platform=x11",
		// Pages are read over DevTools, so only the browser's own controls need to be on the accessibility bus.
		"--disable-renderer-accessibility",
		// No prompts or bars.
		"--no-first-run", "--no-default-browser-check", "--password-store=basic", "--hide-crash-restore-bubble",
		"--disable-search-engine-choice-screen", "--propagate-iph-for-testing",
		// Or its dialogs would ignore a click in their first half second.
		"--disable-input-event-activation-protection",
		// No calls home.
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-default-apps",
		"--disable-breakpad", "--disable-domain-reliability", "--disable-field-trial-config", "--no-pings",
		"--disable-component-extensions-with-background-pages",
		// Two services have no switch, so they get an address that Chromium refuses to connect to.
		"--gaia-url=http://127.0.0.1:1", "--component-updater=url-source=http://127.0.0.1:1",
		// The browser's own animations only delay a screenshot; pages keep theirs.
		"--disable-smooth-scrolling", "--wm-window-animations-disabled", "--animation-duration-scale=0",
		"--force-prefers-no-reduced-motion",
		// A process of its own would have no sandbox either, and takes 17 MB.
		"--enable-features=NetworkServiceInProcess2",
		"--disable-features=" + strings.Join(unwantedFeatures, ","),
	}
	if c.Proxy != "" {
		// By itself it would also pass the proxy by for link-local addresses.
		flags = append(flags, "--proxy-server="+c.Proxy, "--proxy-bypass-list=<-loopback>;localhost;*.localhost;127.0.0.0/8;[::1];0.0.0.0")
	}
	if !Sandboxed() {
		flags = append(flags, "--no-sandbox")
	}
	return append(flags, webGLFlags...)
}

// launch starts a browser with no window.
func launch(ctx context.Context, c Config, network *network, news *news) (*Browser, error) {
	if err := prepareProfile(c); err != nil {
		return nil, cmp.Or(home.Locked(), fmt.Errorf("the browser's profile cannot be prepared (%w); check for a full disk with `df -h ~ /tmp`", err))
	}
	port, err := freePort(usualPort(c.Screen))
	if err != nil {
		return nil, fmt.Errorf("the browser has no port for DevTools (%w); end some programs that hold sockets, and try again", err)
	}
	output := &startupLog{address: make(chan string, 1)}
	cmd := exec.Command(executable, flags(c, port)...)
	noGoogleKeys := []string{"GOOGLE_API_KEY=no", "GOOGLE_DEFAULT_CLIENT_ID=no", "GOOGLE_DEFAULT_CLIENT_SECRET=no"}
	cmd.Env = slices.Concat(noGoogleKeys, c.Env, webGLEnv, []string{"TMPDIR=" + c.Scratch, "ACCESSIBILITY_ENABLED=1"})
	cmd.Stderr = output
	process, err := c.Group.Start(cmd)
	if err != nil {
		return nil, err
	}
	b := &Browser{config: c, process: process, port: port, network: network, news: news, targets: map[string]*target{}}
	if c.Logins != nil {
		b.member = c.Logins.NewMember(b)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, launchLimit, fmt.Errorf("nothing on DevTools port %d after 30 s", port))
	defer cancel()
	select {
	case address := <-output.address:
		err = b.setUp(ctx, address)
	case <-process.Done():
		err = fmt.Errorf("exit code %d", process.ExitCode())
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if err != nil {
		process.Kill()
		return nil, fmt.Errorf("the browser did not start (%w); try again. Its last output:\n%s", err, output.String())
	}
	return b, nil
}

// setUp returns when the browser has its logins and blocks ads, so that its first request is like any other.
func (b *Browser) setUp(ctx context.Context, address string) error {
	extension, ready := context.WithTimeout(ctx, extensionLimit)
	defer ready()
	b.extensionReady = ready
	if err := b.connect(ctx, address); err != nil {
		return err
	}
	var err error
	if b.member != nil {
		err = b.member.Join(ctx)
	}
	crash.Go(b.closeWhenGone)
	if err != nil {
		return err
	}
	select {
	case <-extension.Done():
	case <-b.conn.Done():
		return cdp.ErrClosed
	}
	if errors.Is(extension.Err(), context.DeadlineExceeded) {
		log.Printf("the browser of screen %d has not loaded its extension", b.config.Screen)
	}
	return context.Cause(ctx)
}

// prepareProfile clears the locks that a killed browser leaves. They name a host and a process id, which
// in a new container are either foreign or somebody else's. It also clears the profile's cookies,
// which are stale beside the jar's.
func prepareProfile(c Config) error {
	removeLocks(c.profile())
	if err := os.MkdirAll(c.profile(), 0o700); err != nil {
		return err
	}
	for _, name := range []string{"Cookies", "Cookies-journal", "Network/Cookies", "Network/Cookies-journal"} {
		if c.Logins != nil {
			_ = syscall.Unlink(filepath.Join(c.profile(), "Default", name))
		}
	}
	return writeExtension(c)
}

func removeLocks(profile string) {
	for _, name := range []string{"SingletonLock", "SingletonSocket", "SingletonCookie"} {
		_ = syscall.Unlink(filepath.Join(profile, name))
	}
}

// startupLog finds the DevTools address in Chromium's output.
type startupLog struct {
	proc.Tail
	address chan string
	found   bool
}

var listening = regexp.MustCompile(`DevTools listening on (ws://\S+/[0-9a-f-]{36})`)

func (l *startupLog) Write(p []byte) (int, error) {
	if l.found {
		return len(p), nil
	}
	if match := listening.FindStringSubmatch(l.String() + string(p)); match != nil {
		l.found = true
		l.address <- match[1]
	}
	return l.Tail.Write(p)
}
