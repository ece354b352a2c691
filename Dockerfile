FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 ./warren package
WORKDIR /unpacked
# jar does not restore file modes.
RUN jar xf /src/target/warren-server.zip && chmod +x wlp/bin/server

FROM eclipse-temurin:17-jre-noble
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --gid 0 --no-create-home --home-dir /var/lib/warren warren \
    && install -d -o 10001 -g 0 -m 0770 /var/lib/warren
COPY --from=build /unpacked/wlp /opt/wlp

# The server writes only under WLP_OUTPUT_DIR.
ENV WLP_OUTPUT_DIR=/var/lib/warren \
    WARREN_HTTP_HOST=* \
    WARREN_HTTP_PORT=9080
USER 10001
EXPOSE 9080
HEALTHCHECK --interval=10s --timeout=5s --start-period=120s \
    CMD curl --silent --fail --noproxy '*' --output /dev/null "http://127.0.0.1:${WARREN_HTTP_PORT}/health/ready"
CMD ["/opt/wlp/bin/server", "run", "warren"]
