package dev.warren.container;

import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Lays out Arquillian's Liberty before Arquillian starts it. Inside that server it does nothing. */
public class ServerLayoutExtension implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
        if (System.getProperty("wlp.install.dir") == null) {
            ContainerFixture.prepare();
        }
    }
}
