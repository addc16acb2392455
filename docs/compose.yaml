# A server that only answers requests, PostgreSQL, and two sorts of worker. See workers.md.
name: assay

x-assay: &assay
  restart: unless-stopped
  depends_on:
    database:
      condition: service_healthy

x-environment: &environment
  ASSAY_DATABASE: postgres://assay@database/assay
  PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
  # One model, if any. The server needs its name, and only workers its key.
  ASSAY_MODEL: ${ASSAY_MODEL:-}
  OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}

x-with-key: &with-key
  <<: *environment
  OPENAI_API_KEY: ${OPENAI_API_KEY:-}

services:
  database:
    image: postgres:17
    restart: unless-stopped
    # Each process of Assay opens up to 30 connections.
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: assay
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=assay]
      interval: 2s
      retries: 30

  server:
    <<: *assay
    build: ..
    command: [serve, --take=none]
    environment: *environment
    ports: ["127.0.0.1:8080:8080"]
    volumes: [server:/data]

  reader:
    <<: *assay
    build: ..
    command: [worker, --run-workers=0]
    environment: *with-key
    deploy:
      replicas: 2

  runner:
    <<: *assay
    build: {context: .., target: toolchains}
    # With a model, it takes improvements too, which need both a sandbox and the model's key.
    command: [worker, "--take=run${ASSAY_MODEL:+,models}", --cache=/data]
    environment: *with-key
    volumes: [runner:/data]
    mem_limit: 8g
    pids_limit: 8192
    # The sandbox needs these: see sandbox.md.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

volumes:
  database:
  server:
  runner:
