package dev.warren.handler.sql;

import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A statement with {@code :name} parameters, as JDBC needs it.
 *
 * @param numbered the same with $1 for the first {@code ?}, as {@code prepare} needs it
 * @param fields the field for each {@code ?}, in order
 * @param batchable false if it may return rows: in a batch the driver stops such a statement at its first row
 */
record NamedStatement(
        String jdbc, String numbered, List<String> fields, Assignments assignments, boolean batchable, boolean isCall) {
    private static final Pattern VERB = Pattern.compile("[( ]*(insert|update|delete|merge|select|call|with)\\b");

    private static final Set<String> WRITES = Set.of("insert", "update", "delete", "merge");

    /** An insert that reads nothing, and so does the same whether its rows come singly or together. */
    private static final Pattern PLAIN_INSERT = Pattern.compile(
            "insert into [^()]+(\\([^()]*\\) )?values \\([^()]*\\)( on conflict[^()]*(\\([^()]*\\) )?do nothing)?");

    /**
     * The driver joins a batch of statements that begin with {@code insert} into one. An upsert would then fail on a
     * repeated key, and a subquery would miss the group's earlier rows. This prefix keeps them apart.
     */
    private static final String ONE_BY_ONE = "with warren_one_by_one as (select) ";

    /** Throws {@link IllegalArgumentException}, with a clause that says what is wrong. */
    static NamedStatement parse(String sql) {
        StatementScanner scanned = new StatementScanner(sql);
        String outline = scanned.tokens.stream()
                .map(token -> token.startsWith("\"") ? "''" : token)
                .collect(Collectors.joining(" "));
        Matcher verb = VERB.matcher(outline);
        if (!verb.lookingAt()) {
            throw new IllegalArgumentException("it does not begin with insert, update, delete, merge, select, call or"
                    + " with (Warren begins and commits the transaction)");
        }
        boolean batchable = WRITES.contains(scanned.tokens.get(0)) && !scanned.tokens.contains("returning");
        boolean keepApart = batchable
                && outline.startsWith("insert")
                && !PLAIN_INSERT.matcher(outline.replace("now ( )", "now")).matches();
        return new NamedStatement(
                (keepApart ? ONE_BY_ONE : "") + scanned.jdbc.toString().strip(),
                scanned.numbered.toString().strip(),
                List.copyOf(scanned.fields),
                new Assignments(scanned.tokens),
                batchable,
                verb.group(1).equals("call"));
    }
}
