package dev.warren.store;

import java.io.Serializable;
import java.sql.Timestamp;
import java.util.Arrays;
import org.hibernate.annotations.Subselect;
import org.jspecify.annotations.Nullable;

/**
 * A message id that a queue has handled. Mapped in {@code META-INF/warren-orm.xml}. The annotation keeps it out of
 * Hibernate's schema validation, which comes before Warren's migrations. Hibernate warns of fields that are not public.
 */
@Subselect("select * from warren.inbox")
@SuppressWarnings("NullAway.Init") // JPA sets the fields
public class InboxEntry {
    public String queue;
    public byte[] messageKey;
    public Long bodyHash;
    public Timestamp processedAt;

    protected InboxEntry() {}

    public static class Key implements Serializable {
        private static final long serialVersionUID = 1;

        private String queue;
        private byte[] messageKey;

        public Key() {}

        @Override
        public final boolean equals(@Nullable Object other) {
            return other instanceof Key key && queue.equals(key.queue) && Arrays.equals(messageKey, key.messageKey);
        }

        @Override
        public final int hashCode() {
            return 31 * queue.hashCode() + Arrays.hashCode(messageKey);
        }
    }
}
