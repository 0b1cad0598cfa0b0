# shellcheck shell=sh
# Where pip and npm install. ~/.profile adds it only if it existed when the shell started.
PATH=$HOME/.local/bin:$PATH:/usr/sbin
