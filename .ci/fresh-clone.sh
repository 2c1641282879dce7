#!/usr/bin/env bash
# Clones the last commit, runs the sample from it, installs its jars, and runs an outside application against them.
set -euo pipefail
cd "$(dirname "$0")/.."

source .ci/common.sh
# A user's build has no lint profile.
unset CI

clone=$scratch/clone

check_sample() {
  local log=$scratch/sample.log maven url
  (cd "$clone" && SERVER_PORT=0 exec mvn -B -q -pl sample-app -am spring-boot:run) >"$log" 2>&1 &
  maven=$!
  await_line "$maven" "$log" 'Press Ctrl-C' || fail "The sample did not start: $(cat "$log")"
  url=$(grep -om1 'http://127.0.0.1:[0-9]*' "$log")
  curl -fsS --noproxy '*' -X POST "$url/load?count=1000"
  curl -fsS --noproxy '*' -w '\n' "$url/users/1000"
  [[ $(curl -fsS --noproxy '*' "$url/actuator/shardring" | grep -o '"UP"' | wc -l) == 3 ]] ||
    fail 'The sample does not show three nodes that are up.'
  curl -fsS --noproxy '*' -X POST "$url/grow?count=1000" -H 'Content-Type: application/json' >"$scratch/grow.log"
  grep 'No read missed' "$scratch/grow.log" || fail "The sample did not grow: $(cat "$scratch/grow.log")"
  kill "$maven"
  wait "$maven" || true
}

# Adds the new server's port to ports. A server whose port is taken ends at once, and another port is tried.
start_node() {
  local attempt port directory
  for attempt in 1 2 3 4 5; do
    port=$((22000 + RANDOM % 10000))
    directory=$(mktemp -dp "$scratch")
    redis-server --bind 127.0.0.1 --port "$port" --save '' --dir "$directory" >"$directory/log" 2>&1 &
    if await_line $! "$directory/log" 'Ready to accept connections'; then
      ports+=("$port")
      return
    fi
  done
  fail "redis-server did not start in $attempt attempts: $(cat "$directory/log")"
}

check_consumer() {
  local boot=$1 app=$scratch/consumer-$1 ports=() port nodes=
  cp -r "$clone/.ci/consumer" "$app"
  sed -i "s/BOOT_VERSION/$boot/; s/SHARDRING_VERSION/$version/" "$app/pom.xml"
  (cd "$app" && mvn -B -q package)
  for _ in a b c; do
    start_node
    nodes+=${nodes:+,}127.0.0.1:${ports[-1]}
  done
  timeout 120 java -jar "$app/target/consumer.jar" "--sharding.redis.nodes=$nodes"
  for port in "${ports[@]}"; do
    [[ -n $(redis-cli -h 127.0.0.1 -p "$port" keys 'template:*') ]] || fail "The node on port $port got no keys."
  done
}

git clone -q . "$clone"

step 'Run the sample'
check_sample

step 'Install the jars'
(cd "$clone" && mvn -B -q install -DskipTests)
version=$(sed -n 's/^version=//p' "$clone/sharding-core/target/maven-archiver/pom.properties")

for boot in 4.0.10 4.2.0; do
  step "Run an outside application on Spring Boot $boot"
  check_consumer "$boot"
done
