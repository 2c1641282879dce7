# Shared by the scripts here: messages, waiting, and a scratch directory and child processes that end with the script.

scratch=$(mktemp -d)

clean_up() {
  local running
  running=$(jobs -pr)
  if [[ -n $running ]]; then
    kill $running 2>/dev/null || true
    wait
  fi
  rm -rf "$scratch"
}
trap clean_up EXIT

step() {
  printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
}

fail() {
  echo "$1" >&2
  exit 1
}

# await_line PID LOG TEXT: succeeds once LOG holds TEXT; fails if the process ends first, or after three minutes.
await_line() {
  local deadline=$((SECONDS + 180))
  until grep -qsF "$3" "$2"; do
    kill -0 "$1" 2>/dev/null && ((SECONDS < deadline)) || return 1
    sleep 0.1
  done
}
