# The application with its broker and database. README.md says how to start it.
x-services: &services
  WARREN_BROKER_URI: amqp://app:${BROKER_PASSWORD:?set it in .env}@broker
  WARREN_DB_URL: jdbc:postgresql://database/app
  WARREN_DB_USER: app
  WARREN_DB_PASSWORD: ${DB_PASSWORD:?set it in .env}

services:
  app:
    build: .
    ports: ["127.0.0.1:9081:9080"]
    environment:
      <<: *services
      CARRIER_URL:
    # Warren gives the messages in flight 25 seconds. It also waits for the broker and the database by itself.
    stop_grace_period: 60s
    depends_on: [broker, database]

  console:
    profiles: [console]
    # Made by "docker build -t warren ." in Warren's checkout.
    image: warren
    pull_policy: never
    ports: ["127.0.0.1:9080:9080"]
    environment:
      <<: *services
      WARREN_ADMIN_PASSWORD:

  broker:
    image: rabbitmq:4.2
    # RabbitMQ finds its data by this name.
    hostname: broker
    environment:
      RABBITMQ_DEFAULT_USER: app
      RABBITMQ_DEFAULT_PASS: ${BROKER_PASSWORD}
    volumes: ["broker:/var/lib/rabbitmq"]

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: app
      POSTGRES_PASSWORD: ${DB_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]

volumes:
  broker:
  database:
