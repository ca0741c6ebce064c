# PostgreSQL, a server and a worker. Put POSTGRES_PASSWORD (letters and digits) and any STUDYHALL_*
# settings in a file .env beside this one, then: docker compose up -d --build
name: studyhall

x-studyhall: &studyhall
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  init: true
  env_file: .env
  environment:
    STUDYHALL_DATABASE_URL: postgresql://studyhall:${POSTGRES_PASSWORD:?set it in .env}@database/studyhall
    # The proxy's requests arrive from Docker's gateway, and the port is published on loopback only.
    FORWARDED_ALLOW_IPS: "*"
  volumes:
    - home:/data # holds the encoder and the local model, in .cache
  depends_on:
    database:
      condition: service_healthy
  cap_drop: [ALL]
  security_opt:
    - no-new-privileges:true
    # C, C++ and Java answers need bubblewrap, and so these three. See docs/deploying.md first.
    # - seccomp=unconfined
    # - apparmor=unconfined
    # - systempaths=unconfined

services:
  database:
    image: pgvector/pgvector:pg17
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    shm_size: 256m
    environment:
      POSTGRES_USER: studyhall
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, studyhall]
      interval: 5s
      retries: 20

  server:
    <<: *studyhall
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 5m # the first start downloads the encoder

  worker:
    <<: *studyhall
    command: [worker]

volumes:
  database:
  home:
