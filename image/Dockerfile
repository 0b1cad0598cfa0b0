# The computer's image. Written for the classic builder, with the layers that change least first.
ARG BASE_IMAGE=debian:13-slim
ARG GO_IMAGE=golang:1.26-trixie
ARG VERSION=0.12.0

FROM ${GO_IMAGE} AS daemon
WORKDIR /src
ENV CGO_ENABLED=0 GOFLAGS="-trimpath -buildvcs=false"
# Compiling the libraries in layers of their own leaves only the daemon to compile after a change.
RUN go build net/http html/template archive/tar os/exec os/signal image/png image/jpeg image/gif
# The file is empty, unless the server adds the user's private authorities to the build.
COPY image/authorities.crt /usr/local/share/ca-certificates/computer-mcp-build.crt
RUN cat /usr/local/share/ca-certificates/computer-mcp-build.crt >>/etc/ssl/certs/ca-certificates.crt
COPY go.mod go.sum ./
RUN go build github.com/jezek/xgb/xtest github.com/jezek/xgb/shm github.com/jezek/xgb/damage \
      github.com/klauspost/compress/flate github.com/klauspost/compress/zstd github.com/coder/websocket github.com/google/uuid \
      github.com/godbus/dbus/v5 github.com/sourcegraph/conc/pool golang.org/x/sys/unix \
      golang.org/x/image/draw golang.org/x/image/webp \
      golang.org/x/text/encoding/charmap golang.org/x/text/unicode/norm golang.org/x/text/cases \
      golang.org/x/text/encoding/unicode github.com/charmbracelet/x/vt github.com/creack/pty \
      github.com/libp2p/go-yamux/v5 golang.org/x/net/http/httpproxy
COPY . .
RUN go build -ldflags="-s -w" -o /computerd ./cmd/computerd && sh image/go-notices.sh ./cmd/computerd >/notices.txt
# An upgrade finds the stages of earlier versions by this label, and removes them.
ARG VERSION
LABEL computer-mcp.stage=$VERSION

FROM ${BASE_IMAGE}
# A new value takes Debian's current packages.
ARG REFRESH=
COPY image/authorities.crt /usr/local/share/ca-certificates/computer-mcp-build.crt
RUN { ! command -v update-ca-certificates || update-ca-certificates; } && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get upgrade -y \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      tini sudo ca-certificates tzdata procps psmisc iproute2 \
      tigervnc-standalone-server openbox dbus-daemon dbus-bin dbus-session-bus-common at-spi2-core \
      chromium lxterminal mousepad adwaita-icon-theme librsvg2-common \
      xdg-utils shared-mime-info desktop-file-utils libglib2.0-bin xclip \
      fonts-dejavu-core fonts-liberation fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
      git openssh-client curl wget python3 python3-pip python3-venv nodejs npm \
      tmux jq ripgrep less nano file zip unzip xz-utils \
 && apt-get clean && rm -rf /var/lib/apt/lists/*

# Debian's npm does not give a proxy its password, so curl fetches the packages. They need no others.
RUN cd /tmp && registry=$(npm config get registry) \
 && curl -fsSL --fail-early --retry 3 --remote-name-all "${registry%/}/@novnc/novnc/-/novnc-1.7.0.tgz" \
      "${registry%/}/chrome-devtools-mcp/-/chrome-devtools-mcp-1.13.0.tgz" \
 && npm install --prefix /opt/computer --offline --ignore-scripts --no-audit --no-fund --no-save /tmp/*.tgz \
 && rm -rf /root/.npm /tmp/*.tgz

# Debian maintains EasyList and EasyPrivacy in this package, whose extension Chromium no longer loads.
RUN cd /tmp && apt-get update && apt-get download webext-ublock-origin-chromium && dpkg-deb -x webext-*.deb lists \
 && mkdir -p /usr/share/computer/lists \
 && cp lists/usr/share/doc/*/copyright $(find lists -name easylist.txt -o -name easyprivacy.txt) /usr/share/computer/lists \
 && rm -rf lists webext-*.deb /var/lib/apt/lists/*

# GTK's file chooser as a process of its own, since Chromium hides the one inside it from accessibility.
# The daemon stands in for the portal's front end, which would start several services with every browser.
# Poppler reads PDFs, and needs its data for many in Chinese, Japanese and Korean. Mesa draws WebGL.
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends dbus-x11 xdg-desktop-portal-gtk \
      poppler-utils poppler-data libgl1 libgl1-mesa-dri \
 && rm /usr/share/dbus-1/services/org.freedesktop.portal.*.service \
 && apt-get clean && rm -rf /var/lib/apt/lists/*

# The uid is one that no host account is likely to have: the kernel counts a uid's processes across containers.
# Java's packages fail to install without the folder for manuals, which a slim base lacks.
RUN useradd --create-home --uid 20900 --shell /bin/bash computer \
 && install -d -o computer -g computer /home/computer/Downloads /run/computerd /run/gateway \
 && install -d -m 1777 /tmp/.X11-unix \
 && install -d /usr/share/man/man1 \
 && dbus-uuidgen >/etc/machine-id

ARG PACKAGES=
RUN [ -z "$PACKAGES" ] || { apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $PACKAGES \
 && apt-get clean && rm -rf /var/lib/apt/lists/*; }

# A running computer gets its authorities from each session's server, so the image trusts none.
RUN rm /usr/local/share/ca-certificates/computer-mcp-build.crt && update-ca-certificates --fresh >/dev/null

COPY image/rootfs /
# Every shell command reads /etc/profile, which would start a process to learn what bash already knows.
RUN cd /usr/local/bin && chmod 755 chromium computer devtools /usr/lib/command-not-found /usr/lib/computer/trust \
 && chmod 440 /etc/sudoers.d/computer && chmod 700 /root \
 && sed -i 's/"$(id -u)"/"${EUID:-$(id -u)}"/' /etc/profile \
 && glib-compile-schemas /usr/share/glib-2.0/schemas \
 && update-desktop-database /usr/local/share/applications

COPY --from=daemon /notices.txt /usr/share/doc/computer-mcp/computerd.txt
COPY --from=daemon /computerd /usr/local/bin/computerd
RUN cat /usr/share/computer/lists/*.txt | computerd adblock >/usr/share/computer/rules.json
ENV LANG=C.UTF-8
USER computer
WORKDIR /home/computer
ENTRYPOINT ["tini", "--", "computerd", "serve"]
ARG VERSION
LABEL computer-mcp.version=$VERSION
