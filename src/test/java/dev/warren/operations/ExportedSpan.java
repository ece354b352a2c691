package dev.warren.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A span from an OTLP/HTTP request, whose body is a protocol buffer. */
record ExportedSpan(String trace, String id, String parent, String name, Map<String, String> attributes) {
    static Stream<ExportedSpan> allIn(byte[] request) {
        return fields(request, 1)
                .flatMap(resource -> fields(resource, 2))
                .flatMap(scope -> fields(scope, 2))
                .map(span -> new ExportedSpan(
                        hex(span, 1),
                        hex(span, 2),
                        hex(span, 4),
                        new String(first(span, 5), UTF_8),
                        fields(span, 9)
                                .collect(Collectors.toMap(
                                        pair -> new String(first(pair, 1), UTF_8),
                                        pair -> new String(first(first(pair, 2), 1), UTF_8)))));
    }

    private static String hex(byte[] message, int number) {
        return HexFormat.of().formatHex(first(message, number));
    }

    private static byte[] first(byte[] message, int number) {
        return fields(message, number).findFirst().orElse(new byte[0]);
    }

    /** The length-delimited fields with that number. */
    private static Stream<byte[]> fields(byte[] message, int number) {
        Stream.Builder<byte[]> found = Stream.builder();
        ByteBuffer in = ByteBuffer.wrap(message);
        while (in.hasRemaining()) {
            long tag = varint(in);
            switch ((int) tag & 7) {
                case 0 -> varint(in);
                case 1 -> in.position(in.position() + 8);
                case 5 -> in.position(in.position() + 4);
                default -> {
                    byte[] value = new byte[(int) varint(in)];
                    in.get(value);
                    if (tag >> 3 == number) {
                        found.add(value);
                    }
                }
            }
        }
        return found.build();
    }

    private static long varint(ByteBuffer in) {
        byte next = in.get();
        return next >= 0 ? next : (next & 0x7F) | varint(in) << 7;
    }
}
