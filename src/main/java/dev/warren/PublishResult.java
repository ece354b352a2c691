package dev.warren;

/**
 * What became of one published message.
 *
 * @param id the id to repeat the message with
 * @param detail the cause in words; empty for an accepted message
 */
public record PublishResult(String id, PublishStatus status, String detail) {
    public boolean accepted() {
        return status == PublishStatus.ACCEPTED;
    }
}
