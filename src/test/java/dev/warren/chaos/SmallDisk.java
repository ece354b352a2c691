package dev.warren.chaos;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A file system in memory, for filling. It is mounted in a Linux namespace of its own, which needs no root, and ends with
 * this process at the latest.
 */
final class SmallDisk implements AutoCloseable {
    private final Process holder;
    private final long bytes;
    private final Path root;

    SmallDisk(Path mountPoint, long bytes) throws IOException {
        this.bytes = bytes;
        List<String> command = new ArrayList<>(List.of("unshare", "--mount"));
        if (!System.getProperty("user.name").equals("root")) {
            command.add("--map-root-user");
        }
        Path directory = Files.createDirectories(mountPoint).toRealPath();
        String script = "mount -t tmpfs -o mode=700,size=" + bytes + " tmpfs \"$0\" && echo mounted && exec cat";
        command.addAll(List.of("sh", "-c", script, directory.toString()));
        holder = new ProcessBuilder(command).redirectErrorStream(true).start();
        String answer = holder.inputReader().readLine();
        if (!"mounted".equals(answer)) {
            close();
            throw new IOException(answer);
        }
        root = Path.of("/proc/" + holder.pid() + "/root" + directory);
    }

    Path root() {
        return root;
    }

    /** Takes all the space that is free now. */
    void fill() throws IOException {
        byte[] block = new byte[1 << 20];
        try (OutputStream out = Files.newOutputStream(filler(), CREATE, APPEND)) {
            try {
                for (long written = 0; written <= bytes; written += block.length) {
                    out.write(block);
                }
            } catch (IOException full) {
                return;
            }
        }
        throw new IllegalStateException(root + " has taken more than its size.");
    }

    void free() throws IOException {
        Files.delete(filler());
    }

    private Path filler() {
        return root.resolve("filler");
    }

    @Override
    public void close() {
        holder.destroy();
    }
}
