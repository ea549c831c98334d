# A server, two workers, PostgreSQL and Chroma. Set POSTGRES_PASSWORD and VOUCH_API_TOKEN in .env first.
# Put a value that holds a $ in single quotes. See docs/deployment.md.
name: vouch

x-image: &image
  build: .
  init: true
  restart: unless-stopped

x-vouch: &vouch
  <<: *image
  env_file: .env
  environment:
    DATABASE_URL: postgresql://vouch@postgres/vouch
    # Apart from the address, so that it may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    CHROMA_URL: http://chroma:8000
    VOUCH_API_TOKEN: ${VOUCH_API_TOKEN:?set it in .env}
    VOUCH_DATA_DIR: /data
    VOUCH_QUEUE: "true"
  volumes:
    - models:/models
  shm_size: 1gb # for Chromium
  stop_grace_period: 20s
  depends_on:
    postgres:
      condition: service_healthy
    chroma:
      condition: service_started

services:
  server:
    <<: *vouch
    ports:
      - 127.0.0.1:8501:8501

  worker:
    <<: *vouch
    command: [vouch, worker]
    healthcheck:
      disable: true # it has no port; `vouch doctor` counts the workers
    deploy:
      replicas: 2

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: vouch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, vouch]
      interval: 2s
      retries: 30

  # From Vouch's own image, so that server and client are the same version.
  chroma:
    <<: *image
    command: [chroma, run, --path, /data, --host, 0.0.0.0, --port, "8000"]
    volumes:
      - chroma:/data
    healthcheck:
      disable: true # searches carry on without it

volumes:
  chroma:
  models:
  postgres:
