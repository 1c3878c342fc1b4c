#!/usr/bin/env bash
# Runs a command over real verbs, on Soft-RoCE in a guest of its own.
set -euo pipefail

if [[ $(uname -m) != x86_64 ]] || ! command -v qemu-system-x86_64 >/dev/null; then
    echo "All skipped: Soft-RoCE runs in a QEMU guest, which needs x86-64 and the package qemu-system-x86"
    exit 0
fi
if ! apt-cache show linux-image-amd64 >/dev/null 2>&1; then
    echo "All skipped: the guest's kernel is Debian's linux-image-amd64, which apt does not know here"
    exit 0
fi
exec "$(dirname "$0")/../../support/with-soft-roce" "$@"
