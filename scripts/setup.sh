# shellcheck shell=bash
# Installs what a command of ./run needs. Sourced from the root of the repository.

refuse() {
  echo "error: $*" >&2
  exit 2
}

# apt_get ARGUMENT...: as root, asking nothing, and waiting for any other installation to end.
apt_get() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -y -qq -o DPkg::Lock::Timeout=600 "$@")
  ((EUID == 0)) || command=(sudo "${command[@]}")
  "${command[@]}" >&2
}

# install_packages LIST...: the Debian packages of scripts/packages/LIST.txt that are missing.
install_packages() {
  local list wanted missing
  command -v dpkg-query >/dev/null ||
    refuse "./run needs Debian or Ubuntu; elsewhere install the libraries in" \
      "scripts/packages/build.txt and build with CMake"
  wanted=$(for list in "$@"; do sed 's/#.*//' "scripts/packages/$list.txt"; done | xargs -n1 | sort -u)
  mapfile -t missing < <(comm -23 - <<<"$wanted" \
    <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p' | sort -u))
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || command -v sudo >/dev/null ||
    refuse "packages are missing and there is no sudo; as root, run: apt-get install ${missing[*]}"
  echo "Installing ${missing[*]}" >&2
  # One unreachable third-party source fails the update, yet the installation may need none.
  apt_get update || true
  apt_get install --no-install-recommends "${missing[@]}" ||
    refuse "apt-get could not install: ${missing[*]}"
}

# Debian's builds of gnuplot replace each other, so one that is there stays.
install_gnuplot() {
  command -v gnuplot >/dev/null && return
  if [[ ${DISPLAY:-} ]]; then install_packages windows; else install_packages figures; fi
}

# Puts the test peers and Python linters in .venv, on Debian's own Python.
install_python_tools() {
  install_packages python
  cmp -s scripts/requirements.txt .venv/requirements.txt &&
    cmp -s scripts/requirements-bare.txt .venv/requirements-bare.txt && return
  [[ -x .venv/bin/pip ]] || /usr/bin/python3 -m venv .venv
  echo "Installing scripts/requirements.txt into .venv" >&2
  .venv/bin/python -m pip install --quiet --disable-pip-version-check \
    -r scripts/requirements.txt >&2 || refuse "pip could not install scripts/requirements.txt"
  .venv/bin/python -m pip install --quiet --disable-pip-version-check --no-deps --only-binary :all: \
    -r scripts/requirements-bare.txt >&2 || refuse "pip could not install scripts/requirements-bare.txt"
  cp scripts/requirements.txt scripts/requirements-bare.txt .venv/
}

# The tests of reports need Chromium. Ubuntu has it only as a snap, so there Playwright brings it.
install_browser() {
  if grep -qx ID=debian /etc/os-release; then
    install_packages browser
  else
    .venv/bin/playwright install --with-deps --only-shell chromium >&2
  fi
}

# unpack_arm_libraries FOLDER: the arm64 forms of the libraries. Installed, some would replace ours.
unpack_arm_libraries() {
  local root=$1 apt=$1/apt libraries package link
  cmp -s scripts/packages/build.txt "$root/build.txt" && return
  mkdir -p "$apt/lists/partial" "$apt/archives/partial"
  touch "$apt/status"
  local options=(-y -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o "APT::Sandbox::User=$(id -un)" -o "Dir::State=$apt" -o "Dir::State::status=$apt/status"
    -o "Dir::Cache=$apt" -o Debug::NoLocking=true)
  mapfile -t libraries < <(grep '^\(lib\|.*-dev$\)' scripts/packages/build.txt)
  apt-get "${options[@]}" update >&2 || true
  apt-get "${options[@]}" install --download-only --no-install-recommends "${libraries[@]}" \
    libstdc++6 >&2 || refuse "apt-get could not fetch the libraries for arm64"
  for package in "$apt"/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done
  # Paths from the system's root must lead into the folder.
  sed -i "s|\"/usr|\"$root/usr|" "$root"/usr/lib/*/cmake/fastcdr/*targets*.cmake
  find "$root" -lname '/*' | while read -r link; do ln -sfn "$root$(readlink "$link")" "$link"; done
  rm -rf "$apt"
  cp scripts/packages/build.txt "$root/"
}
