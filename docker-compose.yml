# docs/operations.md says how to run this. Passwords and settings go in `.env`.
x-chromatell: &chromatell
  build: .
  restart: unless-stopped
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: .env
  logging: &logging
    driver: local # which rotates

x-settings: &settings
  CHROMATELL_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379
  CHROMATELL_DATABASE_URL: postgresql+psycopg://chromatell@postgres/chromatell
  PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
  CHROMATELL_LOG_LEVEL: ${CHROMATELL_LOG_LEVEL:-info}

services:
  api:
    <<: *chromatell
    command: [serve, --workers=0]
    environment:
      <<: *settings
      CHROMATELL_PORT: "8350"
      CHROMATELL_ADMIN_PASSWORD: ${CHROMATELL_ADMIN_PASSWORD:?set it in .env}
    ports: ["${PUBLISH:-127.0.0.1:8350}:8350"]
    volumes: [/tmp]
    depends_on:
      redis: { condition: service_healthy }
      postgres: { condition: service_healthy }
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import os, urllib.request as web; web.urlopen('http://127.0.0.1:%s/healthz' % os.environ['CHROMATELL_PORT'])
      interval: 10s
      timeout: 10s
      start_period: 60s

  worker:
    <<: *chromatell
    command: [worker]
    environment:
      <<: *settings
      CHROMATELL_WORKERS: "1" # so that `--scale worker=N` takes N cores
      CHROMATELL_ADMIN_PASSWORD: ""
      CHROMATELL_API_KEY: ""
    volumes: [/tmp, "backbone:/cache"]
    stop_grace_period: 30s
    depends_on:
      api: { condition: service_healthy }
    healthcheck:
      test: [CMD, chromatell, worker, --probe]
      interval: 60s
      timeout: 20s
      start_period: 10m # The first start downloads the backbone.

  redis:
    image: valkey/valkey:8-alpine
    restart: unless-stopped
    logging: *logging
    # All that it holds may be lost, so it saves nothing and needs no volume.
    command:
      - valkey-server
      - --requirepass
      - ${REDIS_PASSWORD:?set it in .env}
      - --maxmemory
      - ${REDIS_MEMORY:-1gb}
      - --maxmemory-policy
      - volatile-lru
      - --save
      - ""
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]
      interval: 5s

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    logging: *logging
    environment:
      POSTGRES_USER: chromatell
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=chromatell]
      interval: 5s
      start_period: 60s

volumes:
  backbone:
  database:
