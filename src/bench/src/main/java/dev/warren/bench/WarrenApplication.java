package dev.warren.bench;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** The stock WAR with the benchmark's handlers, and the settings for the chosen trials. */
final class WarrenApplication {
    private static final Path BENCH = Options.ROOT.resolve("src/bench");
    private static final Path SETTINGS = Options.SCRATCH.resolve("warren.properties");
    private static final String PACKAGE = "dev/warren/bench/orders";
    private static final Pattern QUEUE_SETTING =
            Pattern.compile("(warren\\.queue|mp\\.messaging\\.incoming)\\.([^.]+)(\\..*)");
    private static final Pattern HANDLER = Pattern.compile(
            "(?s)(    @(?:Handles|Incoming)\\((?:value = )?\")([\\w-]+)(\".*?public \\w+ \\w+)(.*?\n    }\n)");

    private final Options options;
    private final int smtpPort;
    private final int webhookPort;
    private final List<String> queues;
    private final Path classes;
    private boolean channels;
    private boolean shop;

    WarrenApplication(Options options, int smtpPort, int webhookPort) throws IOException {
        this.options = options;
        this.smtpPort = smtpPort;
        this.webhookPort = webhookPort;
        queues = options.trials().stream()
                .filter(trial -> trial.product() == Product.WARREN)
                .map(Trial::queue)
                .toList();
        channels = queues.stream().anyMatch(WarrenApplication::isChannel);
        shop = options.trials().stream().anyMatch(trial -> trial.name().equals(Plan.OUTBOX));
        classes = options.queueCount() > 1 ? compileWithCopies() : Options.BUILT.resolve("classes");
        install();
    }

    /** Takes out the channels and the shop's endpoint, which lengthen a start. Returns whether there were any. */
    boolean removeAdditions() throws IOException {
        if (!channels && !shop) {
            return false;
        }
        channels = false;
        shop = false;
        install();
        return true;
    }

    Map<String, String> environment() {
        Map<String, String> variables = new HashMap<>(Map.of(
                "WARREN_CONFIG", SETTINGS.toString(),
                "WARREN_SMTP_HOST", "127.0.0.1",
                "WARREN_SMTP_PORT", Integer.toString(smtpPort),
                "WARREN_SMTP_TLS", "none",
                "BENCH_WEBHOOK_PORT", Integer.toString(webhookPort)));
        if (channels) {
            variables.put("WARREN_SERVER_XML", BENCH.resolve("channels.xml").toString());
        }
        return variables;
    }

    private void install() throws IOException {
        Files.write(SETTINGS, settings());
        Path war = Files.copy(
                Options.SERVER.resolve("warren.war"),
                Path.of(System.getenv("WLP_USER_DIR"), "servers/warren/apps/warren.war"),
                StandardCopyOption.REPLACE_EXISTING);
        try (FileSystem zip = FileSystems.newFileSystem(war);
                DirectoryStream<Path> files = Files.newDirectoryStream(classes.resolve(PACKAGE))) {
            Path folder = Files.createDirectories(zip.getPath("WEB-INF/classes", PACKAGE));
            for (Path file : files) {
                String name = file.getFileName().toString();
                if ((channels || !name.startsWith("Channel")) && (shop || !name.startsWith("Shop"))) {
                    Files.copy(file, folder.resolve(name));
                }
            }
        }
    }

    private List<String> settings() throws IOException {
        Stream<String> own = Files.readAllLines(BENCH.resolve("warren.properties")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .filter(line -> !line.startsWith("warren.queue.") || queues.contains(line.split("\\.", -1)[2]));
        Map<String, String> byKey = new LinkedHashMap<>();
        Stream.concat(own, options.settings.stream())
                .flatMap(this::forEachCopy)
                .forEach(line -> byKey.put(line.split("=", 2)[0], line));
        return List.copyOf(byKey.values());
    }

    /** A channel's settings would stop a server that lacks the feature. */
    private Stream<String> forEachCopy(String setting) {
        Matcher parts = QUEUE_SETTING.matcher(setting);
        if (!parts.matches()) {
            return Stream.of(setting);
        }
        return options.queues(parts.group(2)).stream()
                .filter(queue -> channels || !isChannel(queue))
                .map(queue -> parts.group(1) + "." + queue + parts.group(3));
    }

    /** A handler method names one queue, so each copy of a queue needs a copy of its methods. */
    private Path compileWithCopies() throws IOException {
        Path output = Files.createDirectories(Options.SCRATCH.resolve("handlers"));
        String classPath = Files.readString(Options.BUILT.resolve("compile.classpath"));
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", output.toString(), "-cp", classPath));
        try (DirectoryStream<Path> sources =
                Files.newDirectoryStream(BENCH.resolve("src/main/java").resolve(PACKAGE))) {
            for (Path source : sources) {
                String copied = HANDLER.matcher(Files.readString(source))
                        .replaceAll(method -> Matcher.quoteReplacement(options.queues(method.group(2)).stream()
                                .map(queue -> method.group(1) + queue + method.group(3) + "_" + queue.replace('-', '_')
                                        + method.group(4))
                                .collect(Collectors.joining())));
                arguments.add(Files.writeString(output.resolve(source.getFileName()), copied)
                        .toString());
            }
        }
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)) != 0) {
            throw new IOException("The copies of the handlers do not compile");
        }
        return output;
    }

    private static boolean isChannel(String queue) {
        return queue.startsWith("channel");
    }
}
