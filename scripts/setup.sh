# shellcheck shell=bash
# Installs what a command of ./run needs. Sourced from the root of the repository.

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# install_packages LIST...: the Debian packages of scripts/packages/LIST.txt that are missing.
install_packages() {
  local list wanted missing
  wanted=$(for list in "$@"; do sed 's/#.*//' "scripts/packages/$list.txt"; done | xargs -n1 | sort -u)
  mapfile -t missing < <(comm -23 - <<<"$wanted" \
    <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p' | sort -u))
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Puts the test peers and Python linters in .venv, on Debian's own Python.
install_python_tools() {
  install_packages python
  cmp -s scripts/requirements.txt .venv/requirements.txt && return
  [[ -x .venv/bin/pip ]] || /usr/bin/python3 -m venv .venv
  .venv/bin/pip install --quiet --disable-pip-version-check -r scripts/requirements.txt >&2
  cp scripts/requirements.txt .venv/requirements.txt
}
