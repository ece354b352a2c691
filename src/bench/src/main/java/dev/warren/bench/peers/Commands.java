package dev.warren.bench.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;

/** The driver starts and stops a peer's consumers with lines on its standard input: {@code start QUEUE}, {@code stop}. */
final class Commands {
    /** The most messages in one transaction, for the peers that batch. */
    static final int BATCH = Integer.getInteger("bench.batch");

    interface Starter {
        AutoCloseable consume(String queue) throws Exception;
    }

    private Commands() {}

    /** Ends the process when the driver is gone. */
    static void obey(Starter starter) throws Exception {
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        AutoCloseable consumers = () -> {};
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            consumers.close();
            consumers = line.equals("stop") ? () -> {} : starter.consume(line.substring("start ".length()));
        }
        System.exit(0);
    }
}
