package dev.warren.config;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Collections;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.xml.sax.InputSource;

/** Finds the application's data source, so that it need not be named twice. JPA has no portable way to ask a unit. */
final class PersistenceXml {
    private static final String DATA_SOURCES = """
            /*/*[*[local-name() = 'mapping-file' and normalize-space() = 'META-INF/warren-orm.xml']]
                /*[local-name() = 'jta-data-source']""";

    private PersistenceXml() {}

    /** That of the units with Warren's mapping, if they agree. A java: name is a component's alias, so it is not used. */
    static Optional<String> dataSource(ClassLoader loader) {
        Set<String> names = new HashSet<>();
        try {
            for (URL file : Collections.list(loader.getResources("META-INF/persistence.xml"))) {
                try (InputStream xml = file.openStream()) {
                    XPathFactory.newDefaultInstance()
                            .newXPath()
                            .evaluateExpression(DATA_SOURCES, new InputSource(xml), XPathNodes.class)
                            .forEach(node -> names.add(node.getTextContent().strip()));
                }
            }
        } catch (IOException | XPathExpressionException e) {
            throw new SettingException("META-INF/persistence.xml cannot be read: " + e.getMessage());
        }
        return names.stream()
                .filter(name -> names.size() == 1 && !name.startsWith("java:"))
                .findAny();
    }
}
