# shellcheck shell=bash
# What the scripts share. Sourcing it enters the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  say "$*"
  exit 1
}

# packages GROUP...: those of packages.txt, one a line.
packages() {
  local group names
  while read -r group names; do
    if [[ " $* " == *" $group "* ]]; then tr ' ' '\n' <<<"$names"; fi
  done < <(grep '^[a-z]' scripts/packages.txt) | sort -u
}

# A package that provides it will do, as upstream's nodejs does for npm.
is_installed() {
  dpkg-query -W -f '${db:Status-Status} ${Package}, ${Provides},\n' | awk -v name=" $1," '
    $1 == "installed" && index($0, name) { found = 1 } END { exit !found }'
}

# install_packages GROUP...
install_packages() {
  local wanted package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
  mapfile -t wanted < <(packages "$@")
  if ! command -v apt-get >/dev/null; then
    say "There is no apt-get, so this system's own versions of these must be installed: ${wanted[*]}"
    return
  fi
  for package in "${wanted[@]}"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  say "Installing the missing Debian packages: ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "There is no sudo. As root, run: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  "${apt[@]}" update >&2 || say "Some package lists could not be updated; trying with those at hand."
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}

# Fills node_modules with the tools that test and lint the report page, unless it is up to date.
install_page_tools() {
  [[ ! node_modules/.package-lock.json -nt package-lock.json ]] || return 0
  say "Installing the npm packages of package-lock.json"
  npm ci --ignore-scripts --no-audit --no-fund >&2
}

# Piglit's package installs 2 GB, so the tests get only its OpenCL part, in build/piglit.
unpack_piglit() {
  [[ ! -d build/piglit ]] && command -v apt-get >/dev/null || return 0
  say "Unpacking the OpenCL tests of Debian's piglit"
  local work
  work=$(mktemp -d)
  if (cd "$work" && apt-get -q download piglit >&2); then
    dpkg-deb --fsys-tarfile "$work"/piglit*.deb | tar -x -C "$work" --wildcards '*/bin/cl-*' '*/cl/*' '*/libpiglitutil*'
    mkdir -p build
    mv "$work"/usr/lib/*/piglit build/piglit
  else
    say "The package could not be downloaded, so those tests will be skipped."
  fi
  rm -rf "$work"
}

# configure PRESET [CMAKE_OPTION...]
configure() { cmake --preset "$@" --log-level=WARNING >/dev/null; }

# Builds build/bin/heddle and what it needs, but no test.
build_command() {
  say "Building (a few minutes, the first time)"
  # A tree that has the tests keeps them; a new one must not need their packages.
  [[ -f build/build.ninja ]] || configure release -DHEDDLE_TESTS=OFF
  cmake --build --preset release --parallel "$jobs" --target heddle >&2
}
