# shellcheck shell=bash
# What the packaging scripts and CI share. Source it from the project's root.

export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_CLI_USE_MSBUILD_SERVER=0 MSBUILDDISABLENODEREUSE=1

project_version() {
    sed -n 's/^#define TW_VERSION_[A-Z]* //p' include/tinderwild/base.h | paste -sd.
}

# Shows a command's output only if it fails.
quietly() {
    local output
    if ! output=$("$@" 2>&1); then
        echo "$output" >&2
        return 1
    fi
}

# build_in FOLDER [CMAKE_OPTION]... configures and builds all of a variant of the project.
build_in() {
    local folder=$1
    shift
    quietly cmake -S . -B "$folder" -G Ninja "$@"
    quietly cmake --build "$folder"
}

# All that the C packages hold, in build-dist/linux. They are stripped: the debug information is for comparing the ABI.
build_linux_release() {
    scripts/build tinderwild-view
    build_in build-dist/linux -DTW_BUILD_SHARED=ON -DTW_BUILD_TESTS=OFF -DTW_STRICT=ON -DCMAKE_C_FLAGS=-g
}

# Puts the .NET SDK on the PATH, from conda-forge if the machine has none.
need_dotnet() {
    if command -v dotnet >/dev/null; then
        return
    fi
    export DOTNET_ROOT=$PWD/build-dist/dotnet/lib/dotnet
    export PATH=$DOTNET_ROOT:$PATH
    if [[ -x $DOTNET_ROOT/dotnet ]]; then
        return
    fi
    if ! command -v micromamba >/dev/null; then
        echo "This needs the .NET SDK 8, or micromamba to install it with." >&2
        return 1
    fi
    echo "Installing the .NET SDK into build-dist/dotnet" >&2
    quietly micromamba create --yes --prefix "$PWD/build-dist/dotnet" --channel conda-forge dotnet-sdk=8
}
