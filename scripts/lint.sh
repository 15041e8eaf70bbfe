#!/usr/bin/env bash
# usage: lint.sh lint|format [FILE...], from the root of the repository. Call it through ./run.
set -euo pipefail

mode=$1
shift
if (($#)); then
  files=("$@")
else
  mapfile -t files < <(find . \( -path './build*' -o -path './.*' ! -path './.ci*' \) -prune \
    -o -type f -printf '%P\n' | sort)
fi

# for_files PATTERN COMMAND...: runs the command on the files whose path matches, if there are any.
for_files() {
  local pattern=$1 file matching=()
  shift
  for file in "${files[@]}"; do
    if [[ -f $file && $file =~ $pattern ]]; then matching+=("$file"); fi
  done
  ((${#matching[@]} == 0)) || "$@" "${matching[@]}"
}

if [[ $mode == format ]]; then
  for_files '\.[ch]pp$' clang-format-22 -i
  for_files '\.pyi?$' .venv/bin/ruff format --quiet
  exit
fi

for_files '\.[ch]pp$' clang-format-22 --dry-run --Werror
for_files '(\.sh|^run|^\.ci/run)$' shellcheck --external-sources
# Debian's modules are there, whichever Node.js is installed.
export NODE_PATH=/usr/share/nodejs
for_files '\.js$' /usr/bin/eslint --format unix
for_files '\.css$' node scripts/check_css.js
for_files '\.pyi?$' .venv/bin/ruff format --quiet --diff
for_files '\.pyi?$' .venv/bin/ruff check --quiet
# Examples go apart, as some are named like benchmarks.
for folders in 'bench|python|scripts' examples; do
  for_files "^($folders)/.*\.pyi?$" .venv/bin/python -m mypy --no-error-summary
done
for_files '^(cli|include|python|src)/.*\.[ch]pp$' .venv/bin/python scripts/check_layers.py
for_files '\.cpp$' .venv/bin/python scripts/tidy.py
echo "Lint passed."
