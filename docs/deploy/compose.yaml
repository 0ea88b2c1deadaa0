# A cluster on one Docker host: three NATS servers, three nodes, and Caddy in front. It needs Compose 2.23.1 or later.
#   cd docs/deploy
#   echo "NATS_PASSWORD=$(openssl rand -hex 16)" >> .env
#   docker compose up --detach
# Play at http://localhost. With PUBLIC_URL=https://games.example.com in .env, Caddy gets that name's certificate.
name: throwdown

x-nats: &nats
  image: nats:2
  restart: unless-stopped
  networks: [store]
  configs: [{ source: nats, target: /etc/nats.conf }]

# A node waits for NATS by itself, and keeps nothing but a backup's temporary file.
x-node: &node
  image: throwdown
  pull_policy: never
  restart: unless-stopped
  networks: [store, web]
  ulimits: { nofile: 65536 }
  environment:
    THROWDOWN_NATS: nats://throwdown:${NATS_PASSWORD:?put a password of letters and digits in .env}@nats-1:4222,nats://throwdown:${NATS_PASSWORD}@nats-2:4222,nats://throwdown:${NATS_PASSWORD}@nats-3:4222
    THROWDOWN_PUBLIC_URL: ${PUBLIC_URL:-http://localhost}
    # Docker takes Caddy's address from these ranges, and no node's port is published.
    THROWDOWN_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16

services:
  nats-1: { <<: *nats, command: [--config, /etc/nats.conf, --name, nats-1], volumes: ["nats-1:/data"] }
  nats-2: { <<: *nats, command: [--config, /etc/nats.conf, --name, nats-2], volumes: ["nats-2:/data"] }
  nats-3: { <<: *nats, command: [--config, /etc/nats.conf, --name, nats-3], volumes: ["nats-3:/data"] }
  node-1: { <<: *node, build: { context: ../.., dockerfile: docs/deploy/Dockerfile } }
  node-2: *node
  node-3: *node
  caddy:
    image: caddy:2
    restart: unless-stopped
    networks: [web]
    ports: ["80:80", "443:443"]
    ulimits: { nofile: 65536 }
    configs: [{ source: caddy, target: /etc/caddy/Caddyfile }]
    volumes: ["caddy:/data"]

configs:
  nats:
    content: |
      listen: "0.0.0.0:4222"
      authorization { user: throwdown, password: "${NATS_PASSWORD}" }
      # The default syncs every two minutes, so a power cut could lose what was acknowledged.
      jetstream { store_dir: "/data", sync_interval: always }
      cluster {
        name: throwdown
        listen: "0.0.0.0:6222"
        # A container's address can change, so nodes should know only the names.
        no_advertise: true
        authorization { user: route, password: "${NATS_PASSWORD}" }
        routes: [
          "nats://route:${NATS_PASSWORD}@nats-1:6222"
          "nats://route:${NATS_PASSWORD}@nats-2:6222"
          "nats://route:${NATS_PASSWORD}@nats-3:6222"
        ]
      }
  caddy:
    content: |
      ${PUBLIC_URL:-http://localhost} {
        reverse_proxy node-1:8080 node-2:8080 node-3:8080 {
          lb_policy round_robin
          lb_try_duration 5s
          health_uri /readyz
          health_interval 2s
          health_timeout 2s
        }
      }

networks:
  store: { internal: true }
  web:

volumes:
  nats-1:
  nats-2:
  nats-3:
  caddy:
