#!/bin/sh
# Gradescope runs this once, as root, when it builds the autograder's image.
set -eu

if ! command -v gcc >/dev/null || [ ! -e /usr/include/stdio.h ]; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install -y --no-install-recommends gcc libc6-dev
fi

# Install here anything else that the suite's reference needs.
