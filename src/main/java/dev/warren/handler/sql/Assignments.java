package dev.warren.handler.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds the column that a statement assigns each parameter to, and the modifiers of its cast. PostgreSQL reports that a
 * parameter is a numeric, but not that it ends up in a numeric(10,2).
 *
 * <p>A parameter counts as assigned through parentheses, one cast, sums, case, coalesce and the like, and through a name
 * that the statement gives it. Any other function or operator computes a new value.
 */
final class Assignments {
    private static final int MAX_DEPTH = 200;
    private static final Map<String, String> BRACKETS = Map.of("(", ")", "[", "]", "case", "end");
    private static final Set<String> PASS_THROUGH = Set.of("coalesce", "nullif", "greatest", "least", "cast", "array");
    private static final Set<String> END_OF_LIST = Set.of("from", "where", "when", "on", "returning", "union", "limit");
    private static final Pattern NAME = Pattern.compile("(?s)\".*|[a-z_\\P{ASCII}].*");
    private static final Pattern CAST = Pattern.compile("(?:::|as) \\w+ (?:varying )?(\\([-\\d,]+\\))");

    /**
     * @param parameter counted from 0
     * @param table as the statement writes it
     * @param column its name; empty if the statement relies on its position
     */
    record Assignment(int parameter, String table, String column, int position) {}

    /** A token, or an opening bracket with all that it encloses. */
    private record Node(String text, List<Node> children) {
        boolean isName() {
            return NAME.matcher(text).matches();
        }

        boolean isParameter() {
            return text.startsWith("$");
        }

        int parameter() {
            return Integer.parseInt(text.substring(1)) - 1;
        }
    }

    private static final Node NOTHING = new Node("", List.of());

    private final List<Assignment> found = new ArrayList<>();
    private final Map<Integer, String> castModifiers = new HashMap<>();
    private final Map<String, List<Node>> aliases = new HashMap<>();

    /** Takes the tokens of {@link StatementScanner}. */
    Assignments(List<String> tokens) {
        List<Node> statement = nest(tokens.iterator(), "", 0);
        findCastsAndAliases(statement);
        findAssignments(statement);
    }

    List<Assignment> all() {
        return found;
    }

    /** Such as "(10,2)" for {@code :price::numeric(10,2)}; empty if there are none. */
    String castModifiers(int parameter) {
        return castModifiers.getOrDefault(parameter, "");
    }

    private void findCastsAndAliases(List<Node> nodes) {
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get(i);
            List<Node> after = from(nodes, i + 1);
            findCastsAndAliases(node.children());
            if (node.isParameter()) {
                Matcher cast = CAST.matcher(
                        after.stream().limit(4).map(Assignments::flatten).collect(Collectors.joining(" ")));
                if (cast.lookingAt()) {
                    castModifiers.put(node.parameter(), cast.group(1));
                }
            } else if (node.text().equals("select")) {
                for (List<Node> item : list(after)) {
                    if (is(item, item.size() - 2, "as")) {
                        aliases.put(name(item.get(item.size() - 1)), item.subList(0, item.size() - 2));
                    }
                }
            } else if (is(node.children(), 0, "values") || is(node.children(), 0, "select")) {
                // Either "names (a, b) as (values ...)", or "(values ...) as names (a, b)".
                Node names = is(nodes, i - 1, "as") ? at(nodes, i - 2) : at(after, is(after, 0, "as") ? 2 : 1);
                List<List<Node>> columns = list(names.children());
                for (List<List<Node>> row : rows(node.children())) {
                    for (int column = 0; column < Math.min(columns.size(), row.size()); column++) {
                        aliases.put(name(at(columns.get(column), 0)), row.get(column));
                    }
                }
            }
        }
    }

    private void findAssignments(List<Node> nodes) {
        String table = "";
        for (int i = 0; i < nodes.size(); i++) {
            findAssignments(nodes.get(i).children());
            String word = nodes.get(i).text();
            boolean namesTable = word.equals("update")
                    ? i == 0 || is(nodes, i - 1, "(")
                    : (word.equals("insert") || word.equals("merge")) && is(nodes, i + 1, "into");
            if (namesTable) {
                i += word.equals("update") ? 1 : 2;
                i += is(nodes, i, "only") ? 1 : 0;
                table = at(nodes, i).text();
                for (; is(nodes, i + 1, "."); i += 2) {
                    table += "." + at(nodes, i + 2).text();
                }
                i += is(nodes, i + 1, "as") ? 2 : 0;
            }
            if (word.equals("insert") && !table.isEmpty()) {
                insert(table, from(nodes, i + 1));
            } else if (word.equals("set") && !table.isEmpty()) {
                set(table, from(nodes, i + 1));
            }
        }
    }

    private void insert(String table, List<Node> nodes) {
        boolean hasColumns = is(nodes, 0, "(") && rows(nodes).isEmpty();
        int source = hasColumns ? 1 : 0;
        source += is(nodes, source, "overriding") ? 3 : 0;
        for (List<List<Node>> row : rows(from(nodes, source))) {
            assignRow(table, hasColumns ? list(nodes.get(0).children()) : List.of(), row);
        }
    }

    private void set(String table, List<Node> nodes) {
        for (List<Node> item : list(nodes)) {
            List<Node> value = from(item, is(item, 2, "row") ? 3 : 2);
            if (is(item, 0, "(")) {
                List<Node> row = at(value, 0).children();
                assignRow(table, list(item.get(0).children()), list(from(row, is(row, 0, "select") ? 1 : 0)));
            } else if (is(item, 1, "=")) {
                assignRow(table, List.of(item), List.of(value));
            }
        }
    }

    private void assignRow(String table, List<List<Node>> columns, List<List<Node>> values) {
        for (int i = 0; i < values.size(); i++) {
            List<Node> value = values.get(i);
            if (is(value, value.size() - 1, "*")) {
                return;
            }
            String column = i < columns.size() ? name(at(columns.get(i), 0)) : "";
            List<Integer> parameters = new ArrayList<>();
            collectParameters(value, parameters, new HashSet<>());
            for (int parameter : parameters) {
                found.add(new Assignment(parameter, table, column, i));
            }
        }
    }

    /** Collects the parameters whose digits or characters are all in the expression's value. */
    private void collectParameters(List<Node> expression, List<Integer> parameters, Set<String> followed) {
        for (List<Node> term : split(expression, Set.of("+", "-", ","))) {
            int start = PASS_THROUGH.contains(at(term, 0).text()) ? 1 : is(term, 1, ".") ? 2 : 0;
            Node operand = at(term, start);
            boolean cast = operand.children().isEmpty() && is(term, start + 1, "::");
            List<Node> rest = from(term, start + (cast ? 2 : 1));
            if (is(rest, 0, "(") || !rest.stream().allMatch(Assignments::isPartOfTypeOrAlias)) {
                continue;
            }
            if (operand.isParameter()) {
                parameters.add(operand.parameter());
            } else if (operand.text().equals("case")) {
                for (List<Node> branch : from(split(operand.children(), Set.of("then", "else")), 1)) {
                    collectParameters(split(branch, Set.of("when")).get(0), parameters, followed);
                }
            } else if (operand.isName()) {
                // Each name once: "n + 1 as n" refers to itself, and each "a + a as b" would double the work.
                if (followed.add(name(operand))) {
                    collectParameters(aliases.getOrDefault(name(operand), List.of()), parameters, followed);
                }
            } else if (!operand.children().isEmpty() && !is(operand.children(), 0, "select")) {
                collectParameters(operand.children(), parameters, followed);
            }
        }
    }

    private static boolean isPartOfTypeOrAlias(Node node) {
        return (node.isName() && !node.text().equals("at")) || BRACKETS.containsKey(node.text());
    }

    /** The rows of a values list or a select, each as its expressions. */
    private static List<List<List<Node>>> rows(List<Node> query) {
        return switch (at(query, 0).text()) {
            case "(" -> rows(query.get(0).children());
            case "select" -> List.of(list(from(query, is(query, 1, "distinct") ? 2 : 1)));
            case "values" ->
                list(from(query, 1)).stream()
                        .map(row -> list(at(row, 0).children()))
                        .toList();
            default -> List.of();
        };
    }

    /** The items of a comma-separated list, which ends at the next clause. */
    private static List<List<Node>> list(List<Node> nodes) {
        int end = 0;
        while (end < nodes.size() && (!END_OF_LIST.contains(nodes.get(end).text()) || is(nodes, end - 1, "distinct"))) {
            end++;
        }
        return split(nodes.subList(0, end), Set.of(","));
    }

    private static List<List<Node>> split(List<Node> nodes, Set<String> separators) {
        List<List<Node>> parts = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= nodes.size(); i++) {
            if (i == nodes.size() || separators.contains(nodes.get(i).text())) {
                parts.add(nodes.subList(start, i));
                start = i + 1;
            }
        }
        return parts;
    }

    private static List<Node> nest(Iterator<String> tokens, String closing, int depth) {
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("its brackets are nested more than " + MAX_DEPTH + " deep");
        }
        List<Node> nodes = new ArrayList<>();
        while (tokens.hasNext()) {
            String token = tokens.next();
            if (token.equals(closing)) {
                break;
            }
            String closer = BRACKETS.get(token);
            nodes.add(new Node(token, closer == null ? List.of() : nest(tokens, closer, depth + 1)));
        }
        return nodes;
    }

    private static String flatten(Node node) {
        return node.text().equals("(")
                ? node.children().stream().map(Node::text).collect(Collectors.joining("", "(", ")"))
                : node.text();
    }

    private static String name(Node node) {
        String text = node.text();
        return text.startsWith("\"") ? text.substring(1, text.length() - 1).replace("\"\"", "\"") : text;
    }

    private static Node at(List<Node> nodes, int index) {
        return index >= 0 && index < nodes.size() ? nodes.get(index) : NOTHING;
    }

    private static boolean is(List<Node> nodes, int index, String text) {
        return at(nodes, index).text().equals(text);
    }

    private static <T> List<T> from(List<T> items, int index) {
        return items.subList(Math.min(index, items.size()), items.size());
    }
}
