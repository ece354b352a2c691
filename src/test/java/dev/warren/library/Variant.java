package dev.warren.library;

import static dev.warren.testing.Waiting.until;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.regex.Pattern;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** Another application that has the library, dropped into the shop's running server, which is far quicker than a start. */
final class Variant implements AutoCloseable {
    private final Servers servers;
    private final String name;
    private final WebArchive archive;
    private int logStart;

    /** The library's dependencies come from the server, so that Liberty need not scan them for each variant. */
    Variant(Servers servers, String name, String settings, Class<?>... classes) {
        this(servers, name, ShopBuild.LIBRARY, settings, classes);
    }

    Variant(Servers servers, String name, Path library, String settings, Class<?>... classes) {
        this.servers = servers;
        this.name = name;
        archive = ShrinkWrap.create(WebArchive.class)
                .addAsLibrary(library.toFile())
                .addClasses(classes)
                .addAsResource(
                        new StringAsset("config_ordinal=500\n" + settings), "META-INF/microprofile-config.properties");
    }

    /** An application that has been built already. */
    Variant(Servers servers, String name, Path war) {
        this.servers = servers;
        this.name = name;
        archive = ShrinkWrap.createFromZipFile(WebArchive.class, war.toFile());
    }

    static String unit(String name, String dataSource, boolean mapped) {
        return "<persistence-unit name='" + name + "'><jta-data-source>" + dataSource + "</jta-data-source>"
                + (mapped ? "<mapping-file>META-INF/warren-orm.xml</mapping-file>" : "") + "</persistence-unit>";
    }

    Variant units(String... units) {
        archive.addAsResource(
                new StringAsset("<persistence xmlns='https://jakarta.ee/xml/ns/persistence' version='3.0'>"
                        + String.join("", units) + "</persistence>"),
                "META-INF/persistence.xml");
        return this;
    }

    Variant file(String path, String text) {
        archive.addAsResource(new StringAsset(text), path);
        return this;
    }

    Variant jarWithoutDiscovery(Class<?> content) {
        archive.addAsLibrary(ShrinkWrap.create(JavaArchive.class, "unscanned.jar")
                .addClass(content)
                .addAsManifestResource(
                        new StringAsset("<beans xmlns='https://jakarta.ee/xml/ns/jakartaee' version='4.0'"
                                + " bean-discovery-mode='none'/>"),
                        "beans.xml"));
        return this;
    }

    /** Returns whether it started. */
    boolean deploy() throws IOException {
        logStart = servers.shop.log().length();
        Path whole = servers.shop.directory().resolve(name + ".war");
        archive.as(ZipExporter.class).exportTo(whole.toFile());
        Files.move(whole, file(), StandardCopyOption.ATOMIC_MOVE);
        Pattern ended = Pattern.compile("CWWKZ00(01I|02E|04E|12I).* " + name + "\\b");
        until(() -> ended.matcher(log()).find());
        return log().contains("CWWKZ0001I: Application " + name);
    }

    /** What the server has logged since it was deployed. */
    String log() {
        return servers.shop.log().substring(logStart);
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(file());
    }

    private Path file() {
        return servers.shop.directory().resolve("dropins/" + name + ".war");
    }
}
