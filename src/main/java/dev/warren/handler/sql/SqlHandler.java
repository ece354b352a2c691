package dev.warren.handler.sql;

import dev.warren.config.SettingsSection;
import dev.warren.handler.BatchHandler;
import dev.warren.handler.InboundMessage;
import dev.warren.handler.Outcome;
import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;

/** Reads each message's fields, and writes the readable ones as one batch. */
final class SqlHandler implements BatchHandler {
    private static final String FORMAT = "one statement, such as insert into orders values (:order_id, :customer)";

    private final DataSource dataSource;
    private final NamedStatement statement;
    private final Set<String> optional;
    private volatile boolean lastGroupWasClean = true;

    private SqlHandler(DataSource dataSource, NamedStatement statement, Set<String> optional) {
        this.dataSource = dataSource;
        this.statement = statement;
        this.optional = optional;
    }

    static SqlHandler of(SettingsSection keys, DataSource dataSource) {
        NamedStatement statement;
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
        return new SqlHandler(dataSource, statement, optional);
    }

    @Override
    public List<Outcome> handleAll(List<InboundMessage> jobs) throws SQLException {
        List<Outcome> outcomes = new ArrayList<>(Collections.nCopies(jobs.size(), Outcome.HANDLED));
        List<Row> rows = new ArrayList<>(jobs.size());
        for (int i = 0; i < jobs.size(); i++) {
            try {
                rows.add(Row.read(i, jobs.get(i).envelope().json(), statement.fields(), optional));
            } catch (UnreadableMessage e) {
                outcomes.set(i, Outcome.permanent(Texts.reason(e)));
            }
        }
        if (!rows.isEmpty()) {
            try (Connection connection = dataSource.getConnection();
                    Statement control = connection.createStatement();
                    PreparedStatement prepared = connection.prepareStatement(statement.jdbc())) {
                Batch batch = new Batch(
                        control,
                        prepared,
                        statement.batchable(),
                        (row, failure) -> outcomes.set(row.position(), failure));
                lastGroupWasClean = lastGroupWasClean ? batch.write(rows) : batch.writeInSlices(rows);
            }
        }
        return outcomes;
    }
}
