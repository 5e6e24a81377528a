# deploy/make-secrets deploy/secrets HOSTNAME
# docker compose -f deploy/compose.yaml up --build
name: facet

services:
  facet:
    image: facet:gpu
    build: {context: .., dockerfile: deploy/Dockerfile, target: gpu}
    ports: ["50051:50051"]
    environment:
      FACET_TLS_CERT: /run/secrets/certificate
      FACET_TLS_KEY: /run/secrets/key
      FACET_TOKEN_FILE: /run/secrets/tokens
      FACET_METRICS: 0.0.0.0:9464
    secrets: [certificate, key, tokens]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu]}]
    restart: unless-stopped
    stop_grace_period: 30s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  prometheus:
    image: prom/prometheus:v2.53.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - metrics:/prometheus
    restart: unless-stopped

secrets:
  certificate: {file: secrets/server.pem}
  key: {file: secrets/server.key}
  tokens: {file: secrets/token}

volumes:
  metrics:
