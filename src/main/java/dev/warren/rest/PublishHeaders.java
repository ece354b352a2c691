package dev.warren.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.warren.OutboundMessage;
import dev.warren.config.Durations;
import dev.warren.config.Names;
import dev.warren.config.Times;
import dev.warren.message.Texts;
import dev.warren.operations.Problem;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.core.HttpHeaders;
import java.net.URLDecoder;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The request headers of a publish, checked before the body is read. A misspelt {@code Warren-} header is refused. */
final class PublishHeaders {
    private static final String OWN = "warren-";
    private static final String CUSTOM = "warren-header-";
    private static final List<String> KNOWN = List.of(
            "Warren-Key",
            "Warren-Type",
            "Warren-Correlation-Id",
            "Warren-Priority",
            "Warren-TTL",
            "Warren-Delay",
            "Warren-Deliver-At");
    private static final Pattern QUOTED = Pattern.compile("\"(.*)\"");

    /** RFC 9651's way to write any text in ASCII, for the many HTTP clients that can send nothing else. */
    private static final Pattern DISPLAY_STRING = Pattern.compile("%\"([^\"]*)\"");

    private static final Pattern ESCAPE = Pattern.compile("\\\\([\"\\\\])");

    private final HttpServletRequest request;
    private final Map<String, String> custom = new LinkedHashMap<>();
    private final @Nullable String idempotencyKey;
    private final @Nullable String key;
    private final @Nullable String type;
    private final @Nullable String correlationId;
    private final @Nullable Integer priority;
    private final @Nullable Duration ttl;
    private final @Nullable Duration delay;
    private final @Nullable Instant deliverAt;

    PublishHeaders(HttpServletRequest request) {
        this.request = request;
        for (String name : Collections.list(request.getHeaderNames())) {
            String lower = name.toLowerCase(Locale.ROOT);
            if (lower.startsWith(CUSTOM) && lower.length() > CUSTOM.length()) {
                custom.put(name.substring(CUSTOM.length()), requireNonNullElse(value(name), ""));
            } else if (lower.equals("traceparent") || lower.equals("tracestate")) {
                custom.put(lower, request.getHeader(name));
            } else if (lower.startsWith(OWN) && KNOWN.stream().noneMatch(name::equalsIgnoreCase)) {
                throw Problem.invalid("The header " + name + " is unknown. There are " + String.join(", ", KNOWN)
                        + " and Warren-Header-NAME.");
            }
        }
        idempotencyKey = parsed("Idempotency-Key", "1 to 255 bytes of text", PublishHeaders::unquote);
        key = parsed(
                "Warren-Key",
                "text that is not empty",
                text -> Optional.of(text).filter(given -> !given.isEmpty()));
        type = value("Warren-Type");
        correlationId = value("Warren-Correlation-Id");
        priority = parsed(
                "Warren-Priority",
                "a whole number from 0 to 255",
                text -> Optional.of(text)
                        .filter(digits -> digits.matches("\\d{1,3}"))
                        .map(Integer::valueOf)
                        .filter(number -> number <= 255));
        ttl = parsed("Warren-TTL", Durations.FORMAT, Durations::parse);
        delay = parsed("Warren-Delay", Durations.FORMAT, Durations::parse);
        deliverAt = parsed("Warren-Deliver-At", Times.FORMAT, Times::parse);
        if (delay != null && deliverAt != null) {
            throw Problem.invalid("Give Warren-Delay or Warren-Deliver-At, not both.");
        }
    }

    @Nullable
    String idempotencyKey() {
        return idempotencyKey;
    }

    /** All that a batch's messages share; the caller sets the id and the content type. */
    OutboundMessage applyTo(OutboundMessage message) {
        OutboundMessage result = message.withKey(key)
                .withType(type)
                .withCorrelationId(correlationId)
                .withPriority(priority)
                .withTtl(ttl)
                .withDeliverAt(deliverAt);
        if (delay != null) {
            result = result.withDelay(delay);
        }
        for (Map.Entry<String, String> header : custom.entrySet()) {
            result = result.withHeader(header.getKey(), header.getValue());
        }
        return result;
    }

    /** All headers of a single message. They are read now, since {@link RequestBodies} vouches only for earlier reads. */
    UnaryOperator<OutboundMessage> forSingle() {
        String contentType = value(HttpHeaders.CONTENT_TYPE);
        String contentEncoding = value(HttpHeaders.CONTENT_ENCODING);
        return message -> applyTo(message)
                .withId(idempotencyKey)
                .withContentType(contentType)
                .withContentEncoding(contentEncoding);
    }

    /** The one value of a header. The container reads its bytes as ISO 8859-1, and people send UTF-8. */
    @Nullable
    String value(String name) {
        if (request.getHeader(name) == null) {
            return null;
        }
        List<String> values = Collections.list(request.getHeaders(name));
        if (new HashSet<>(values).size() > 1) {
            throw Problem.invalid("The header " + name + " is given twice, with different values.");
        }
        Matcher escaped = DISPLAY_STRING.matcher(values.get(0).strip());
        try {
            return escaped.matches()
                    ? utf8(URLDecoder.decode(escaped.group(1).replace("+", "%2B"), ISO_8859_1))
                    : utf8(values.get(0)).strip();
        } catch (CharacterCodingException e) {
            throw Problem.invalid("The header " + name + " is not UTF-8.");
        } catch (IllegalArgumentException e) {
            throw Problem.invalid("The header " + name + " has a % that is not followed by two hex digits.");
        }
    }

    private static String utf8(String bytes) throws CharacterCodingException {
        return UTF_8.newDecoder().decode(ISO_8859_1.encode(bytes)).toString();
    }

    private <T> @Nullable T parsed(String name, String allowed, Function<String, Optional<T>> parser) {
        String text = value(name);
        return text == null
                ? null
                : parser.apply(text)
                        .orElseThrow(() -> Problem.invalid("The header " + name + " is \"" + Texts.clip(text, 100)
                                + "\". It must be " + allowed + "."));
    }

    private static Optional<String> unquote(String text) {
        Matcher quoted = QUOTED.matcher(text);
        String key = quoted.matches() ? ESCAPE.matcher(quoted.group(1)).replaceAll("$1") : text;
        return key.isEmpty() || !Names.fitsShortString(key) ? Optional.empty() : Optional.of(key);
    }
}
