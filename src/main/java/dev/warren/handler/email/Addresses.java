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
import java.util.regex.Pattern;

/** Reads addresses as people write them, into the ASCII form that every SMTP server takes. */
final class Addresses {
    private static final int LONGEST_ADDRESS = 254;
    private static final int LONGEST_NAME = 400;

    /** The JDK follows the older IDNA, which maps these to other letters, and so to someone else's domain. */
    private static final Pattern AMBIGUOUS_IN_DOMAIN = Pattern.compile("[\\u00DF\\u1E9E\\u03C2\\u200C\\u200D]");

    private Addresses() {}

    /** Parses a comma-separated list, or throws {@link UnreadableMessage}. */
    static List<InternetAddress> parse(String field, String text) {
        try {
            List<InternetAddress> addresses = new ArrayList<>();
            for (InternetAddress written : InternetAddress.parseHeader(Fields.oneLine(field, text), true)) {
                addresses.add(ascii(field, written));
            }
            return addresses;
        } catch (AddressException | UnsupportedEncodingException | IllegalArgumentException e) {
            throw new UnreadableMessage("The field \"" + field + "\" has a bad address, \"" + Texts.clip(text, 100)
                    + "\": " + Texts.reason(e) + ".");
        }
    }

    /** What makes two recipients the same one. */
    static String key(InternetAddress address) {
        return address.getAddress().toLowerCase(Locale.ROOT);
    }

    private static InternetAddress ascii(String field, InternetAddress written)
            throws AddressException, UnsupportedEncodingException {
        String address = written.getAddress();
        int at = address.lastIndexOf('@');
        if (at < 0 || written.isGroup() || address.startsWith("@") || address.contains(" ")) {
            throw new AddressException("it is not of the form name@domain");
        }
        String local = address.substring(0, at);
        String domain = address.substring(at + 1);
        if (!Fields.printableAscii(local)) {
            throw new AddressException(
                    "the part before the @ is not ASCII, which needs SMTPUTF8, and Warren does not use that");
        }
        if (AMBIGUOUS_IN_DOMAIN.matcher(domain).find()) {
            throw new AddressException("the domain can be encoded in two ways, so write it in its xn-- form");
        }
        String name = Fields.oneLine(field, requireNonNullElse(written.getPersonal(), ""));
        InternetAddress ascii =
                new InternetAddress(local + "@" + IDN.toASCII(domain), name.isEmpty() ? null : name, "UTF-8");
        if (ascii.getAddress().length() > LONGEST_ADDRESS || name.length() > LONGEST_NAME) {
            throw new AddressException(
                    "it is longer than " + LONGEST_ADDRESS + " characters, or its name than " + LONGEST_NAME);
        }
        ascii.validate();
        return ascii;
    }
}
