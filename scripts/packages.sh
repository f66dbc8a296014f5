# shellcheck shell=bash
# Part of ./dev: installs packages with apt, pip and micromamba.

exit_with_error() {
  printf '%s\n' "$@" >&2
  exit 1
}

has_command() { command -v "$1" >/dev/null; }

run_as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

install_packages() {
  local package missing=()
  for package; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing with apt: ${missing[*]}"
  run_as_root apt-get update -qq
  run_as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Each file in third_party names its apt packages after the heading $1. Further arguments are packages too.
install_listed_packages() {
  local packages
  read -ra packages <<<"$(sed -n "s/^# $1: //p" third_party/*.cmake | tr '\n' ' ')"
  install_packages "${packages[@]}" "${@:2}"
}

# Prints the version suffix of each apt package whose name is the prefix $1 and a version, in ascending order.
list_apt_versions() { apt-cache pkgnames "$1" | cut -c"$((${#1} + 1))"- | grep -xE '[0-9]+(-[0-9]+)?' | sort -V || true; }

# Usage: install_conda_package DIRECTORY PACKAGE
install_conda_package() {
  echo "Installing with micromamba into $1: $2"
  micromamba create --yes --quiet --prefix "$PWD/$1" --channel conda-forge "$2"
}

# Python is for linting, oracles and peers only, and stays in the build directory.
create_python_environment() {
  local min_version=3.13
  # The latest NumPy and SciPy do not install on Debian 12's Python.
  if has_command micromamba && ! /usr/bin/python3 -c "import sys; sys.exit(sys.version_info < (${min_version/./, }))"; then
    install_conda_package build/python "python=$min_version"
    build/python/bin/python -m venv build/venv
  else
    install_packages python3-venv
    /usr/bin/python3 -m venv build/venv
  fi
}

install_python_packages() {
  [[ -x build/venv/bin/pip ]] || create_python_environment
  echo "Installing with pip into build/venv: $*"
  build/venv/bin/pip install --quiet --disable-pip-version-check --upgrade --upgrade-strategy eager "$@"
}
