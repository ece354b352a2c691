package dev.warren.handler.email;

import java.util.regex.Pattern;

/**
 * What an SMTP server answered. Servers share no codes for most causes, so these rules also go by the enhanced status
 * (RFC 3463) and by wording.
 *
 * @param text the whole reply, code included, on one line
 */
record SmtpReply(Command command, int code, String text) {
    enum Command {
        MAIL,
        RCPT,
        DATA
    }

    /** Replies repeat the recipient's address and domain, whose words must not count. */
    private static final Pattern ADDRESS_OR_HOST = pattern("(?<!\\S)\\S*@\\S*|(?<![\\w.-])[\\w.-]+\\.[a-z]{2,}");

    /** The statuses for a bad address, a full or disabled mailbox, and a mail that is too large. */
    private static final Pattern RECIPIENT_OR_SIZE = pattern(status("1\\.([1236]|10)|2\\.[1-3]|3\\.4"));

    private static final Pattern MAILBOX = pattern("recipient|mailbox|user");

    private static final Pattern RECIPIENT_LIMIT = pattern(status("5\\.3")
            + "|(too many|max\\w*|number of) (recipients|rcpt)|(recipient|rcpt)s?[\\w ]{0,15}(count|limit)");

    private static final Pattern SENDER_QUOTA = pattern(
            status("4\\.5") + "|(sending|submission|daily message|relay) ?quota|daily[\\w ]* (sending|relay) limit");

    private static final Pattern RATE_LIMIT = pattern("rate.?limit|throttl|(sending|hourly|daily|monthly)[\\w ]{0,15}"
            + "(limit|rate)|too many (messages|e?mails|connections)|e?mails per (hour|day)|credits");

    private static final Pattern SENDER_OR_SERVER = pattern(status("1\\.[78]|3\\.[12]|7\\.([89]|2[0-7]|57|60)")
            + "|relay(ing)?[\\w ]{0,15}(denied|not |prohibited|disallowed)|(to|not|no|n't) relay|rcpthosts"
            + "|\\bsender\\b|\\bfrom (address|header)|send ?as ?denied|client host|helo command|not verified|authenticat"
            + "|not authori[sz]ed|your (account|ip)|sending (is )?(paused|suspended|disabled)");

    private static final Pattern POLICY = pattern(status("7\\.\\d+"));
    private static final Pattern ACCESS_DENIED = pattern("access denied");

    boolean positive() {
        return code >= 200 && code < 400;
    }

    boolean negative() {
        return code >= 400 && code < 600;
    }

    boolean closesConnection() {
        return code == 421;
    }

    boolean tooManyRecipients() {
        return negative() && command != Command.MAIL && says(RECIPIENT_LIMIT) && !limitsSender();
    }

    /** RFC 5321 has 452 for too many recipients, and tells clients to read 552 the same way. Both have other uses. */
    boolean mayBeTooManyRecipients() {
        return tooManyRecipients()
                || ((code == 452 || code == 552) && !says(RECIPIENT_OR_SIZE) && !text.contains("ailbox"));
    }

    /** Whether any other mail may get the same, because it is about the sender or about the server as a whole. */
    boolean outage() {
        if (!negative()) {
            return false;
        }
        if (command == Command.MAIL || closesConnection() || wantsLogin() || limitsSender()) {
            return true;
        }
        // Many servers hold a refusal of the sender back until RCPT, where it can only be about the two addresses.
        boolean policy =
                command == Command.RCPT && code >= 500 && says(POLICY) && (!says(MAILBOX) || says(ACCESS_DENIED));
        return (policy || says(SENDER_OR_SERVER)) && !says(RECIPIENT_OR_SIZE);
    }

    /** A limit passes and a login can be fixed, whatever the code says. */
    boolean permanent() {
        return negative() && code >= 500 && !wantsLogin() && !limitsSender() && !tooManyRecipients();
    }

    private boolean wantsLogin() {
        return code == 530 || code == 534 || code == 535 || code == 538;
    }

    private boolean limitsSender() {
        return says(SENDER_QUOTA) || (says(RATE_LIMIT) && !says(RECIPIENT_OR_SIZE));
    }

    private boolean says(Pattern words) {
        return words.matcher(ADDRESS_OR_HOST.matcher(text).replaceAll("")).find();
    }

    /** Matches an enhanced status by its last two numbers, and no part of an IP address. */
    private static String status(String subjectAndDetail) {
        return "(?<![\\d.])[45]\\.(" + subjectAndDetail + ")(?!\\.?\\d)";
    }

    private static Pattern pattern(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }
}
