# shellcheck shell=bash
# Finds the conda tool on PATH, and keeps an environment in step with its file.

conda=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "Kerma gets its libraries with micromamba, mamba or conda: install one (see https://mamba.readthedocs.io) and run this again." >&2
    exit 1
}

# conda holds back a command's output unless it is told not to.
run_flags=()
if [[ $(basename "$conda") == conda ]]; then
    run_flags+=(--no-capture-output)
fi

# in_environment COMMAND...   runs it with the project's compilers and libraries
project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
in_environment() { "$conda" run "${run_flags[@]}" -p "$project/.env" "$@"; }

# provide_environment FOLDER FILE
provide_environment() {
    if cmp -s "$2" "$1/made-from.yml"; then
        return
    fi
    echo "Installing the packages of $2 into $1" >&2
    rm -rf "$1"
    "$conda" env create --quiet --yes -p "$1" -f "$2"
    cp "$2" "$1/made-from.yml"
}
