# shellcheck shell=bash
# What the two builders share. Sets root, out, KERMA_VERSION, and puts their tools on PATH.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
out=$root/build/installer
# shellcheck source=.ci/conda.sh
source "$root/.ci/conda.sh"

mkdir -p "$out"
provide_environment "$out/tools" "$root/installer/environment.yml"
export PATH=$out/tools/bin:$PATH

KERMA_VERSION=$(sed -nE 's/^project\(Kerma VERSION ([0-9.]+).*/\1/p' "$root/CMakeLists.txt")
export KERMA_VERSION
