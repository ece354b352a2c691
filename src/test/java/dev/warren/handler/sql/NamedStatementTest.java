package dev.warren.handler.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NamedStatementTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            select :a, :b::int, :a;              => select ? , ? ::int, ?           => a b a
            select ':x', "q:y", 'it''s :z', :a   => select ':x', "q:y", 'it''s :z', ? => a
            select E'\\':x', '\\', :a            => select E'\\':x', '\\', ?        => a
            select $$:x;$$, $f$ $$ :y $f$, :a    => select $$:x;$$, $f$ $$ :y $f$, ? => a
            select a$b$, :a /* :x /* ' */ :y */  => select a$b$, ?                  => a
            select t[1:n], t[f(1):n], t[:i:n]    => select t[1:n], t[f(1):n], t[ ? :n] => i
            select array[:a,:b], t[:c : :d]      => select array[ ? , ? ], t[ ? : ? ] => a b c d
            select :doc?'k', d ?| :keys; -- :x   => select ? ??'k', d ??| ?         => doc keys
            select f(a := :имя, :名前, :"a-b")    => select f(a := ? , ? , ? )       => имя 名前 a-b
            """)
    void findsParametersOnlyInCode(String sql, String jdbc, String fields) {
        NamedStatement statement = NamedStatement.parse(sql);

        assertThat(statement.jdbc()).isEqualToNormalizingWhitespace(jdbc);
        assertThat(statement.fields()).containsExactly(fields.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            insert into t values (:a); delete from t => several
            select 1; commit                         => several
            COMMIT                                   => does not begin
            /* insert */ rollback                    => does not begin
            select 'a                                => never closed
            select E'a\\'                            => never closed
            select $x$ a $y$                         => never closed
            select 1 /* /* */                        => never closed
            select $1                                => numbered parameter
            update t set s = :s -- why where k = :k  => comment hides
            delete from t -- old ones WHERE expired  => comment hides
            update t set n = n -- one more + 1       => comment hides
            """)
    void refuses(String sql, String reason) {
        assertThatThrownBy(() -> NamedStatement.parse(sql)).hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            insert into t values (:a, 'f(x)', now())                               => true
            INSERT INTO "T"(a, b) VALUES(:a, :b::jsonb) ON CONFLICT (a) DO NOTHING; => true
            insert into t values (:a) on conflict (a) do update set n = t.n + 1    => false
            insert into t values (:a, (select count(*) from t))                    => false
            insert into t values (:a, balance(:a))                                 => false
            """)
    void letsTheDriverJoinOnlyInsertsThatReadNothing(String sql, boolean joined) {
        assertThat(NamedStatement.parse(sql).jdbc()).startsWithIgnoringCase(joined ? "insert" : "with");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "update t set s = :s -- why\nwhere k = :k -- where it is",
                "update t set s = :s -- why\r\nwhere k = :k",
                "update t set s = :s where k = :k -- Keeps the newest state.",
                "update t set s = :s where k = :k; -- and :more"
            })
    void acceptsALineCommentThatHidesNothing(String sql) {
        assertThat(NamedStatement.parse(sql).fields()).containsExactly("s", "k");
    }

    @Property(seed = "1", tries = 2000)
    void aMalformedStatementIsLeftForTheDatabaseToRefuse(@ForAll("tokens") List<String> tokens) {
        String sql = "with " + String.join(" ", tokens);

        assertThat(NamedStatement.parse(sql).assignments().all())
                .allMatch(assignment -> assignment.parameter() < Collections.frequency(tokens, ":a"));
    }

    @Provide
    Arbitrary<List<String>> tokens() {
        return Arbitraries.of(
                        ("insert into,update,merge into,t,a,as,set,values,select,case,then,else,end,row,only,(,),(,),"
                                        + ":a,:a,::,=,+,*,.,[,],\"q\",coalesce,from")
                                .split(","))
                .list()
                .ofMaxSize(25);
    }

    record Piece(String sql, List<String> fields) {}

    @Property(seed = "1", tries = 500)
    void nothingQuotedOrCommentedIsTakenForCode(@ForAll("pieces") List<Piece> pieces) {
        String sql = pieces.stream().map(Piece::sql).collect(Collectors.joining(" , ", "select ", ""));

        assertThat(NamedStatement.parse(sql).fields())
                .isEqualTo(pieces.stream()
                        .flatMap(piece -> piece.fields().stream())
                        .toList());
    }

    @Provide
    Arbitrary<List<Piece>> pieces() {
        Arbitrary<String> text =
                Arbitraries.strings().withChars(":a;?'\"\\$-[] я").ofMaxLength(12);
        Arbitrary<Piece> inert = text.flatMap(any -> Arbitraries.of(
                        "'" + any.replace("'", "''") + "'",
                        "e'" + any.replace("\\", "\\\\").replace("'", "\\'") + "'",
                        "\"" + any.replace("\"", "\"\"") + "\"",
                        "$tag$" + any + "$tag$",
                        "/*" + any + "/*" + any + "*/" + any + "*/",
                        "--" + any + "\n"))
                .map(sql -> new Piece(sql, List.of()));
        Arbitrary<Piece> parameter = Arbitraries.strings()
                .withChars("aE_я名")
                .ofMinLength(1)
                .ofMaxLength(4)
                .map(name -> new Piece(":" + name + "::text", List.of(name)));
        return Arbitraries.oneOf(inert, parameter).list().ofMaxSize(8);
    }
}
