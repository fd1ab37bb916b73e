# JEVKIT_SERVER_TOKEN=... TYPESAFE_API_KEY=... docker compose -f deploy/compose.yaml up --build -d
name: jevkit
services:
  jevkit:
    image: jevkit:0.1.0
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    ports:
      - ${JEVKIT_BIND:-127.0.0.1}:8080:8080
      - ${JEVKIT_BIND:-127.0.0.1}:3001:3001
    environment:
      JEVKIT_SERVER_TOKEN: ${JEVKIT_SERVER_TOKEN:?make one with openssl rand -hex 24}
      # Passed on when they are set. Each can be given on the Settings page instead.
      TYPESAFE_API_KEY:
      AI_GATEWAY_API_KEY:
      OPENROUTER_API_KEY:
      DEFAPI_API_KEY:
      JEVKIT_SERVER_PUBLIC_URL:
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    stop_grace_period: 15s
    restart: unless-stopped
volumes:
  data:
