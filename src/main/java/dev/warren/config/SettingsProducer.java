package dev.warren.config;

import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

@Dependent
class SettingsProducer {
    @Produces
    @Singleton
    Settings settings() {
        if (Packaging.STOCK) {
            ServerVariables.check(System::getenv);
        }
        Settings settings = SettingsReader.ofApplication().settings();
        DatabaseTrust.write(settings);
        return settings;
    }
}
