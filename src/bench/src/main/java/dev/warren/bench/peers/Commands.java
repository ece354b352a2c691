package dev.warren.bench.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.List;

/** The driver controls a peer's consumers with lines on its standard input: {@code start QUEUE...} and {@code stop}. */
public final class Commands {
    /** The most messages in one transaction, for the peers that batch. */
    static final int BATCH = Integer.getInteger("bench.batch", 250);

    public interface Starter {
        AutoCloseable consume(List<String> queues) throws Exception;
    }

    private Commands() {}

    /** What a peer prints when it has carried out a command. */
    public static String doneLine(int command) {
        return "Command " + command + " is done.";
    }

    /** Ends the process when the driver is gone, or a command fails. */
    public static void obey(Starter starter) {
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        AutoCloseable consumers = () -> {};
        int commands = 0;
        try {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                consumers.close();
                List<String> words = List.of(line.split(" ", -1));
                consumers = line.equals("stop") ? () -> {} : starter.consume(words.subList(1, words.size()));
                System.out.println(doneLine(++commands));
            }
        } catch (Exception e) {
            System.getLogger(Commands.class.getName()).log(System.Logger.Level.ERROR, "A command failed", e);
        }
        System.exit(0);
    }
}
