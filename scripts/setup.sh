# shellcheck shell=bash
# What the other scripts share. Sourcing this moves to the top of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
build=${COLLSIM_BUILD:-build}

build_packages=(g++ cmake ninja-build ccache libboost-graph-dev libboost-program-options-dev libceres-dev libcsv-dev
  libfmt-dev libpugixml-dev libspdlog-dev libtbb-dev libyaml-cpp-dev nlohmann-json3-dev coinor-libclp-dev pkg-config
  libprotobuf-dev protobuf-compiler zlib1g-dev)

# shellcheck disable=SC2034  # The other scripts use these two.
test_packages=(libgtest-dev libgmock-dev libsimgrid-dev python3 python3-yaml time valgrind chromium slurm-wlm munge
  iproute2 graphviz man-db zsh fish)
# shellcheck disable=SC2034
python_packages=(python3-dev pybind11-dev python3-pandas python3-networkx)

# A Node.js from elsewhere will do as well, and Debian's would clash with it.
command -v node >/dev/null || build_packages+=(nodejs)
command -v npm >/dev/null || build_packages+=(npm)

heading() {
  printf '\n== %s\n' "$*"
}

apt_get() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes "$@"
}

# Installs whichever are missing of the build's packages and those given.
install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. Needed are the likes of: ${build_packages[*]} $*" >&2
    return
  fi
  local package missing=()
  for package in "${build_packages[@]}" "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  heading "Installing ${missing[*]}"
  local install=(apt_get install --no-install-recommends "${missing[@]}")
  # A fresh machine has no package lists, and an old one has stale lists.
  "${install[@]}" 2>/dev/null || { apt_get update && "${install[@]}"; }
}

# build_target "TARGET..." [CMAKE OPTIONS...]
build_target() {
  local targets
  read -ra targets <<<"$1"
  heading "Building in $build"
  CMAKE_GENERATOR=Ninja cmake -S . -B "$build" --log-level=WARNING "${@:2}"
  cmake --build "$build" --parallel "$(nproc)" --target "${targets[@]}"
}

# run_tests [CTEST OPTIONS...]
run_tests() {
  heading "Testing in $build"
  ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error --progress "$@"
}
