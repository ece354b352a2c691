package dev.warren.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** The CPU time that a contender and the two services have used. On shared cores their sum sets the rate. */
record CpuTime(Jvm contender, Duration jvm, Duration postgres, Duration rabbitmq) {
    static CpuTime now(Jvm contender) throws IOException {
        return new CpuTime(contender, contender.cpuTime(), ofService("postgres"), ofService("rabbitmq"));
    }

    void printUsedSince(int messages) throws IOException {
        CpuTime now = now(contender);
        System.out.printf(
                "%19sCPU a message: JVM %d µs, PostgreSQL %d µs, RabbitMQ %d µs%n",
                "",
                now.jvm.minus(jvm).toNanos() / 1000 / messages,
                now.postgres.minus(postgres).toNanos() / 1000 / messages,
                now.rabbitmq.minus(rabbitmq).toNanos() / 1000 / messages);
    }

    /** Leaves out child processes that have ended. */
    private static Duration ofService(String name) throws IOException {
        Path pid = Options.SCRATCH.resolve(name).resolve("pid");
        ProcessHandle main = ProcessHandle.of(
                        Long.parseLong(Files.readAllLines(pid).get(0).strip().split(" ", -1)[0]))
                .orElseThrow();
        return Stream.concat(Stream.of(main), main.descendants())
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }
}
