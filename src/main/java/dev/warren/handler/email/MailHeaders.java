package dev.warren.handler.email;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.mail.internet.MimeUtility;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Checks a mail's headers, and writes their values in ASCII so that a reader gets back what the message said. */
final class MailHeaders {
    private static final int MAX_VALUE = 10_000;
    private static final int MAX_LINE = 998;

    private static final Pattern NAME = Pattern.compile("[!-9;-~]{1,76}");
    private static final Pattern SET_BY_WARREN = Pattern.compile(
            "(?i)from|sender|to|cc|bcc|reply-to|subject|date|message-id|mime-version|return-path|resent-.*|content-(?!language$).*");

    /** Headers that programs parse as they are, with no decoding of encoded words (RFC 2047). */
    private static final Pattern STRUCTURED = Pattern.compile("(?i)(x-)?(list|arc)-.*|.*-to|references|archived-at"
            + "|feedback-id|auto-submitted|content-language|dkim-signature|authentication-results|received|expires"
            + "|thread-index|autocrypt");

    /** The one place in a structured header where encoded words may stand, as in {@code News <news.example.com>}. */
    private static final Pattern NAME_BEFORE_BRACKETS =
            Pattern.compile("(?:\"([^\"\\\\]++)\"\\s*|([^\"<>,@]++))(<[!-~&&[^<>]]++>)");

    private static final Pattern ENCODED_WORD = Pattern.compile("=\\?[^?\\s]++\\?[BbQq]\\?");
    private static final Pattern FITS_ENCODED_WORD = Pattern.compile("(?s).{1,11}");

    private MailHeaders() {}

    static Map<String, String> read(JsonFields fields) {
        Map<String, String> headers = new LinkedHashMap<>();
        for (String name : JsonFields.limited("headers", fields.names())) {
            String path = fields.path(name);
            if (!NAME.matcher(name).matches()) {
                throw JsonFields.wrong(path, "is not a header name: up to 76 ASCII characters, with no space or colon");
            }
            if (SET_BY_WARREN.matcher(name).matches()) {
                throw JsonFields.wrong(
                        path, "is not allowed: Warren sets the sender, recipients, subject, date, id and structure");
            }
            String text = text(fields, name);
            if (STRUCTURED.matcher(name).matches()) {
                // An empty one is malformed.
                if (!text.isEmpty()) {
                    headers.put(name, encodeStructured(path, name, text));
                }
            } else if (fields.text(name).isPresent()) {
                headers.put(
                        name, encodeText(name, text, ENCODED_WORD.matcher(text).find()));
            }
        }
        return headers;
    }

    static String text(JsonFields fields, String name) {
        String text = fields.line(name);
        if (text.length() > MAX_VALUE) {
            throw JsonFields.wrong(fields.path(name), "is longer than " + MAX_VALUE + " characters");
        }
        return text;
    }

    /** Mail clients decode even malformed encoded words in a subject. */
    static String encodeSubject(String text) {
        return encodeText("Subject", text, text.contains("=?"));
    }

    private static String encodeText(String name, String text, boolean looksEncoded) {
        String folded = fold(name, text);
        return JsonFields.printableAscii(text) && !looksEncoded && fitsLines(name, folded)
                ? folded
                : fold(name, encodedWords(text));
    }

    private static String encodeStructured(String path, String name, String text) {
        String value = text.replace('\t', ' ');
        if (!JsonFields.printableAscii(value)) {
            Matcher named = NAME_BEFORE_BRACKETS.matcher(value);
            if (!named.matches()) {
                throw JsonFields.wrong(path, "must be ASCII, as programs read it. Percent-encode a URL");
            }
            value = encodedWords(named.group(named.group(1) != null ? 1 : 2).strip()) + " " + named.group(3);
        }
        String folded = fold(name, value);
        if (!fitsLines(name, folded)) {
            folded = fold(name, value.replaceAll(">(,?)<", ">$1 <"));
        }
        if (!fitsLines(name, folded)) {
            throw JsonFields.wrong(
                    path, "has a part that is too long for a mail's line of " + MAX_LINE + " characters");
        }
        return folded;
    }

    private static String fold(String name, String value) {
        return MimeUtility.fold(name.length() + 2, value);
    }

    private static boolean fitsLines(String name, String folded) {
        return (name + ": " + folded).lines().allMatch(line -> line.length() <= MAX_LINE);
    }

    /** Jakarta Mail cannot be made to encode text that is all ASCII. */
    private static String encodedWords(String text) {
        return FITS_ENCODED_WORD
                .matcher(text)
                .results()
                .map(word -> "=?UTF-8?B?"
                        + Base64.getEncoder().encodeToString(word.group().getBytes(UTF_8)) + "?=")
                .collect(Collectors.joining(" "));
    }
}
