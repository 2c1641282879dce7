# Installs whatever the checks need and the machine lacks.

# Debian puts nutcracker here.
export PATH="$PATH:/usr/sbin"

install_debian_packages() {
  local missing=() entry
  for entry in javac:default-jdk-headless mvn:maven git:git curl:curl openssl:openssl \
    redis-server:redis-server redis-cli:redis-tools nutcracker:nutcracker \
    chromium:chromium chromedriver:chromium-driver php:php-cli; do
    command -v "${entry%:*}" >/dev/null || missing+=("${entry#*:}")
  done
  php -r 'new Redis();' >/dev/null 2>&1 || missing+=(php-redis)
  /usr/bin/python3 -c 'import redis' 2>/dev/null || missing+=(python3-redis)
  ((${#missing[@]} > 0)) || return 0
  (
    # The tests start their own servers, so keep the packages from starting theirs.
    policy=/usr/sbin/policy-rc.d
    if [[ ! -e $policy ]]; then
      trap 'rm -f "$policy"' EXIT
      printf '#!/bin/sh\nexit 101\n' >"$policy"
      chmod +x "$policy"
    fi
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
  )
}

# Sets other_servers to the paths of the programs.
install_other_servers() {
  local cache=${XDG_CACHE_HOME:-$HOME/.cache}/shardring/servers package prefix server
  other_servers=()
  for package in redis-server=6.2.6 redis-server=8.8.0 valkey-server=9.1.0; do
    prefix=$cache/${package/=/-}
    server=$prefix/bin/${package%=*}
    if ! "$server" --version >/dev/null 2>&1; then
      command -v micromamba >/dev/null || fail "Installing $package needs micromamba. Put it on the PATH."
      rm -rf "$prefix"
      micromamba create -y -q -p "$prefix" -c conda-forge "$package"
    fi
    other_servers+=("$server")
  done
}
