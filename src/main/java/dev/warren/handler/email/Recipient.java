package dev.warren.handler.email;

import dev.warren.message.Envelope;
import dev.warren.message.UnreadableMessage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has become of a mail for one address.
 *
 * @param refusal the SMTP server's reply, if it refused the address permanently
 * @param inReplay whether a replay goes to it
 */
public record Recipient(
        String address, boolean delivered, @Nullable String refusal, boolean inReplay) {
    /** Those whom the message names now, and those for whom an earlier attempt has a result. */
    public static List<Recipient> all(String progress, Envelope message, boolean handled) {
        return new RecipientProgress(progress).results(named(message), handled);
    }

    private static List<String> named(Envelope message) {
        try {
            return Mail.read(message.text()).recipients().stream()
                    .map(Addresses::key)
                    .toList();
        } catch (UnreadableMessage e) {
            return List.of(); // a replay fails, and goes to nobody
        }
    }
}
