# docker compose up --detach --scale worker=3
# See docs/fleet.md#docker.
name: ralph-fleet

x-lasting: &lasting
  restart: unless-stopped
  init: true

x-health: &health
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 60s

services:
  # Makes each password at the first start, and keeps it from then on.
  secrets:
    build: { context: ., target: server }
    command:
      - sh
      - -ec
      - |
        for name in postgres redis; do
          [ -s /secrets/$$name ] || node -p 'crypto.randomBytes(32).toString("hex")' > /secrets/$$name
        done
    volumes: [secrets:/secrets]
    network_mode: none

  postgres:
    <<: *lasting
    image: postgres:17
    environment:
      POSTGRES_USER: ralph
      POSTGRES_DB: ralph
      POSTGRES_PASSWORD_FILE: /secrets/postgres
    volumes: [postgres:/var/lib/postgresql/data, secrets:/secrets:ro]
    networks: [stores]
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, ralph]

  # Holds nothing that the server cannot put back, and so saves nothing.
  redis:
    <<: *lasting
    image: redis:7
    user: redis
    command:
      [
        sh,
        -ec,
        'printf "requirepass %s\nsave \"\"\n" "$$(cat /secrets/redis)" > /tmp/redis.conf; exec redis-server /tmp/redis.conf',
      ]
    volumes: [secrets:/secrets:ro]
    networks: [stores]
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck:
      <<: *health
      test: [CMD-SHELL, 'REDISCLI_AUTH="$$(cat /secrets/redis)" redis-cli ping | grep -q PONG']

  server:
    <<: *lasting
    build: { context: ., target: server }
    command:
      - sh
      - -ec
      - |
        export RALPH_FLEET_DATABASE_URL="postgresql://ralph:$$(cat /secrets/postgres)@postgres/ralph"
        export RALPH_FLEET_REDIS_URL="redis://:$$(cat /secrets/redis)@redis"
        exec ralph-fleet serve --host 0.0.0.0 --port 4747 --slots 0
    environment:
      RALPH_FLEET_HOME: /data
      RALPH_FLEET_JOIN_FILE: /join/token
      RALPH_FLEET_PUBLIC_URL: ${RALPH_FLEET_PUBLIC_URL:-http://localhost:4747}
      # Only behind a proxy: visitors of a published port may come from Docker's addresses too, and could then name any.
      RALPH_FLEET_TRUSTED_PROXIES: ${RALPH_FLEET_TRUSTED_PROXIES:-}
    volumes: [server:/data, join:/join, secrets:/secrets:ro]
    networks: [default, stores]
    ports: ["${RALPH_FLEET_PUBLISH:-127.0.0.1:4747}:4747"]
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    stop_grace_period: 1m
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      <<: *health
      test: [CMD, node, -e, 'fetch("http://127.0.0.1:4747/api/health").then(({ ok }) => process.exit(ok ? 0 : 1))']

  # Each copy takes a folder of its own in the one volume, and finds it again after a restart.
  worker:
    <<: *lasting
    build: { context: ., target: worker }
    command: [ralph-fleet, worker, --url, "http://server:4747", --slots, "${RALPH_FLEET_WORKER_SLOTS:-2}"]
    environment:
      RALPH_FLEET_HOME: /data
      RALPH_FLEET_WORKER_TOKEN_FILE: /join/token
      RALPH_FLEET_HEALTH_FILE: /tmp/heard-from-server
    volumes: [workers:/data, join:/join:ro]
    cap_drop: [ALL]
    # bubblewrap needs no capability. Docker's defaults keep it from making a user namespace (seccomp), from
    # mounting in it (AppArmor), and from having a /proc of its own (the masked system paths).
    security_opt: [no-new-privileges:true, seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
    # It finishes its jobs first.
    stop_grace_period: 35m
    depends_on:
      server: { condition: service_healthy }
    healthcheck:
      <<: *health
      test: [CMD-SHELL, 'find "$$RALPH_FLEET_HEALTH_FILE" -mmin -1 | grep -q .']

  caddy:
    <<: *lasting
    profiles: [https]
    image: caddy:2
    command: [caddy, reverse-proxy, --from, "${RALPH_FLEET_PUBLIC_URL:-https://localhost}", --to, "server:4747"]
    ports: ["80:80", "443:443"]
    volumes: [caddy:/data]
    depends_on:
      server: { condition: service_healthy }
    healthcheck:
      <<: *health
      test: [CMD, nc, -z, 127.0.0.1, "443"]

networks:
  # Workers are not on it.
  stores:
    internal: true

volumes:
  secrets:
  join:
  postgres:
  server:
  workers:
  caddy:
