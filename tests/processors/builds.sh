# shellcheck shell=bash
# Builds of the runtime alone, each in a folder of $builds.
root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
builds=$root/build-processors

# build NAME [CMAKE ARGUMENTS]
build() {
    cmake -S "$root" -B "$builds/$1" -G Ninja -DSUPPLE_BUILD_TOOLS=OFF "${@:2}" >/dev/null
    cmake --build "$builds/$1" >&2
}

build_for_every_processor() {
    # The cross compiler must see Highway's headers, and none of this machine's others.
    mkdir -p "$builds/include"
    ln -sfn /usr/include/hwy "$builds/include/hwy"
    build native
    build scalar -DSUPPLE_SCALAR=ON
    build arm -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc \
        -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_EXE_LINKER_FLAGS=-static -DHIGHWAY_INCLUDE_DIR="$builds/include"
}
