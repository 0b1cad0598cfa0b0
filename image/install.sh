#!/bin/sh
# Installs the image's software and makes its user. The build runs it as one layer, so that what it removes takes no room.
set -eu
export DEBIAN_FRONTEND=noninteractive
work=$(mktemp -d)
cd "$work"

# These files are left out of this install only, so `apt-get reinstall` brings them back. The sans-serif CJK fonts have
# the same characters as the serif ones, the Vulkan files are for Chromium's developers, and the two cursors are animations.
cat >/etc/dpkg/dpkg.cfg.d/computer-build <<'END'
force-unsafe-io
path-exclude=/usr/share/doc/*
path-include=/usr/share/doc/*/copyright
path-exclude=/usr/share/man/*
path-exclude=/usr/share/info/*
path-exclude=/usr/share/locale/*/LC_MESSAGES/*
path-exclude=/usr/share/fonts/opentype/noto/NotoSerifCJK-*
path-exclude=/usr/share/fonts/truetype/noto/Noto*Display-*
path-exclude=/usr/share/fonts/truetype/noto/NotoSansSignWriting-*
path-exclude=/usr/share/fonts/truetype/noto/NotoSerifTangut-*
path-exclude=/usr/share/icons/Adwaita/cursors/wait
path-exclude=/usr/share/icons/Adwaita/cursors/progress
path-exclude=/usr/*/scalar
path-exclude=/usr/*/git-shell
path-exclude=/usr/lib/git-core/git-imap-send
path-exclude=/usr/lib/chromium/libVkLayer_*
path-exclude=/usr/lib/chromium/libVkICD_mock_icd.so
END
# The daemon stands in for the portal's front end, which would start several services with every browser.
echo 'path-exclude=/usr/share/dbus-1/services/org.freedesktop.portal.*' >/etc/dpkg/dpkg.cfg.d/computer

if [ -s /usr/local/share/ca-certificates/computer-mcp-build.crt ] && command -v update-ca-certificates; then
  update-ca-certificates
fi
apt-get update
apt-get upgrade -y
# Naming dbus-x11 keeps systemd out. Poppler reads PDFs, and needs its data for many in Chinese, Japanese and Korean.
# Mesa draws WebGL.
apt-get install -y --no-install-recommends \
  tini sudo ca-certificates tzdata procps psmisc iproute2 \
  tigervnc-standalone-server openbox dbus-x11 dbus-daemon dbus-bin dbus-session-bus-common at-spi2-core \
  chromium lxterminal mousepad adwaita-icon-theme librsvg2-common gsettings-desktop-schemas libgl1 libgl1-mesa-dri \
  xdg-utils shared-mime-info desktop-file-utils libglib2.0-bin xclip poppler-utils poppler-data \
  fonts-dejavu-core fonts-liberation fonts-urw-base35 fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
  git openssh-client curl wget python3 python3-pip python3-venv nodejs \
  tmux jq ripgrep less nano file zip unzip xz-utils
ln -f /usr/bin/git /usr/lib/git-core/git

# Openbox's image library brings Ghostscript for one plug-in, which reads icons in PostScript.
sed -i '/^Package: libimlib2t64$/,/^$/s/, libspectre1[^,]*//' /var/lib/dpkg/status
rm /usr/lib/*/imlib2/loaders/ps.so
apt-get purge -y --autoremove libspectre1

apt-get download xdg-desktop-portal-gtk webext-ublock-origin-chromium
# GTK's file chooser as a process of its own, since Chromium hides the one inside it from accessibility.
# Installed as a package, it would bring the front end, GStreamer and PipeWire.
dpkg-deb --fsys-tarfile xdg-desktop-portal-gtk_*.deb |
  tar -x -C / --wildcards './usr/libexec/*' './usr/share/dbus-1/services/*' './usr/share/doc/*/copyright'
# Debian maintains EasyList and EasyPrivacy in this package, whose extension Chromium no longer loads.
dpkg-deb -x webext-*.deb lists
mkdir -p /usr/share/computer/lists
find lists \( -path 'lists/usr/share/doc/*/copyright' -o -name easylist.txt -o -name easyprivacy.txt \) -exec cp {} /usr/share/computer/lists \;

# npm is its makers' own archive, since Debian's comes as 370 packages. Node's corepack knows the registry.
registry=${NPM_CONFIG_REGISTRY:-$(sed -n 's/.* DEFAULT_NPM_REGISTRY_URL = .\(.*\).;$/\1/p' /usr/share/nodejs/corepack/dist/lib/corepack.cjs)}
while read -r sum archive; do
  curl -fsSL --retry 3 --remote-name "${registry%/}/$archive"
  echo "$sum ${archive##*/}" | sha256sum --check --quiet
done <<'END'
3ffefbb855a4fe1789b2bb94b529a3e8cd2f16b2a8b87cdef4c0a3c2085983ff npm/-/npm-10.9.11.tgz
32689f18d6abe96bc6530828a6bd0b9ae33bda07c083a6575ed255b5a8f2e903 @novnc/novnc/-/novnc-1.7.0.tgz
9158c4b4a8792cb522ae46f76eeaa9491ce04616a3ae97229a16277e02a4aea4 chrome-devtools-mcp/-/chrome-devtools-mcp-1.13.0.tgz
END
npm=/usr/local/lib/node_modules/npm
mkdir -p $npm
tar -xzf npm-*.tgz -C $npm --strip-components=1 --no-same-owner
printf 'globalconfig=/etc/npmrc\nupdate-notifier=false\n' >$npm/npmrc
chmod 755 $npm/bin/*-cli.js
ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
ln -s ../lib/node_modules/npm/bin/npx-cli.js /usr/local/bin/npx
npm install --prefix /opt/computer --cache "$work/cache" --offline --ignore-scripts --no-audit --no-fund --no-save \
  "$work"/novnc-*.tgz "$work"/chrome-devtools-mcp-*.tgz

# The uid is one that no host account is likely to have: the kernel counts a uid's processes across containers.
useradd --create-home --uid 20900 --shell /bin/bash computer
install -d -o computer -g computer /home/computer/Downloads /run/computerd /run/gateway
install -d -m 1777 /tmp/.X11-unix
install -d /usr/share/man/man1 # Java's packages fail to install without it
dbus-uuidgen >/etc/machine-id

apt-get clean
rm -rf "$work" /etc/dpkg/dpkg.cfg.d/computer-build /var/lib/apt/lists/* /var/lib/dpkg/*-old /var/cache/debconf/*-old
