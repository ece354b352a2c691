# First run "mvn package liberty:create", which builds the WAR and fetches the PostgreSQL driver.
FROM icr.io/appcafe/open-liberty:full-java17-openj9-ubi
COPY --chown=1001:0 src/main/liberty/config/ /config/
COPY --chown=1001:0 target/liberty/wlp/usr/servers/defaultServer/jdbc/ /config/jdbc/
COPY --chown=1001:0 target/app.war /config/apps/
ENV HTTP_HOST=* HTTP_PORT=9080
