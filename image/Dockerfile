# The computer's image. Written for both BuildKit and the classic builder, with the layers that change least first.
ARG BASE_IMAGE=debian:13-slim
ARG GO_IMAGE=golang:1.26-trixie
ARG VERSION=0.13.0

FROM ${GO_IMAGE} AS daemon
WORKDIR /src
ENV CGO_ENABLED=0 GOGC=400 GOFLAGS="-trimpath -buildvcs=false -gcflags=all=-dwarf=false"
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
COPY image/install.sh /tmp/install.sh
RUN sh /tmp/install.sh && rm /tmp/install.sh

ARG PACKAGES=
RUN [ -z "$PACKAGES" ] || { apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $PACKAGES \
 && apt-get clean && rm -rf /var/lib/apt/lists/*; }

COPY image/rootfs /
# A running computer gets its authorities from each session's server, so the image trusts none.
# A layer keeps whole seconds, so a font cache made from finer times would be stale, and each new computer would scan every font.
# Each folder keeps its own second, since BuildKit leaves a folder out of a layer if only its time changed.
# Every shell command reads /etc/profile, which would start a process to learn what bash already knows.
RUN cd /usr/local/share/ca-certificates \
 && if [ -s computer-mcp-build.crt ]; then rm computer-mcp-build.crt && update-ca-certificates --fresh >/dev/null; else rm computer-mcp-build.crt; fi \
 && cd /usr/local/bin && chmod 755 chromium computer devtools /usr/lib/command-not-found /usr/lib/computer/trust \
 && chmod 440 /etc/sudoers.d/computer && chmod 700 /root \
 && sed -i 's/"$(id -u)"/"${EUID:-$(id -u)}"/' /etc/profile \
 && find -L /usr/share/fonts /usr/local/share/fonts -type d -printf '-d @%Ts "%p"\n' | xargs -L1 touch && fc-cache --system-only \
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
