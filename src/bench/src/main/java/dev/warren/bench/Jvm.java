package dev.warren.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.bench.peers.Commands;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;

/** A contender's process. It ends with the driver. */
final class Jvm {
    static final Path TOOLS = Path.of(System.getProperty("java.home"), "bin");

    private final Path log;
    private final Process process;
    private int commands;

    Jvm(ProcessBuilder command, Path log) throws IOException {
        this.log = log;
        process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::kill));
    }

    /** Below the range that the system gives to outgoing connections, so that none takes it during a restart. */
    static int freePort() {
        while (true) {
            int port = ThreadLocalRandom.current().nextInt(12_000, 32_000);
            try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (IOException taken) {
                // Try another.
            }
        }
    }

    /** Waits for a condition whose check may fail to connect at first. It checks seldom, so as not to slow a start. */
    void await(String what, Callable<Boolean> condition) throws Exception {
        Waiting.untilNone(what, () -> {
            requireAlive();
            try {
                return condition.call() ? 0L : 1L;
            } catch (IOException notYet) {
                return 1L;
            }
        });
    }

    void requireAlive() {
        if (!process.isAlive()) {
            throw new IllegalStateException("The process ended with status " + process.exitValue() + "; see " + log);
        }
    }

    boolean isAlive() {
        return process.isAlive();
    }

    boolean hasLogged(String text) throws IOException {
        return Files.readString(log, ISO_8859_1).contains(text);
    }

    /** Sends a peer a command, and returns when it has been carried out. */
    void command(String line) throws Exception {
        process.getOutputStream().write((line + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
        String done = Commands.doneLine(++commands);
        Waiting.until("a peer to " + line, () -> {
            requireAlive();
            return hasLogged(done);
        });
    }

    long pid() {
        return process.pid();
    }

    Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    double residentMegabytes() throws IOException {
        requireAlive();
        String status = Files.readString(Path.of("/proc/" + pid() + "/status"));
        return Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1")) * 1024 / 1e6;
    }

    void stop() {
        process.destroy();
        process.onExit().join();
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }
}
