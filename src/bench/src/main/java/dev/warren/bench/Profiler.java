package dev.warren.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Records one run with Flight Recorder and pg_stat_statements, and prints where the time went. */
final class Profiler {
    /** Without these, samples in inlined code are charged to the wrong method. */
    static final List<String> JVM_FLAGS = List.of(
            "-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints", "-XX:FlightRecorderOptions=stackdepth=256");

    private static final int TOP = 20;

    private final BenchEnvironment env;

    Profiler(BenchEnvironment env) {
        this.env = env;
    }

    Map<Figure, Double> record(Trial trial, Contender contender) throws Exception {
        Path recording = env.options.output().resolve(trial.name() + ".jfr");
        boolean statements = env.database.count("pg_extension where extname = 'pg_stat_statements'") > 0;
        Jvm jvm = contender.jvm();
        if (statements) {
            env.database.execute("select pg_stat_statements_reset()");
        }
        jcmd(jvm, "JFR.start", "name=" + trial.name(), "settings=profile");
        Map<Figure, Double> figures = trial.work().run(env, contender);
        if (jvm.isAlive()) {
            jcmd(jvm, "JFR.stop", "name=" + trial.name(), "filename=\"" + recording + "\"");
            printSamples(recording);
        }
        System.out.println(statements ? slowestStatements() : "This PostgreSQL has no pg_stat_statements.");
        return figures;
    }

    private String slowestStatements() throws SQLException {
        return "\n       ms  planning     calls      rows  statement, the driver's own included\n"
                + env.database.text("""
                select string_agg(format('%9s %9s %9s %9s  %s', round(total), round(total_plan_time), calls, rows,
                    left(regexp_replace(query, '\\s+', ' ', 'g'), 130)), E'\\n' order by total desc)
                from (select *, total_plan_time + total_exec_time as total from pg_stat_statements order by total desc limit ?)
                    as slowest
                """, TOP)
                + "\n";
    }

    private static void printSamples(Path recording) throws IOException {
        List<List<String>> stacks = RecordingFile.readAllEvents(recording).stream()
                .filter(event -> event.getEventType().getName().equals("jdk.ExecutionSample"))
                .map(Profiler::methods)
                .toList();
        System.out.println("\n" + stacks.size() + " samples of the JVM, in " + recording);
        printTop("By the method that ran", stacks, method -> true);
        printTop("By the nearest of Warren's methods", stacks, method -> method.startsWith("dev.warren."));
    }

    private static List<String> methods(RecordedEvent sample) {
        return sample.getStackTrace().getFrames().stream()
                .map(frame -> frame.getMethod().getType().getName() + "."
                        + frame.getMethod().getName())
                .toList();
    }

    private static void printTop(String title, List<List<String>> stacks, Predicate<String> wanted) {
        System.out.println(title + ":");
        stacks.stream()
                .map(stack -> stack.stream().filter(wanted).findFirst().orElse("(none)"))
                .collect(Collectors.groupingBy(method -> method, Collectors.counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(TOP)
                .forEach(top ->
                        System.out.printf("%8.1f%%  %s%n", 100.0 * top.getValue() / stacks.size(), top.getKey()));
    }

    private static void jcmd(Jvm jvm, String... words) throws Exception {
        List<String> command = new ArrayList<>(List.of(Jvm.TOOLS.resolve("jcmd").toString(), Long.toString(jvm.pid())));
        command.addAll(List.of(words));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException("jcmd failed: " + said);
        }
    }
}
