package dev.warren.library;

import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestClassOrder;

/** Warren in a team's own stack. The parts share two servers, and those that disturb them come last. */
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class LibraryIT {
    static Servers servers;

    @BeforeAll
    static void start() throws IOException {
        servers = new Servers();
        servers.start();
    }

    @AfterAll
    static void stop() throws IOException {
        servers.close();
    }

    @Nested
    @Order(1)
    class Shop extends ShopCases {}

    @Nested
    @Order(1)
    class Example extends ExampleCases {}

    @Nested
    @Order(2)
    class Channels extends ChannelCases {}

    @Nested
    @Order(2)
    class Binding extends BindingCases {}

    @Nested
    @Order(3)
    class Users extends UserCases {}

    @Nested
    @Order(4)
    class Client extends ClientCases {}

    @Nested
    @Order(4)
    class ClientPackaging extends ClientPackagingCases {}

    @Nested
    @Order(5)
    class StartUp extends StartUpCases {}

    @Nested
    @Order(5)
    class Manual extends ManualCases {}

    @Nested
    @Order(6)
    class Restart extends RestartCases {}
}
