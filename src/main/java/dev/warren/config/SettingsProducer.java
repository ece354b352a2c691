package dev.warren.config;

import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.config.ConfigProvider;

@Dependent
class SettingsProducer {
    @Produces
    @Singleton
    Settings settings() {
        if (Packaging.STOCK) {
            ServerVariables.check(System::getenv);
        }
        Settings settings = new SettingsReader(
                        ConfigProvider.getConfig(), Thread.currentThread().getContextClassLoader())
                .settings();
        DatabaseTrust.write(settings);
        return settings;
    }
}
