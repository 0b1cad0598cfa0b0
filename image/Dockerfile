# The computer's image. Written for the classic builder, with the layers that change least first.
ARG BASE_IMAGE=debian:13-slim
ARG GO_IMAGE=golang:1.26-trixie

FROM ${BASE_IMAGE} AS desktop
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get upgrade -y \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      tini sudo ca-certificates tzdata procps psmisc iproute2 \
      tigervnc-standalone-server openbox dbus-daemon dbus-bin dbus-session-bus-common at-spi2-core \
      chromium lxterminal mousepad adwaita-icon-theme librsvg2-common \
      xdg-utils shared-mime-info desktop-file-utils libglib2.0-bin xclip \
      fonts-dejavu-core fonts-liberation fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
      git openssh-client curl wget python3 python3-pip python3-venv nodejs npm \
      tmux jq ripgrep less nano file zip unzip xz-utils \
 && rm -rf /var/lib/apt/lists/*
