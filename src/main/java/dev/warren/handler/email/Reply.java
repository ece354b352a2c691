package dev.warren.handler.email;

import java.util.regex.Pattern;

/**
 * What an SMTP server answered.
 *
 * @param text the whole reply, code included, on one line
 */
record Reply(int code, String text) {
    /** No code means "the sender's quota is used up", so this goes by wording. A full mailbox must not match. */
    private static final Pattern SENDER_QUOTA = Pattern.compile(
            "(?i)^\\d{3}[ -]5\\.4\\.5 |(sending|submission|daily message|relay) ?quota|daily[\\w ]* (sending|relay) limit");

    private static final Pattern ADDRESS = Pattern.compile("\\S*@\\S*");

    boolean positive() {
        return code >= 200 && code < 400;
    }

    boolean negative() {
        return code >= 400 && code < 600;
    }

    /** Whether any other mail would get the same: the server is closing, wants a login, or the quota is used up. */
    boolean outage() {
        // Replies repeat the recipient's address, which must not be able to stop the queue.
        return code == 421
                || code == 530
                || (negative()
                        && SENDER_QUOTA
                                .matcher(ADDRESS.matcher(text).replaceAll(""))
                                .find());
    }

    boolean permanent() {
        return negative() && code >= 500 && !outage();
    }
}
