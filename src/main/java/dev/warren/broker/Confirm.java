package dev.warren.broker;

import dev.warren.PublishStatus;

/** The broker's reply to one publish. */
public record Confirm(PublishStatus status, String detail) {
    public static final Confirm ACCEPTED = new Confirm(PublishStatus.ACCEPTED, "");

    public boolean accepted() {
        return status == PublishStatus.ACCEPTED;
    }
}
