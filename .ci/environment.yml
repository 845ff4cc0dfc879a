name: kerma-lint
channels: [conda-forge, nodefaults]
dependencies:
  - clang-tools=22
  - clang-22            # its built-in headers
  - clang-format=22
  - shellcheck
  - ruff=0.16
  - mypy=2
