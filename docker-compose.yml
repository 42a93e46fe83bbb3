# `docker compose up` runs one container. docs/course.md explains the profile `course`.
x-process: &process
  build: .
  profiles: [course]
  environment:
    CHALKNET_DATABASE_URL: postgresql://chalknet@postgres/chalknet
    PGPASSWORD: ${CHALKNET_DATABASE_PASSWORD:-}
    CHALKNET_PUBLIC_URL: ${CHALKNET_PUBLIC_URL:-}
    FORWARDED_ALLOW_IPS: "*" # only nginx can reach these, and it says who the client is
  depends_on:
    postgres: { condition: service_healthy }
  restart: unless-stopped

services:
  chalknet:
    build: .
    ports:
      # Only this machine can connect. Write "8000:8000" to let the network in.
      - "127.0.0.1:8000:8000"
    volumes:
      - data:/data
    restart: unless-stopped

  nginx:
    image: nginx:stable
    profiles: [course]
    ports:
      - "127.0.0.1:8080:8080"
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/nginx.conf:ro
      - ./deploy/chalknet.conf:/etc/nginx/chalknet.conf:ro
    depends_on: [chalknet-1, chalknet-2, chalknet-3]
    restart: unless-stopped

  chalknet-1: *process
  chalknet-2: *process
  chalknet-3: *process

  postgres:
    image: postgres:17
    profiles: [course]
    environment:
      POSTGRES_USER: chalknet
      POSTGRES_PASSWORD: ${CHALKNET_DATABASE_PASSWORD:-} # without one, it refuses to start
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=chalknet]
      interval: 3s
      retries: 20
    restart: unless-stopped

volumes:
  data:
  postgres:
