# shellcheck shell=bash
# What every script needs. Source it first; it sets strict mode and these variables:
#   repo    the checkout
#   target  cargo's output folder
#   cache   where fetched runtimes and tools are kept
# shellcheck disable=SC2034 # The variables are for the scripts that source this file.

set -euo pipefail
shopt -s inherit_errexit

repo=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
target=$(cd "$repo" && realpath -m "${CARGO_TARGET_DIR:-target}")
cache=$(realpath -m "${WAVETAP_CACHE:-${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/wavetap}")

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

die() {
    say "$@"
    exit 1
}

# Prints the comment at the top of the running script and exits with the given status (default 2).
usage() {
    local status=${1:-2}
    sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0" >&$((status ? 2 : 1))
    exit "$status"
}

have() { command -v "$1" >/dev/null; }

# need COMMAND ADVICE
need() { have "$1" || die "$1 is missing: $2"; }

# lock FILE: waits for other holders of FILE, then holds it until this shell and its children exit.
lock() {
    local fd
    mkdir -p "$(dirname "$1")"
    exec {fd}>"$1"
    flock -n "$fd" || { say "waiting for another process that holds $1" && flock "$fd"; }
}

# at_least VERSION MINIMUM
at_least() { printf '%s\n' "$2" "$1" | sort -C -V; }

# conda_install DIR PACKAGE...: installs them from conda-forge into DIR/env, and keeps no download.
conda_install() {
    CONDA_PKGS_DIRS=$1/mamba/pkgs micromamba create -q -y -r "$1/mamba" -p "$1/env" \
        --override-channels -c conda-forge "${@:2}" >&2
    rm -rf "$1/mamba"
}

# rocm_dir RUNTIME: prints the runtime's folder, after installing it if it is missing.
rocm_dir() { "$repo/scripts/get-rocm" "$1"; }
