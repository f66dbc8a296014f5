# shellcheck shell=bash
# Part of ./dev: installs the CUDA Toolkit, and a host compiler for its nvcc.

# The selection of cmake/find_cuda_compilers.cmake, by key.
declare -A cuda
# The toolkit version to install when no driver is present.
tested_cuda_version=13.0

read_cuda_selection() {
  local key value
  while IFS='=' read -r key value; do
    cuda[$key]=$value
  done < <(cmake -DCMAKE_CXX_COMPILER="${CXX%% *}" -P cmake/find_cuda_compilers.cmake)
}

has_nvidia_gpu() {
  local device
  for device in /sys/bus/pci/devices/*; do
    grep -qs 0x10de "$device/vendor" && grep -qs ^0x03 "$device/class" && return
  done
  return 1
}

install_host_compiler() {
  local min_version=${cuda[min_host_gcc_version]} max_version=${cuda[max_host_gcc_version]} version
  [[ $max_version ]] || exit_with_error "${cuda[nvcc]} fails on an empty file. Repair it, or set CUDACXX to another nvcc."
  run_as_root apt-get update -qq
  version=$(list_apt_versions g++- | awk "\$1 >= $min_version && \$1 <= $max_version" | tail -n1)
  [[ $version ]] && install_packages "g++-$version"
  read_cuda_selection
  [[ ${cuda[host_compiler]} ]] || exit_with_error \
    "${cuda[nvcc]} needs GCC $min_version to $max_version as its host compiler. Install one and set CUDAHOSTCXX to it."
}

# Reads the selection, and installs a host compiler if nvcc accepts none.
prepare_cuda() {
  read_cuda_selection
  if [[ ${cuda[nvcc]} && -z ${cuda[host_compiler]} ]]; then install_host_compiler; fi
  if [[ ${cuda[nvcc_fits_driver]} == no ]] && { [[ ${cuda[driver_cuda_version]} ]] || has_nvidia_gpu; }; then
    echo "An NVIDIA GPU is present but no CUDA Toolkit fits it, so Limen will use the CPU. To install one: ./dev cuda"
  fi
}

# Debian's and Ubuntu's own toolkits are often older than CUDA 12.
add_nvidia_repository() {
  local system keyring
  # shellcheck disable=SC1091
  system=$(. /etc/os-release && echo "$ID${VERSION_ID//./}")
  keyring=$(mktemp --suffix=.deb)
  install_packages curl ca-certificates
  echo "Adding NVIDIA's package repository for $system"
  curl -fsSL -o "$keyring" "https://developer.download.nvidia.com/compute/cuda/repos/$system/x86_64/cuda-keyring_1.1-1_all.deb"
  run_as_root dpkg -i "$keyring"
  run_as_root apt-get update -qq
}

# Prints the newest available toolkit up to the CUDA version $1. If there is none, prints the oldest of the same major
# version: the driver runs its machine code, though not its PTX.
choose_toolkit_version() {
  local version chosen=
  for version in $(list_apt_versions cuda-toolkit- | grep -- -); do
    ((${version%-*} >= cuda[min_nvcc_version])) || continue
    if is_version_at_least "$1" "${version/-/.}" || [[ -z $chosen && ${version%-*} == "${1%.*}" ]]; then
      chosen=$version
    fi
  done
  echo "$chosen"
}

# Does nothing if a supported toolkit that fits the driver is installed.
install_cuda_toolkit() {
  read_cuda_selection
  [[ ${cuda[nvcc_fits_driver]} == no ]] || return 0
  local max_version=${cuda[driver_cuda_version]:-$tested_cuda_version} version
  is_version_at_least "$max_version" "${cuda[min_nvcc_version]}" || exit_with_error \
    "The NVIDIA driver supports CUDA $max_version, and Limen needs CUDA ${cuda[min_nvcc_version]}. Update the driver."
  add_nvidia_repository
  version=$(choose_toolkit_version "$max_version")
  [[ $version ]] || exit_with_error "NVIDIA has no toolkit for CUDA $max_version on this system. Update the driver."
  install_packages "cuda-toolkit-$version"
  read_cuda_selection
  [[ ${cuda[nvcc_fits_driver]} == yes ]] ||
    exit_with_error "cuda-toolkit-$version is installed, but its nvcc was not selected. Set CUDACXX to its path."
}
