# shellcheck shell=bash
# Shared by the scripts beside it. Set-up speaks on standard error, so standard output stays clean.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${ASSAY_BUILD:-$root/build}

# GCC 16 and CMake 4.4 are the user's to provide.
build_packages=(make binutils libbenchmark-dev libboost-dev libcli11-dev libeigen3-dev libelf-dev
  libfmt-dev libjs-chart.js libxxhash-dev nlohmann-json3-dev zlib1g-dev)

# What the checks need beyond those.
# shellcheck disable=SC2034
{
  test_packages=(libgtest-dev libgmock-dev libopenmpi-dev locales openmpi-bin)
  lint_packages=(clang-format-22 clang-tidy-22 libomp-22-dev python3-venv shellcheck)
  export_packages=(jq libbenchmark-tools python3-scipy texlive-latex-base)
  browser_packages=(chromium fonts-dejavu-core)
}

# Installs those of the Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu, so make sure you have the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}${as_root[*]:+ (through sudo)}" >&2
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# build_target TARGET [CMAKE_OPTIONS...]. It prints the build's log only if the build fails.
build_target() {
  local target=$1 log=$build/build.log
  shift
  install_packages "${build_packages[@]}"
  if [[ ! -e $build/bin/bench ]] || (($#)); then
    echo "Building in $build; the first time takes a few minutes" >&2
    cmake -S "$root" -B "$build" --log-level=STATUS "$@" >&2
  fi
  cmake --build "$build" --target "$target" --parallel "$(nproc)" >"$log" 2>&1 </dev/null || {
    cat "$log" >&2
    return 1
  }
}

# python_with NAME PACKAGES...: puts a virtual environment with those packages first on PATH.
python_with() {
  local environment=$build/python-$1
  shift
  if [[ ! -x $environment/bin/pip ]]; then
    install_packages python3-venv
    python3 -m venv "$environment"
  fi
  "$environment/bin/pip" install --quiet --disable-pip-version-check "$@" >&2
  PATH=$environment/bin:$PATH
}

# Runs the `bazel` on PATH, or else installs Bazel 7 in the build folder and runs that.
bazel_7() {
  local prefix=$build/bazel
  if command -v bazel >/dev/null; then
    bazel "$@"
    return
  fi
  if [[ ! -x $prefix/bin/bazel ]]; then
    echo "Installing Bazel in $prefix, with micromamba" >&2
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge bazel=7.7.1 >&2
  fi
  JAVA_HOME=$prefix/lib/jvm "$prefix/bin/bazel" "$@"
}
