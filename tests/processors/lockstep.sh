#!/usr/bin/env bash
# Builds the runtime as plain C++, for this x86-64 processor and for ARM, and checks that all play each model alike.
#
#   tests/processors/lockstep.sh [MODEL...]
set -euo pipefail
# shellcheck source=tests/processors/builds.sh
source "$(dirname "${BASH_SOURCE[0]}")/builds.sh"
(($# > 0)) || set -- "$root"/tests/runtime/stored/*.supple
build_for_every_processor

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
