package dev.warren.testing;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The stock WAR as the build made it, and that WAR with an application's classes added. */
public final class Wars {
    public static final Path STOCK = Path.of("target/warren.war").toAbsolutePath();

    private static final Map<String, Path> BUILT = new HashMap<>();

    private Wars() {}

    public static WebArchive archiveWith(Class<?> inPackage) {
        return ShrinkWrap.create(org.jboss.shrinkwrap.api.importer.ZipImporter.class, "warren.war")
                .importFrom(STOCK.toFile())
                .as(WebArchive.class)
                .addPackage(inPackage.getPackage());
    }

    /** Adds every class of those classes' packages. */
    public static synchronized Path with(Class<?> inPackage, Class<?>... inOthers) {
        return BUILT.computeIfAbsent(inPackage.getPackageName() + "-" + Arrays.hashCode(inOthers), name -> {
            // Another JVM of the same run may build the same one.
            Path file =
                    STOCK.resolveSibling(name + "-" + ProcessHandle.current().pid() + ".war");
            file.toFile().deleteOnExit();
            WebArchive archive = archiveWith(inPackage);
            Arrays.stream(inOthers).map(Class::getPackage).forEach(archive::addPackage);
            archive.as(ZipExporter.class).exportTo(file.toFile(), true);
            return file;
        });
    }
}
