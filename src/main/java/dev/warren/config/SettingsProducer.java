package dev.warren.config;

import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;

@Dependent
class SettingsProducer {
    @Produces
    @Singleton
    Settings settings() {
        if (Packaging.STOCK) {
            ServerVariables.check(System::getenv);
        }
        Settings settings = SettingsReader.ofApplication().settings();
        // The console reads these only at its first request.
        var unused = List.of(OidcSettings.read(settings), settings.consoleOrigin());
        DatabaseTrust.write(settings);
        return settings;
    }
}
