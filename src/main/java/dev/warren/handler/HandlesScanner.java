package dev.warren.handler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.warren.Handles;
import dev.warren.config.Packaging;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Singleton;
import jakarta.servlet.ServletContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * Reports the classes in the WAR that refer to {@link Handles}, as CDI sees only those that it discovers. A
 * {@code ServletContainerInitializer} would be told of them, but on a server without the servlet feature it keeps the
 * application from starting, with no message.
 */
@Singleton
class HandlesScanner {
    private static final Logger LOG = Logger.getLogger(HandlesScanner.class.getName());
    private static final String CLASSES = "/WEB-INF/classes/";
    private static final String DESCRIPTOR = Handles.class.descriptorString();

    void report(@Observes @Initialized(ApplicationScoped.class) ServletContext war, BeanManager beans)
            throws IOException {
        if (Packaging.STOCK) {
            return;
        }
        List<String> files = new ArrayList<>();
        scan(war, CLASSES, files);
        scan(war, "/WEB-INF/lib/", files);
        for (String file : files) {
            String name = file.replaceFirst("\\.class$", "").replace('/', '.');
            try {
                beans.getExtension(HandlesExtension.class).found(Class.forName(name, false, war.getClassLoader()));
            } catch (ClassNotFoundException | LinkageError e) {
                LOG.log(Level.WARNING, name + " refers to @Handles, but cannot be loaded", e);
            }
        }
    }

    private static void scan(ServletContext war, String path, List<String> found) throws IOException {
        if (path.endsWith("/")) {
            for (String child : requireNonNullElse(war.getResourcePaths(path), Set.<String>of())) {
                scan(war, child, found);
            }
        } else if (path.startsWith(CLASSES) && path.endsWith(".class")) {
            try (InputStream content = war.getResourceAsStream(path)) {
                check(path.substring(CLASSES.length()), content, found);
            }
        } else if (path.endsWith(".jar")) {
            // In dev mode, a module of the same build is a folder under this name, and has no stream.
            InputStream bytes = requireNonNullElse(war.getResourceAsStream(path), InputStream.nullInputStream());
            try (ZipInputStream jar = new ZipInputStream(bytes)) {
                for (ZipEntry entry = jar.getNextEntry(); entry != null; entry = jar.getNextEntry()) {
                    check(entry.getName(), jar, found);
                }
            }
        }
    }

    private static void check(String file, InputStream content, List<String> found) throws IOException {
        if (file.endsWith(".class")
                && !file.startsWith("dev/warren/")
                && new String(content.readAllBytes(), ISO_8859_1).contains(DESCRIPTOR)) {
            found.add(file);
        }
    }
}
