# shellcheck shell=bash
# Unpacks Debian packages into a folder, as any user. apt runs on sources and state of its own and
# without the host's hooks, so it takes only the host's network settings and changes nothing there.

debian_mirror() {
    # shellcheck disable=SC2016 # $(REPO_URI) is apt's placeholder.
    local configured=(apt-get indextargets --no-release-info --format '$(REPO_URI)')
    echo "${DEBIAN_MIRROR:-$("${configured[@]}" | grep '/debian/*$' | sed -n 1p)}"
}

# debian_open STATE SUITE...: reads the suites' indexes into the scratch folder STATE.
debian_open() {
    local mirror suite keyring=${DEBIAN_KEYRING:-/usr/share/keyrings/debian-archive-keyring.gpg}
    need apt-get "this runtime comes from Debian's packages; install apt, or install ROCm and set ROCM_PATH"
    need dpkg-deb "this runtime comes from Debian's packages; install dpkg"
    mirror=$(debian_mirror)
    [[ $mirror ]] || die "apt's configuration names no Debian mirror; set DEBIAN_MIRROR to one"
    [[ -r $keyring ]] || die "cannot read $keyring; install debian-archive-keyring or set DEBIAN_KEYRING"

    apt_state=$1
    shift
    rm -rf "$apt_state"
    mkdir -p "$apt_state"/{lists/partial,archives/partial,empty}
    touch "$apt_state"/{status,preferences}
    for suite; do
        echo "deb [arch=amd64 signed-by=$keyring] $mirror $suite main"
    done >"$apt_state/sources.list"
    cat >"$apt_state/apt.conf" <<END
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
#clear APT::Default-Release;
Dir::State "$apt_state";
Dir::State::status "$apt_state/status";
Dir::Cache "$apt_state";
Dir::Cache::pkgcache "pkgcache.bin";
Dir::Log "$apt_state";
Dir::Etc::SourceList "$apt_state/sources.list";
Dir::Etc::SourceParts "$apt_state/empty";
Dir::Etc::Preferences "$apt_state/preferences";
Dir::Etc::PreferencesParts "$apt_state/empty";
APT::Sandbox::User "$(id -un)";
Acquire::Languages "none";
Acquire::Retries "3";
Acquire::IndexTargets::deb::DEP-11::DefaultEnabled "false";
END
    private_apt update --error-on=any || die "cannot read Debian's package lists ($*)"
}

private_apt() { apt-get -qq -c "$apt_state/apt.conf" "$@" >&2; }

# debian_newest PACKAGE: prints its highest version in the open suites, or nothing.
debian_newest() {
    apt-cache -c "$apt_state/apt.conf" madison "$1" 2>/dev/null | awk '{ print $3 }' | sort -V | tail -n 1
}

# debian_prefer NAME_REGEX VERSION_GLOB
debian_prefer() {
    printf 'Package: /%s/\nPin: version %s\nPin-Priority: 900\n\n' "$1" "$2" >>"$apt_state/preferences"
}

debian_fetch() { private_apt install -y --download-only --no-install-recommends "$@"; }

debian_fetch_without_dependencies() { (cd "$apt_state/archives" && private_apt download "$@"); }

# debian_fetched_version PACKAGE: prints the upstream part of its version.
debian_fetched_version() { dpkg-deb -f "$apt_state/archives/$1"_*.deb Version | sed 's/^[0-9]*://; s/[-+~].*//'; }

# debian_fetched_name GLOB: prints the name of the fetched package that matches.
debian_fetched_name() { find "$apt_state/archives" -name "$1_*.deb" -printf '%f\n' | cut -d_ -f1 | sort -V | tail -n 1; }

debian_discard() { rm "$apt_state/archives/$1"_*.deb; }

# debian_unpack ROOT: unpacks what was fetched, with /lib merged into /usr/lib, and drops the state.
debian_unpack() {
    mkdir -p "$1"/usr/{lib,lib64}
    ln -s usr/lib usr/lib64 "$1"
    # shellcheck disable=SC2016 # The inner shell expands its own arguments.
    printf '%s\0' "$apt_state"/archives/*.deb | xargs -0 -n 1 -P "$(nproc)" bash -o pipefail -c \
        'dpkg-deb --fsys-tarfile "$1" | tar -x --keep-directory-symlink --no-same-owner -C "$0"' "$1"
    rm -rf "$apt_state"
}
