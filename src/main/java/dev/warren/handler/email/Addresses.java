package dev.warren.handler.email;

import static java.util.Objects.requireNonNullElse;

import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import java.io.UnsupportedEncodingException;
import java.net.IDN;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads addresses as people write them, into the ASCII form that every SMTP server takes. */
final class Addresses {
    private static final int MAX_ADDRESS = 254;
    private static final int MAX_NAME = 400;
    private static final int MAX_ENTRY = 10_000;
    private static final String FORMAT =
            "write name@domain or Name <name@domain>, with a comma between addresses and quotes around a name that has one";

    private static final String QUOTED = "\"(?:[^\"\\\\]|\\\\.)*+\"";
    private static final String COMMENT = "\\([^()]*+\\)";
    private static final String ATOM = "[^\\s<>(),;:\"@]++";
    private static final String ADDRESS = "(?:" + QUOTED + "|" + ATOM + ")@(?:\\[[\\w.:]++]|" + ATOM + ")";
    private static final String NAME = "(?:" + QUOTED + "|" + COMMENT + "|[^<>(,;\"])*+";

    /** One address, or none, and its separator. Jakarta Mail alone skips what it does not expect, even an address. */
    private static final Pattern ENTRY = Pattern.compile("\\s*+(?<entry>(?:(?<bare>" + ADDRESS + ")|" + NAME
            + "<\\s*+(?<inBrackets>" + ADDRESS + ")\\s*+>)\\s*+(?:" + COMMENT + ")?)?\\s*+(?:[,;][,;\\s]*+|\\z)");

    private static final Pattern QUOTED_NAME = Pattern.compile("^" + QUOTED + "(?=\\s*<)");
    private static final Pattern ADDRESS_IN_TEXT = Pattern.compile("(?<![^\\s<>(),;:\"@])" + ATOM + "@(?!\\[)" + ATOM);

    /** The JDK follows the older IDNA, which maps these to other letters, and so to someone else's domain. */
    private static final Pattern AMBIGUOUS_IN_DOMAIN = Pattern.compile("[\\u00DF\\u1E9E\\u03C2\\u200C\\u200D]");

    private Addresses() {}

    /** Parses a list with commas or semicolons between the addresses, or throws {@link UnreadableMessage}. */
    static List<InternetAddress> parse(String field, String text) {
        String list = JsonFields.oneLine(field, text);
        List<InternetAddress> addresses = new ArrayList<>();
        Matcher entry = ENTRY.matcher(list);
        for (int start = 0; start < list.length(); start = entry.end()) {
            try {
                if (!entry.region(start, list.length()).lookingAt()) {
                    throw new AddressException(FORMAT);
                }
                if (entry.group("entry") != null) {
                    addresses.add(ascii(field, mailbox(entry)));
                    JsonFields.limited(field, addresses);
                }
            } catch (AddressException | UnsupportedEncodingException | IllegalArgumentException e) {
                throw JsonFields.wrong(
                        field,
                        "has a bad address, \"" + Texts.clip(list.substring(start), 100) + "\": " + Texts.reason(e));
            }
        }
        return addresses;
    }

    /** What makes two recipients the same one. */
    static String key(InternetAddress address) {
        return address.getAddress().toLowerCase(Locale.ROOT);
    }

    private static InternetAddress mailbox(Matcher entry) throws AddressException {
        String text = entry.group("entry").strip();
        if (text.length() > MAX_ENTRY) {
            throw new AddressException("it is longer than " + MAX_ENTRY + " characters");
        }
        String address = requireNonNullElse(entry.group("inBrackets"), entry.group("bare"));
        String rest = QUOTED_NAME.matcher(text).replaceFirst("");
        if (ADDRESS_IN_TEXT.matcher(rest).results().anyMatch(other -> !isSame(other.group(), address))) {
            throw new AddressException(
                    "its name holds another address. Put a comma between them, or the name in quotes");
        }
        InternetAddress[] parsed = InternetAddress.parseHeader(text, true);
        if (parsed.length != 1 || !parsed[0].getAddress().equals(address)) {
            throw new AddressException(FORMAT);
        }
        return parsed[0];
    }

    /** Outlook puts the address in single quotes where it has no name. */
    private static boolean isSame(String written, String address) {
        return written.equalsIgnoreCase(address) || written.equalsIgnoreCase("'" + address + "'");
    }

    private static InternetAddress ascii(String field, InternetAddress written)
            throws AddressException, UnsupportedEncodingException {
        String address = written.getAddress();
        int at = address.lastIndexOf('@');
        String local = address.substring(0, at);
        String domain = address.substring(at + 1);
        if (!JsonFields.printableAscii(local)) {
            throw new AddressException(
                    "the part before the @ is not ASCII, which needs SMTPUTF8, and Warren does not use that");
        }
        if (AMBIGUOUS_IN_DOMAIN.matcher(domain).find()) {
            throw new AddressException("the domain can be encoded in two ways, so write it in its xn-- form");
        }
        String name = JsonFields.oneLine(field, requireNonNullElse(written.getPersonal(), ""));
        InternetAddress ascii =
                new InternetAddress(local + "@" + IDN.toASCII(domain), name.isEmpty() ? null : name, "UTF-8");
        if (ascii.getAddress().length() > MAX_ADDRESS || name.length() > MAX_NAME) {
            throw new AddressException(
                    "it is longer than " + MAX_ADDRESS + " characters, or its name than " + MAX_NAME);
        }
        ascii.validate();
        return ascii;
    }
}
