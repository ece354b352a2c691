package dev.warren.publish;

import dev.warren.OutboundMessage;
import dev.warren.PermanentFailure;
import dev.warren.PublishStatus;
import dev.warren.broker.BrokerLayout;
import dev.warren.broker.Confirm;
import dev.warren.broker.ConfirmingSender;
import dev.warren.broker.DirectReplyTo;
import dev.warren.broker.DirectReplyTo.Presence;
import dev.warren.config.Names;
import dev.warren.message.Envelope;
import dev.warren.store.Database;
import dev.warren.store.DueMessages;
import dev.warren.telemetry.Meters;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Encodes what handlers return, and publishes it to their requesters. */
@Singleton
public class ReplySender {
    private final MessagePreparer preparer;
    private final ConfirmingSender sender;
    private final DirectReplyTo directReplyTo;
    private final Database database;
    private final Meters meters;

    @Inject
    ReplySender(
            MessagePreparer preparer,
            ConfirmingSender sender,
            DirectReplyTo directReplyTo,
            Database database,
            Meters meters) {
        this.preparer = preparer;
        this.sender = sender;
        this.directReplyTo = directReplyTo;
        this.database = database;
        this.meters = meters;
    }

    /** Throws {@link PermanentFailure} for a value that cannot be sent. An {@link OutboundMessage}'s address is ignored. */
    public Envelope encode(Object value) {
        return preparer.reply(value);
    }

    /**
     * Returns when each reply is confirmed, dropped or in the outbox. Leaving it to the relay keeps the queue going
     * while the broker blocks publishers.
     */
    public void send(List<Envelope> replies) {
        List<Envelope> wanted = new ArrayList<>();
        for (Envelope reply : replies) {
            String address = reply.routingKey();
            if (Names.reserved(address) && !address.startsWith(BrokerLayout.REPLIES)) {
                meters.replyDropped();
            } else {
                wanted.add(reply);
            }
        }
        List<Confirm> confirms = sender.sendInOrder(wanted, Collections.nCopies(wanted.size(), null), () -> true);
        List<DueMessages.Scheduled> unsent = new ArrayList<>();
        for (int i = 0; i < wanted.size(); i++) {
            Envelope reply = wanted.get(i);
            if (!countIfFinal(reply, confirms.get(i))) {
                unsent.add(new DueMessages.Scheduled(reply.properties().getMessageId(), reply, null, null));
            }
        }
        if (!unsent.isEmpty()) {
            database.transaction(sql -> {
                DueMessages.schedule(sql, unsent);
                return true;
            });
        }
    }

    /** Counts a reply as sent or dropped, or returns false if it is worth sending again. */
    boolean countIfFinal(Envelope reply, Confirm confirm) {
        PublishStatus status = confirm.status();
        if (confirm.accepted()
                || (status == PublishStatus.UNROUTABLE
                        && directReplyTo.requesterAt(reply.routingKey()) == Presence.PRESENT)) {
            meters.replySent();
        } else if (status == PublishStatus.UNROUTABLE) {
            meters.replyDropped();
        } else {
            return false;
        }
        return true;
    }
}
