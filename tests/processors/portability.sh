#!/usr/bin/env bash
# Checks the runtime's kernels on every instruction set and under ThreadSanitizer, builds it with Clang and MinGW, and
# weighs it.
set -euo pipefail
# shellcheck source=tests/processors/builds.sh
source "$(dirname "${BASH_SOURCE[0]}")/builds.sh"
most_bytes=300000

# check BUILD COMPILER FLAG RUNNER...
check() {
    "$2" -std=c++20 -O1 -pthread "$3" -I"$root/include" "$root/tests/processors/self_check.cpp" \
        "$builds/$1/libsupple_runtime.a" -o "$builds/$1/self_check"
    for model in "$root"/tests/runtime/stored/version1{,-physics}.supple; do
        printf '%s, ' "$1"
        "${@:4}" "$builds/$1/self_check" "$model"
    done
}

build_for_every_processor
check scalar g++ -g0
check native g++ -g0 qemu-x86_64 -cpu max
check arm aarch64-linux-gnu-g++ -static qemu-aarch64
build clang -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_CXX_FLAGS=-fsanitize=thread \
    -DCMAKE_EXE_LINKER_FLAGS=-fsanitize=thread
check clang clang++-22 -fsanitize=thread
build windows -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 -DHIGHWAY_INCLUDE_DIR="$builds/include" \
    -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++

# All of it, linked as C.
library=$builds/native/libsupple.so
gcc -shared -s -Wl,--no-undefined,-Bsymbolic,--whole-archive "$builds/native/libsupple_runtime.a" -Wl,--no-whole-archive \
    -lm -o "$library"
bytes=$(stat -c %s "$library")
echo "The stripped runtime takes $bytes bytes."
((bytes < most_bytes))
