# Warren with RabbitMQ, PostgreSQL and a mail catcher, running the demo's queues. See docs/deploy.md.
name: warren

services:
  warren:
    build: .
    restart: unless-stopped
    # Longer than warren.shutdown.timeout, so that work in flight can finish.
    stop_grace_period: 60s
    ports:
      - 127.0.0.1:${WARREN_HTTP_PORT:-9080}:9080
    environment:
      WARREN_CONFIG: /etc/warren/warren.properties
      WARREN_BROKER_URI: amqp://warren:${WARREN_BROKER_PASSWORD:?set it in .env}@rabbitmq:5672
      WARREN_BROKER_MANAGEMENT_URI: http://warren:${WARREN_BROKER_PASSWORD:?set it in .env}@rabbitmq:15672
      WARREN_DB_URL: jdbc:postgresql://postgres:5432/warren
      WARREN_DB_USER: warren
      WARREN_DB_PASSWORD: ${WARREN_DB_PASSWORD:?set it in .env}
      WARREN_SMTP_HOST: mail
      WARREN_SMTP_PORT: "1025"
      WARREN_SMTP_TLS: none
      WARREN_ADMIN_PASSWORD: ${WARREN_ADMIN_PASSWORD:?set it in .env}
      # Passed on if set. A user without a password cannot log in.
      WARREN_VIEWER_PASSWORD:
      WARREN_PUBLISHER_PASSWORD:
    volumes:
      - ./src/dev/demo/warren.properties:/etc/warren/warren.properties:ro
    depends_on:
      rabbitmq:
        condition: service_healthy
      postgres:
        condition: service_healthy

  rabbitmq:
    image: rabbitmq:4.2-management
    restart: unless-stopped
    # The broker files its data under its host name.
    hostname: rabbitmq
    # A health check run as root could create the Erlang cookie first, and lock the broker out.
    user: rabbitmq
    environment:
      RABBITMQ_DEFAULT_USER: warren
      RABBITMQ_DEFAULT_PASS: ${WARREN_BROKER_PASSWORD:?set it in .env}
    configs:
      - source: rabbitmq-plugins
        target: /etc/rabbitmq/enabled_plugins
    volumes:
      - rabbitmq:/var/lib/rabbitmq
    healthcheck:
      test: [CMD, rabbitmq-diagnostics, --quiet, check_port_listener, "5672"]
      interval: 10s
      timeout: 10s
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: warren
      POSTGRES_PASSWORD: ${WARREN_DB_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./src/dev/demo/orders.sql:/docker-entrypoint-initdb.d/orders.sql:ro
    healthcheck:
      # Over TCP, which stays closed while the image is still creating the database.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=warren]
      interval: 5s
      start_period: 60s

  mail:
    image: axllent/mailpit:v1.30
    restart: unless-stopped
    ports:
      - 127.0.0.1:8025:8025

configs:
  rabbitmq-plugins:
    content: "[rabbitmq_management,rabbitmq_consistent_hash_exchange]."

volumes:
  rabbitmq:
  postgres:
