package dev.warren.handler.sql;

import dev.warren.config.SettingsSection;
import dev.warren.handler.BatchHandler;
import dev.warren.handler.InboundMessage;
import dev.warren.handler.Outcome;
import dev.warren.handler.sql.Converters.Converter;
import dev.warren.handler.sql.ParameterTypes.TypedStatement;
import dev.warren.handler.sql.RowWriter.Row;
import dev.warren.message.Envelope;
import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import jakarta.json.stream.JsonParser.Event;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Reads each message's fields, converts them to the types that the statement needs, and writes them as one batch. */
final class SqlHandler implements BatchHandler {
    private static final String FORMAT = "one statement, such as insert into orders values (:order_id, :customer)";

    private static final int LARGE = 1 << 20;
    private static final Object ONE_LARGE_VALUE = new Object();

    private record Body(int position, List<JsonField> fields) {}

    private final DataSource dataSource;
    private final NamedStatement statement;
    private final FieldReader reader;
    private final ParameterTypes types;
    private volatile boolean lastGroupSucceeded = true;

    SqlHandler(SettingsSection keys, DataSource dataSource) {
        this.dataSource = dataSource;
        try {
            statement = NamedStatement.parse(keys.required("sql", FORMAT));
        } catch (IllegalArgumentException e) {
            throw keys.bad("sql", FORMAT + ", but " + e.getMessage());
        }
        Set<String> optional = Set.copyOf(keys.list("optional"));
        if (!statement.fields().containsAll(optional)) {
            throw keys.bad(
                    "optional",
                    "a comma-separated list of fields that the statement uses: "
                            + String.join(", ", new LinkedHashSet<>(statement.fields())));
        }
        ZoneId timeZone = keys.parsed("time-zone", "UTC or a region, such as Europe/Berlin", SqlHandler::region)
                .orElse(null);
        reader = new FieldReader(statement.fields(), optional);
        types = new ParameterTypes(statement, timeZone);
    }

    /** No offsets and no abbreviations, which Java and PostgreSQL read differently. */
    private static Optional<ZoneId> region(String name) {
        return ZoneId.getAvailableZoneIds().stream()
                .filter(id -> id.equalsIgnoreCase(name) && (id.contains("/") || id.equals("UTC")))
                .findAny()
                .map(ZoneId::of);
    }

    @Override
    public boolean usesEntities() {
        return false;
    }

    @Override
    public List<Outcome> handleAll(List<InboundMessage> messages, UnaryOperator<Outcome> encodeReply)
            throws SQLException {
        List<Outcome> outcomes = new ArrayList<>(Collections.nCopies(messages.size(), Outcome.HANDLED));
        Queue<Body> bodies = new ArrayDeque<>(messages.size());
        for (int i = 0; i < messages.size(); i++) {
            try {
                Envelope envelope = messages.get(i).envelope();
                int size = Math.max(envelope.body().length, envelope.expandedBytes());
                bodies.add(new Body(i, oneAtATimeIfLarge(size, () -> reader.read(envelope.text()))));
            } catch (UnreadableMessage e) {
                outcomes.set(i, Outcome.permanent(Texts.reason(e)));
            }
        }
        if (!bodies.isEmpty()) {
            try (Connection connection = dataSource.getConnection();
                    Statement control = connection.createStatement()) {
                write(connection, control, bodies, outcomes);
            }
        }
        return outcomes;
    }

    private void write(Connection connection, Statement control, Queue<Body> bodies, List<Outcome> outcomes)
            throws SQLException {
        TypedStatement typed;
        try {
            typed = types.current(connection, control);
        } catch (SQLException e) {
            // The statement does not fit the schema, which is no fault of any message.
            Outcome retry = Outcome.retry(SqlErrors.outcome(e, statement.fields())
                    .orElseThrow(() -> e)
                    .error());
            control.execute("rollback to savepoint warren_sql");
            bodies.forEach(body -> outcomes.set(body.position(), retry));
            return;
        }
        List<Row> rows = convert(bodies, typed, outcomes);
        try (PreparedStatement prepared = connection.prepareStatement(typed.jdbc())) {
            RowWriter writer = new RowWriter(
                    control, prepared, statement, (row, failure) -> outcomes.set(row.position(), failure));
            lastGroupSucceeded = lastGroupSucceeded ? writer.write(rows) : writer.writeInSlices(rows);
        }
    }

    /** Empties the queue as it goes, so that a large value is not kept in two forms. */
    private List<Row> convert(Queue<Body> bodies, TypedStatement typed, List<Outcome> outcomes) {
        List<Row> rows = new ArrayList<>(bodies.size());
        for (Body body = bodies.poll(); body != null; body = bodies.poll()) {
            List<@Nullable String> values = new ArrayList<>(body.fields().size());
            try {
                for (JsonField field : body.fields()) {
                    Converter converter = typed.converters().get(values.size());
                    values.add(
                            field.kind() == Event.VALUE_NULL
                                    ? null
                                    : oneAtATimeIfLarge(field.text().length(), () -> converter.convert(field)));
                }
                rows.add(new Row(body.position(), values));
            } catch (InvalidValueException e) {
                String value =
                        Texts.forLog(Texts.clip(body.fields().get(values.size()).text(), 100));
                outcomes.set(
                        body.position(),
                        Outcome.permanent(FieldReader.error(
                                statement.fields().get(values.size()), e.getMessage() + ": \"" + value + "\"")));
            }
        }
        return rows;
    }

    /** Reading or converting takes about three more copies for a moment, which a small heap has room for only once. */
    private static <T> T oneAtATimeIfLarge(int size, Supplier<T> work) {
        if (size < LARGE) {
            return work.get();
        }
        synchronized (ONE_LARGE_VALUE) {
            return work.get();
        }
    }
}
