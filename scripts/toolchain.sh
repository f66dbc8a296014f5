# shellcheck shell=bash
# Part of ./dev: selects the C++ compiler, and checks its version and CMake's.

min_gcc_version=16
min_cmake_version=4.4

is_version_at_least() { [[ $1 ]] && printf '%s\n' "$2" "$1" | sort -VC; }

# As in CMake, CXX may hold arguments after the program.
run_cxx() {
  local words
  read -ra words <<<"$CXX"
  "${words[@]}" "$@"
}

# Prints nothing if CXX is missing or is not GCC.
get_gcc_version() { run_cxx -v 2>&1 | sed -n 's/^gcc version \([0-9.]*\).*/\1/p' || true; }

# Exports CXX. Exits with instructions if GCC or CMake is missing or too old.
require_toolchain() {
  if [[ -z ${CXX:-} ]]; then
    CXX=g++
    if ! is_version_at_least "$(get_gcc_version)" $min_gcc_version && has_command g++-$min_gcc_version; then
      CXX=g++-$min_gcc_version
    fi
  fi
  export CXX
  local version problems=()
  version=$(get_gcc_version)
  is_version_at_least "$version" $min_gcc_version || problems+=(
    "Limen needs GCC $min_gcc_version or later, but $CXX is ${version:+version }${version:-missing or not GCC}."
    "  Install the package g++-$min_gcc_version, or set CXX to such a compiler.")
  version=$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p') || true
  is_version_at_least "$version" $min_cmake_version || problems+=(
    "Limen needs CMake $min_cmake_version or later, but cmake is ${version:+version }${version:-missing}."
    "  Install it with: pipx install 'cmake>=$min_cmake_version'")
  ((${#problems[@]} == 0)) ||
    exit_with_error "${problems[@]}" "On a release without these packages, use conda-forge's: see docs/install.md."
}

# Whether the build directory $1 was configured with a compiler that is too old.
has_cached_old_compiler() {
  local version
  version=$(sed -n 's/^set(CMAKE_CXX_COMPILER_VERSION "\(.*\)")/\1/p' "$1"/CMakeFiles/*/CMakeCXXCompiler.cmake 2>/dev/null |
    sort -V | head -n1)
  [[ $version ]] && ! is_version_at_least "$version" $min_gcc_version
}

# The flag that makes Clang use the standard library of CXX.
get_clang_gcc_flag() { echo "--gcc-install-dir=$(dirname "$(realpath "$(run_cxx -print-libgcc-file-name)")")"; }

# Sets CXX to GCC 13: the distribution's if it has one, otherwise conda-forge's.
select_gcc13() {
  if has_command g++-13 || grep -qx 13 <(list_apt_versions g++-); then
    has_command g++-13 || install_packages g++-13
    CXX=g++-13
    return
  fi
  CXX=$PWD/build/conda-gcc13/bin/g++-13
  [[ -x $CXX ]] && return
  has_command micromamba || exit_with_error "GCC 13 is missing. Install g++-13, or micromamba for conda-forge's."
  install_conda_package build/conda-gcc13 gxx_impl_linux-64=13
  # A script, since nvcc takes its host compiler without arguments. They select the system's headers and libraries.
  cat >"$CXX" <<'SCRIPT'
#!/bin/sh
exec "$(dirname "$0")/x86_64-conda-linux-gnu-g++" --sysroot=/ -idirafter /usr/include/x86_64-linux-gnu \
  -B/usr/lib/x86_64-linux-gnu "$@"
SCRIPT
  chmod +x "$CXX"
}
