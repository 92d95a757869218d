#!/bin/sh
# Gradescope runs this once, as root, when it builds the autograder's image.
set -eu

# The image's own gcc is 11, which cannot make an unset variable 0, so marks would differ from yours.
export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends PACKAGES

# Install here anything else that the suite's reference needs.
