package dev.warren.handler.sql;

import static dev.warren.handler.HandlerFixtures.assertPermanent;
import static dev.warren.handler.HandlerFixtures.assertRetried;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.handler.Outcome;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlHandlerIT extends SqlHandlerFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            bigint      | 9007199254740993                  | 9007199254740993
            bigint      | "17"                              | 17
            integer     | 1e3                               | 1000
            integer     | 10.0                              | 10
            numeric     | 10.00                             | 10.00
            numeric     | 0.1234567890123456789012345678901 | 0.1234567890123456789012345678901
            text        | 0.00000001                        | 0.00000001
            text        | "Привет 你好 😀 '); --"            | Привет 你好 😀 '); --
            text        | null                              |
            boolean     | true                              | true
            date        | "2026-02-03"                      | 2026-02-03
            jsonb       | {"b": [1.10, null, "\\""]}        | {"b": [1.10, null, "\\""]}
            """)
    void postgresCastsEachValue(String type, String json, String stored) throws Exception {
        define("create table t (a " + type + ")");

        assertThat(run(INSERT, "{\"a\": " + json + "}")).containsExactly(Outcome.HANDLED);
        assertThat(database.column("select a::text from t")).containsExactly(stored);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            text    | {"a":                     | not JSON
            text    | [1]                       | must be a JSON object
            text    | {"b": 1}                  | "a" is missing
            text    | {"a": "x\\u0000"}         | NUL
            text    | {"a": "\\ud83d"}          | surrogate
            jsonb   | {"a": ["\\ud83d"]}        | surrogate
            jsonb   | {"a": ["\\u0000"]}        | 22P05
            integer | {"a": 10.5}               | "a" would be rounded by integer
            integer | {"a": 3000000000}         | out of range
            numeric | {"a": 1e999999999}        | out of range
            numeric | {"a": 1e-999999999}       | out of range
            """)
    void aBadMessageFailsPermanentlyWithoutItsGroup(String type, String body, String error) throws Exception {
        define("create table t (a " + type + ")");

        List<Outcome> outcomes = run(INSERT, "{\"a\": 1}", body, "{\"a\": 2}");

        assertPermanent(outcomes.get(1), error);
        assertThat(List.of(outcomes.get(0), outcomes.get(2))).containsOnly(Outcome.HANDLED);
        assertThat(database.column("select a::text from t")).containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 100, 499})
    void everyRowButTheRefusedOnesIsWrittenInOrder(int every) throws Exception {
        define("create table t (a int check (a % " + every + " <> 0), n serial)");

        List<Outcome> outcomes = run(
                INSERT,
                IntStream.range(0, 500).mapToObj(i -> "{\"a\": " + i + ".0}").toArray(String[]::new));

        List<Integer> good =
                IntStream.range(0, 500).filter(i -> i % every != 0).boxed().toList();
        assertThat(IntStream.range(0, 500)
                        .filter(i -> outcomes.get(i).equals(Outcome.HANDLED))
                        .boxed()
                        .toList())
                .isEqualTo(good);
        assertThat(database.column("select a from t order by n")).isEqualTo(good);
        assertThat(assertPermanent(outcomes.get(0), "t_a_check", "23514").error())
                .doesNotContain("Failing row", "Batch entry", "ERROR", "\n");
    }

    @Test
    void ofTwoRowsWithOneKeyTheFirstWins() throws Exception {
        define("create table t (a int primary key, b text)");

        List<Outcome> outcomes =
                run("insert into t values (:a, :b)", "{\"a\":1,\"b\":\"first\"}", "{\"a\":1,\"b\":\"second\"}");

        assertPermanent(outcomes.get(1), "duplicate key");
        assertThat(database.column("select b from t")).containsExactly("first");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "insert into t values (1, :n) on conflict (a) do update set n = t.n + excluded.n",
                "insert into t values (1, :n) on conflict (a) do update set n = t.n + :n returning *",
                "insert into t values ((select max(a) + 1 from t), (select max(n) from t) + :n)",
                "update t set n = n + :n where :n > 0 and '{\"k\": 1}'::jsonb ? 'k'",
                "with changed as (update t set n = n + :n returning n) select * from changed",
                "select add(:n)",
                "select add(1) from generate_series(1, :n::int)",
                "update t set n = n + :n returning n",
                "call plus(:n); -- a comment"
            })
    void aGroupHasTheEffectOfItsMessagesInOrder(String sql) throws Exception {
        define("""
                create table t (a int primary key, n int);
                insert into t values (1, 0);
                create function add(int) returns int language sql as 'update t set n = n + $1 returning n';
                create procedure plus(int) language sql as 'select add($1)'""");

        assertThat(run(sql, "{\"n\":1}", "{\"n\":2.0}", "{\"n\":3}", "{\"n\":4}"))
                .containsOnly(Outcome.HANDLED);
        assertThat(database.number("select max(n) from t")).isEqualTo(10);
    }

    @Test
    void anOptionalFieldIsNullWhenMissing() throws Exception {
        define("create table t (a int, b text)");

        run(Map.of("sql", "insert into t values (:номер, :b)", "optional", "b"), "\uFEFF{\"номер\": 5}\r\n");

        assertThat(database.column("select a from t where b is null")).containsExactly(5);
    }

    @Test
    void aMissingTableOrReferencedRowIsRetried() throws Exception {
        assertThat(run(INSERT, "{\"a\": 1.0}", "{\"a\": 2}"))
                .allSatisfy(outcome -> assertRetried(outcome, "relation \"t\" does not exist"));

        define("create table parent (a int primary key); create table t (a int references parent)");
        assertRetried(run(INSERT, "{\"a\": 1}").get(0), "foreign key");
    }

    @Test
    void aHugeValueMakesAShortError() throws Exception {
        define("create table t (a uuid, b int)");
        String huge = "\"" + "x".repeat(100_000) + "\"";

        List<Outcome> outcomes = run(
                "insert into t values (:a, :b)",
                "{\"a\": " + huge + ", \"b\": 1}",
                "{\"a\": null, \"b\": " + huge + "}");

        assertThat(assertPermanent(outcomes.get(0), "22P02").error()).hasSizeLessThan(400);
        assertThat(assertPermanent(outcomes.get(1), "not a number").error()).hasSizeLessThan(400);
    }

    @ParameterizedTest
    @ValueSource(strings = {"08006", "25006", "40001", "40P01", "53100", "55P03", "57014", "58030"})
    void aFailureOfTheTransactionIsLeftToTheCaller(String state) throws Exception {
        define("""
                create function fail(state text) returns void language plpgsql
                as $$ begin raise 'no' using errcode = state; end $$""");

        assertThatThrownBy(() -> run("select fail(:a)", "{\"a\": \"" + state + "\"}"))
                .isInstanceOfSatisfying(
                        SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo(state));
    }

    @Test
    void wrongSettingsAreNamed() {
        assertThatThrownBy(() -> run(Map.of())).hasMessageContaining("warren.queue.q.sql is not set");
        assertThatThrownBy(() -> run("commit")).hasMessageContaining("warren.queue.q.sql is \"commit\"");
        assertThatThrownBy(() -> run(Map.of("sql", INSERT, "optional", "b")))
                .hasMessageContainingAll("warren.queue.q.optional", "uses: a");
        assertThatThrownBy(() -> run(Map.of("sql", INSERT, "time-zone", "+02:00")))
                .hasMessageContainingAll("warren.queue.q.time-zone", "Europe/Berlin");
    }
}
