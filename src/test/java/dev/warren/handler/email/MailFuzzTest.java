package dev.warren.handler.email;

import dev.warren.message.UnreadableMessage;
import dev.warren.testing.Fuzz;
import org.junit.jupiter.api.Test;

class MailFuzzTest {
    @Test
    void aMail() {
        Fuzz.of("""
                {"to": ["a@example.com"], "subject": "Grüße", "headers": {"List-Id": "Café <https://example.com/a>"},
                 "attachments": [{"filename": "é.txt", "contentType": "text/plain; charset=utf-8", "base64": "UGFpZAo="}]}""").refusedWith(UnreadableMessage.class).text(Mail::read);
    }

    @Test
    void addresses() {
        Fuzz.of("\"Doe, \\\"Jo\\\"\" <jo@bücher.example>; a@[127.0.0.1] (note), =?utf-8?q?Zo=C3=AB?= <z@example.com>")
                .refusedWith(UnreadableMessage.class)
                .text(text -> Addresses.parse("to", text));
    }
}
