#!/usr/bin/env bash
# Builds the runtime as plain C++, for this x86-64 processor and for ARM, and checks that all play each model alike.
#
#   tests/processors/lockstep.sh [MODEL...]
set -euo pipefail
root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
builds=$root/build-lockstep
(($# > 0)) || set -- "$root"/tests/runtime/stored/*.supple

build() {
    cmake -S "$root" -B "$builds/$1" -G Ninja -DSUPPLE_BUILD_TOOLS=OFF "${@:2}" >/dev/null
    cmake --build "$builds/$1" --target lockstep >&2
}

# The cross compiler must see Highway's headers, and none of this machine's others.
mkdir -p "$builds/include"
ln -sfn /usr/include/hwy "$builds/include/hwy"
build native
build scalar -DSUPPLE_SCALAR=ON
build arm -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc \
    -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_EXE_LINKER_FLAGS=-static -DHIGHWAY_INCLUDE_DIR="$builds/include"

for model in "$@"; do
    hashes=$(
        "$builds/scalar/examples/lockstep" "$model" &&
            "$builds/native/examples/lockstep" "$model" &&
            qemu-x86_64 -cpu core2duo "$builds/native/examples/lockstep" "$model" &&
            qemu-x86_64 -cpu max "$builds/native/examples/lockstep" "$model" &&
            qemu-aarch64 "$builds/arm/examples/lockstep" "$model"
    )
    printf '%s\n%s\n' "$model" "$hashes"
    if (($(cut -d' ' -f1 <<<"$hashes" | sort -u | wc -l) != 1)); then
        echo "error: the processors disagree on $model" >&2
        exit 1
    fi
done
