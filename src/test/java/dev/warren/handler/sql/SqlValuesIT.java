package dev.warren.handler.sql;

import static dev.warren.handler.HandlerFixtures.assertPermanent;
import static dev.warren.handler.HandlerFixtures.assertRetried;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.handler.Outcome;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A value is stored as it was meant, or refused with its field's name. In the tables, ! begins a refusal. */
class SqlValuesIT extends SqlHandlerFixture {
    private static final String TYPES = """
            create domain price as numeric(6,2); create domain net as price; create domain moment as timestamptz;
            create domain prices as price[]; create type pair as (day date, n int); create type mood as enum ('ok');
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            timestamptz    | "2026-03-01T10:00:00"                      | 2026-03-01 10:00:00+00
            timestamptz    | "2026-03-01"                               | 2026-03-01 00:00:00+00
            timestamptz    | " 2026-03-01 10:00+0530 "                  | 2026-03-01 04:30:00+00
            timestamptz    | "20260301T100000Z"                         | 2026-03-01 10:00:00+00
            timestamptz    | "2026-03-01T10:00:00+01:00[Europe/Paris]"  | 2026-03-01 09:00:00+00
            timestamptz    | "2026-03-01 10:00 Europe/Paris"            | 2026-03-01 09:00:00+00
            timestamptz    | "Sun, 01 Mar 2026 10:00:00 GMT"            | 2026-03-01 10:00:00+00
            timestamptz    | "Sun Mar 01 2026 10:00:00 GMT+0100 (CET)"  | 2026-03-01 09:00:00+00
            timestamptz    | "2026-03-01T23:59:59.9999999Z"             | 2026-03-01 23:59:59.999999+00
            timestamptz    | "infinity"                                 | infinity
            timestamptz    | "2026-03-01 10:00 CST"                     | ! is not a date and time
            timestamptz    | "now"                                      | ! is not a date and time
            timestamptz    | "tomorrow 10:00"                           | ! is not a date and time
            timestamptz    | 1772359200                                 | ! is not a date and time
            timestamptz(0) | "2026-03-01T10:00:00.000Z"                 | 2026-03-01 10:00:00+00
            timestamptz(0) | "2026-03-01T10:00:00.6Z"                   | ! would round
            moment         | "2026-03-01T10:00:00"                      | 2026-03-01 10:00:00+00
            timestamp      | "2026-03-01T12:00:00Z"                     | 2026-03-01 12:00:00
            timestamp      | "March 1, 2026, 12:30 AM"                  | 2026-03-01 00:30:00
            timestamp      | "2026-03-01T12:00:00+02:00"                | ! offset from UTC that timestamp
            date           | "2026/3/4"                                 | 2026-03-04
            date           | "4-Mar-2026"                               | 2026-03-04
            date           | "03/25/2026"                               | 2026-03-25
            date           | "2026-03-04T00:00:00+02:00"                | 2026-03-04
            date           | "04.03.2026"                               | ! is ambiguous
            date           | "26-03-04"                                 | ! is not a date
            date           | "2026-02-30"                               | ! is not a date
            date           | "today"                                    | ! is not a date
            date           | 20260304                                   | ! is not a date
            date           | "2026-03-04T23:30:00Z"                     | ! time of day
            time           | "9:05 pm"                                  | 21:05:00
            time           | "24:00"                                    | 24:00:00
            time           | "12:00:00+02:00"                           | ! offset from UTC
            time           | "2026-03-04 12:00"                         | ! is not a time
            time           | 1800                                       | ! is not a time
            timetz         | "12:00"                                    | 12:00:00+00
            timetz         | "12:00-03"                                 | 12:00:00-03
            interval       | "P1Y2M3DT4H5M6.5S"                         | 1 year 2 mons 3 days 04:05:06.5
            interval       | "-PT90M"                                   | -01:30:00
            interval       | "1.5 days"                                 | 1 day 12:00:00
            interval       | "-1 days +02:03:04"                        | -1 days +02:03:04
            interval       | "-00:00:30"                                | -00:00:30
            interval       | "-1h30m"                                   | ! is ambiguous
            interval       | "3M"                                       | ! is not an interval
            interval       | "1:30"                                     | ! is not an interval
            interval       | 30                                         | ! is not an interval
            interval       | "1.1 years"                                | ! would be rounded
            interval day   | "2 weeks"                                  | 14 days
            interval day   | "36 hours"                                 | ! would be rounded
            interval(0)    | "1500 ms"                                  | ! would be rounded
            tstzrange      | "[2026-03-01 10:00,)"                      | ["2026-03-01 10:00:00+00",)
            daterange      | "empty"                                    | empty
            daterange      | "[01.02.2026,today]"                       | ! is ambiguous
            datemultirange | "{[2026-03-01,2026-03-02), [2027-01-01,)}" | {[2026-03-01,2026-03-02),[2027-01-01,)}
            datemultirange | "{[2026-03-01,today)}"                     | ! is not a date
            int4range      | [1, 5]                                     | ! is not a range
            timestamptz[]  | ["2026-03-01 10:00", null]                 | {"2026-03-01 10:00:00+00",NULL}
            date[]         | "{2026-03-01, NULL, \\"2 May 2026\\"}"     | {2026-03-01,NULL,2026-05-02}
            date[]         | "{01/02/2026}"                             | ! is ambiguous
            text[]         | ["a,\\"b\\"", "NULL", "", "\\\\", 1, true] | {"a,\\"b\\"","NULL","","\\\\",1,true}
            text[]         | []                                         | {}
            text[]         | {}                                         | ! is not an array
            int[]          | [[1, 2.0], ["3", 4e0]]                     | {{1,2},{3,4}}
            int[]          | [1.5]                                      | ! would be rounded
            jsonb[]        | [[1], {"b": 2}]                            | {[1],"{\\"b\\": 2}"}
            prices         | [1.005]                                    | ! would be rounded
            numeric(6,2)[] | [1.005]                                    | ! would be rounded
            real           | 0.1                                        | 0.1
            real           | 0.10000000149011612                        | 0.1
            real           | 123456.78                                  | 123456.78
            real           | 1234567.89                                 | ! would be rounded
            real           | 1234567.12                                 | ! would be rounded
            real           | 16777217                                   | ! would be rounded
            real           | 1e39                                       | ! out of range
            float8         | 0.30000000000000004                        | 0.30000000000000004
            float8         | "NaN"                                      | NaN
            float8         | 9007199254740993                           | ! would be rounded
            numeric(6,2)   | 12.500                                     | 12.50
            numeric(6,2)   | 12.505                                     | ! would be rounded by numeric(6,2)
            numeric(6,2)   | 10000                                      | ! out of range
            numeric(6)     | 0.4                                        | ! would be rounded
            numeric        | "1,5"                                      | ! is not a number
            net            | 1.005                                      | ! would be rounded
            money          | 1234.5                                     | $1,234.50
            money          | 1.005                                      | ! would be rounded
            money          | "1,50"                                     | ! is not a number
            integer        | " 10.0 "                                   | 10
            integer        | true                                       | ! is not a number
            integer        | 3000000000                                 | ! out of range
            varchar(2)     | "😀😀"                                     | 😀😀
            varchar(2)     | "ab "                                      | ! is too long
            char(2)        | "ab "                                      | ab
            "char"         | "yes"                                      | ! is too long
            boolean        | "No"                                       | false
            boolean        | 2                                          | ! invalid input
            uuid           | "seven"                                    | ! invalid input
            mood           | "OK"                                       | ! invalid input
            pair           | "(01.02.2026,1)"                           | ! composite type
            bytea          | "\\\\x00ff"                                | \\x00ff
            bytea          | "aGk="                                     | ! decode(:name, 'base64')
            bytea          | [1, 2]                                     | ! decode(:name, 'base64')
            json           | {"b": [1e2, {"b": "é\\n"}], "c": {}}       | {"b":[1e2,{"b":"é\\n"}],"c":{}}
            jsonb          | "{\\"b\\": 1}"                             | {"b": 1}
            jsonb          | "17"                                       | ! to_jsonb(:name::text)
            jsonb          | [{"b": 1, "c": {"b": 0}, "b": 2}]          | ! same key twice
            """)
    void aColumnOfEachType(String type, String json, String expected) throws SQLException {
        define(TYPES + "create table t (a " + type + ")");

        assertResult(run(INSERT, "{\"a\": " + json + "}"), expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "insert into t values (2, :a)",
                "INSERT INTO public.\"t\" AS x (A, k) VALUES (coalesce(:a::numeric, 0), 2) RETURNING x.k",
                "insert into t (a, k) values (null, 3), (case when true then :a::numeric else 0 end, 2)",
                "insert into t (a, k) select :a, 2 where true",
                "insert into t select 2, v from (select :a::numeric as v) s",
                "insert into t values (1) on conflict (k) do update set k = 1, a = t.a + :a",
                "update only t x set a = cast(:a as numeric) where k = 1",
                "update t set (k, a) = (1, :a)",
                "update t set a = s.v from (values (1, :a::numeric)) as s (id, v) where k = s.id",
                "with s (v) as (values (:a::numeric)), done as (update t set a = v from s returning 1) select from done",
                "update t set a = 2 * :a::numeric(4,2) / 2"
            })
    void roundingIsFoundWhereverTheStatementAssignsTheField(String sql) throws SQLException {
        define("""
                create table t (gone int, k int primary key, a numeric(6,2));
                alter table t drop gone; insert into t values (1, 0)""");

        List<Outcome> outcomes = run(sql, "{\"a\": 1.005}", "{\"a\": 1.25}");

        assertPermanent(outcomes.get(0), "\"a\" would be rounded");
        assertThat(database.column("select max(a)::text from t")).containsExactly("1.25");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            numeric(6,2) | round(:a::numeric, 2)                       | 1.005                    | 1.01
            numeric(6,2) | :a * 2.0                                    | 1.005                    | 2.01
            real         | :a::numeric::real                           | 1234567.89               | 1.2345679e+06
            varchar(2)   | left(:a, 2)                                 | "abc"                    | ab
            text         | :a::varchar(2)                              | "abc"                    | ! is too long
            int          | :a::numeric                                 | 1.5                      | ! would be rounded
            date         | to_date(:a, 'DD.MM.YYYY')                   | "04.03.2026"             | 2026-03-04
            date         | :a::timestamptz::date                       | "2026-03-04T01:00:00Z"   | 2026-03-04
            date         | coalesce(:a, now())                         | "2026-03-04T01:00:00Z"   | ! time of day
            timestamp    | :a::timestamptz                             | "2026-03-04T12:00+02:00" | 2026-03-04 10:00:00
            timestamp(0) | date_trunc('second', :a::timestamp)         | "2026-03-04T12:00:00.6"  | 2026-03-04 12:00:00
            timestamptz  | to_timestamp(:a)                            | 1772359200               | 2026-03-01 10:00:00+00
            interval     | :a * interval '1 second'                    | 90                       | 00:01:30
            bytea        | decode(:a, 'base64')                        | "aGk="                   | \\x6869
            bytea        | convert_to(:a, 'UTF8')                      | "hi"                     | \\x6869
            jsonb        | to_jsonb(:a::text)                          | "17"                     | "17"
            text[]       | :a                                          | ["x"]                    | {x}
            text[]       | array(select jsonb_array_elements_text(:a)) | ["x", 1]                 | {x,1}
            """)
    void aConversionInTheStatementWhichKeepsNull(String type, String expression, String json, String expected)
            throws SQLException {
        define("create table t (a " + type + ")");
        String sql = "insert into t values (" + expression + ")";

        assertResult(run(sql, "{\"a\": " + json + "}"), expected);
        if (!expression.startsWith("coalesce")) {
            define("delete from t");
            assertResult(run(sql, "{\"a\": null}"), null);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Asia/Tokyo |               | timestamptz | 2026-03-01T10:00       | ! set the queue's time-zone
            Asia/Tokyo |               | timestamptz | 2026-03-01T10:00Z      | 2026-03-01 10:00:00+00
            Asia/Tokyo |               | timestamp   | 2026-03-01T10:00Z      | ! offset from UTC
            Asia/Tokyo | utc           | timestamptz | 2026-03-01T10:00       | 2026-03-01 10:00:00+00
            UTC        | Europe/Berlin | timestamptz | 2026-07-01T10:00       | 2026-07-01 08:00:00+00
            UTC        | Europe/Berlin | timestamptz | 2026-10-25T02:30       | ! skip or repeat
            UTC        | Europe/Berlin | timestamp   | 2026-07-01T10:00+02:00 | 2026-07-01 10:00:00
            UTC        | Europe/Berlin | timetz      | 10:00                  | ! depends on the date
            """)
    void theZoneOfATimeWithoutOffset(String databaseZone, String setting, String type, String value, String expected)
            throws SQLException {
        define("create table t (a " + type + ", zone text default current_setting('TimeZone'))");
        define("alter role session_user in database " + database.name() + " set timezone = '" + databaseZone + "'");
        try {
            Map<String, String> keys = Map.of("sql", INSERT, "time-zone", setting == null ? "" : setting);

            assertResult(run(keys, "{\"a\": \"" + value + "\"}"), expected);
            assertThat(database.column("select zone from t"))
                    .allMatch(zone -> zone.toString().equalsIgnoreCase(setting == null ? databaseZone : setting));
        } finally {
            define("alter role session_user in database " + database.name() + " reset timezone");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            real         | 1            | numeric      | 1234567.89               | 1234567.89
            int          | 1            | bigint       | 3000000000               | 3000000000
            int          | 1            | text         | "007"                    | 007
            numeric      | 1            | int          | 1.5                      | ! would be rounded
            numeric(6,3) | 1            | numeric(6,2) | 1.005                    | ! would be rounded
            numeric(6,2) | 1            | numeric(6,3) | 1.005                    | 1.005
            date         | "2026-03-01" | timestamptz  | "2026-03-01T10:00+02:00" | 2026-03-01 08:00:00+00
            timestamp    | "2026-03-01" | date         | "2026-03-01T10:00"       | ! time of day
            """)
    void aColumnChangesItsTypeUnderAPreparedStatement(
            String before, String earlier, String after, String json, String expected) throws SQLException {
        for (String sql : List.of(INSERT, INSERT + " returning *")) {
            define("drop table if exists t; create table t (a " + before + ")");
            SqlHandler handler = prepared(sql, earlier);
            database.execute("delete from t; alter table t alter a type " + after);

            assertResult(run(handler, "{\"a\": " + json + "}"), expected);
        }
    }

    @Test
    void aProcedureChangesItsParameter() throws SQLException {
        String procedure = "create procedure put(%s) language sql as 'insert into t values ($1)'";
        define("create table t (a numeric);" + procedure.formatted("real"));
        SqlHandler handler = prepared("call put(:a)", "1");
        database.execute("delete from t; drop procedure put;" + procedure.formatted("numeric"));

        assertResult(run(handler, "{\"a\": 1234567.89}"), "1234567.89");
    }

    @Test
    void aQueryChangesItsColumns() throws SQLException {
        define("create table t (a int); create table other (b int)");
        SqlHandler handler = prepared("with done as (" + INSERT + ") select * from other", "1");
        database.execute("delete from t; alter table other add c int");

        assertResult(run(handler, "{\"a\": 2}"), "2");
    }

    @Test
    void aConnectionThatWasInterruptedWhileItAskedForTheTypesWorksAgain() throws SQLException {
        define("create table t (a int); prepare warren_sql as select 1");

        assertResult(run(INSERT, "{\"a\": 2}"), "2");
    }

    @Test
    void aPlainInsertIsStillOneStatementForTheGroup() throws SQLException {
        define("""
                create table t (a int); create table statements (n int);
                create function note() returns trigger language plpgsql
                as 'begin insert into statements values (1); return null; end';
                create trigger note after insert on t execute function note()""");

        run(INSERT, Collections.nCopies(8, "{\"a\": 1}").toArray(String[]::new));

        assertThat(database.number("select count(*) from statements")).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"Order_Note": "x"}                      | has the field "Order_Note"
            {"orderNote": "x"}                       | has the field "orderNote"
            {" order-note": "x"}                     | has the field " order-note"
            {"order_note": "x", "order_note": "y"}   | twice
            """)
    void anOptionalFieldIsNotLostToItsSpellingOrADuplicate(String body, String error) throws SQLException {
        define("create table t (a text)");

        List<Outcome> outcomes = run(
                Map.of("sql", "insert into t values (:order_note)", "optional", "order_note"),
                body,
                "{\"ORDER_NOTE\": 1, \"order_note\": \"z\", \"order_note\": \"z\", \"b\": {\"order_note\": 2}}");

        assertPermanent(outcomes.get(0), "The field \"order_note\"", error);
        assertThat(database.column("select a from t")).containsExactly("z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"a\": 1, \"b\": [1,,2]}", "{\"a\": 1, \"b\": [1}", "{\"a\": 1", "{\"a\": 1} {\"a\": 2}"})
    void theWholeBodyMustBeJson(String body) throws SQLException {
        assertPermanent(run(INSERT, body).get(0), "not JSON");
    }

    @Test
    void anArrayCannotGrowWithoutBounds() throws SQLException {
        define("create table t (a text[])");

        assertResult(run(INSERT, "{\"a\": [" + "1e1000,".repeat(10_000) + "1]}"), "! more than 8 MiB");
    }

    @Test
    void aParameterWithoutATypeIsNamed() throws SQLException {
        assertRetried(run("select :a::int, :b is null", "{\"a\": 1, \"b\": 2}").get(0), "the field \"b\"");
    }

    /** The driver prepares a statement at its fifth use, and keeps it unless DDL runs on that same connection. */
    private static SqlHandler prepared(String sql, String json) throws SQLException {
        SqlHandler handler = handler(Map.of("sql", sql));
        for (int i = 0; i < 7; i++) {
            assertThat(run(handler, "{\"a\": " + json + "}")).containsExactly(Outcome.HANDLED);
        }
        return handler;
    }

    private static void assertResult(List<Outcome> outcomes, String expected) throws SQLException {
        if (expected != null && expected.startsWith("! ")) {
            assertPermanent(outcomes.get(0), "field \"a\"", expected.substring(2));
            return;
        }
        assertThat(outcomes).containsExactly(Outcome.HANDLED);
        try (Statement statement = connection.createStatement()) {
            statement.execute(
                    "set local timezone = UTC; set local intervalstyle = postgres; set local lc_monetary = 'C'");
            ResultSet row = statement.executeQuery("select a::text from t");
            assertThat(row.next()).isTrue();
            assertThat(row.getString(1)).isEqualTo(expected);
        }
        connection.commit();
    }
}
