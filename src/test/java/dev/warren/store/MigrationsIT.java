package dev.warren.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.config.SettingException;
import dev.warren.testing.TestDatabase;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Warren's schema beside an application's tables. The tests' database user is warren, as in the manual. */
class MigrationsIT {
    private final TestDatabase database = TestDatabase.create();

    @AfterEach
    void drop() {
        database.close();
    }

    @Test
    void unqualifiedNamesNeverReachWarrensTables() {
        database.execute("create table audit (note text)");

        assertThat(setUp()).isEmpty();
        database.execute("insert into audit values ('mine'); create table job (n int)");

        assertThat(database.column("select note from public.audit")).containsExactly("mine");
        assertThat(database.column("select to_regclass('public.job')::text")).containsExactly("job");
        assertThat(database.column("select to_regclass('held')::text")).containsOnlyNulls();
    }

    @Test
    void theRestOfThePathIsKept() {
        database.execute("alter database " + database.name() + " set search_path = \"$user\", \"My shop\", public");

        assertThat(setUp()).isEmpty();

        assertThat(database.column("show search_path")).containsExactly("\"My shop\", public");
    }

    @Test
    void whatTheApplicationCreatedInWarrensSchemaStaysReachable() {
        database.installFirstRelease();
        database.execute("""
                create type mood as enum ('ok'); create domain cents as int; create sequence numbers;
                create table "Orders" (id serial primary key, mood mood, n cents, k int generated always as identity);
                create table parts (n int) partition by list (n); create table part partition of parts default;
                create view recent as select * from "Orders";
                create function twice(mood) returns int language sql as 'select 2';
                insert into "Orders" (mood) values ('ok')""");

        assertThat(setUp()).isEmpty();

        assertThat(database.number("select twice(mood) + nextval('numbers') + 0::cents from recent"))
                .isEqualTo(3);
        assertThat(database.column("""
                        select relname::text from pg_class
                        where relnamespace = 'public'::regnamespace and relkind in ('r', 'p', 'v')""")).containsExactlyInAnyOrder("Orders", "parts", "part", "recent");
        assertThat(database.column("select proname::text from pg_proc where pronamespace = 'public'::regnamespace"))
                .containsExactly("twice");
    }

    @Test
    void aNameThatIsTakenIsRefusedWithStatementsThatWork() {
        database.installFirstRelease();
        database.execute("create table orders as select 1 as n; create table public.orders (n int)");

        String message = refusal();

        assertThat(message).contains("\"orders\" already exists", "alter table warren.orders set schema public;");
        database.execute("drop table public.orders;" + message.substring(message.indexOf("alter table")));
        assertThat(setUp()).isEmpty();
        assertThat(database.number("select n from orders")).isEqualTo(1);
    }

    @Test
    void tablesThatOtherUsersCanSeeAreNotMoved() {
        database.installFirstRelease();
        database.execute("create table orders (n int); grant usage on schema warren to pg_monitor");

        assertThat(refusal()).contains("by their full names", "alter table warren.orders set schema public;");
        assertThat(database.column("select n from warren.orders")).isEmpty();
    }

    @Test
    void aRestoredDumpKeepsWarrensNewerTables() {
        assertThat(setUp()).isEmpty();
        database.execute("create table warren.newer (n int);" + "alter role session_user in database " + database.name()
                + " reset all");

        assertThat(setUp()).isEmpty();

        assertThat(database.column("select to_regclass('newer')::text")).containsOnlyNulls();
    }

    @Test
    void aTableThatSchemaGenerationMadeBeforeTheFirstStartIsReplaced() {
        database.execute("create schema warren; create table warren.inbox_entry (queue varchar(255))");

        assertThat(setUp()).isEmpty();
        database.execute("insert into warren.inbox values ('q', 'id', 1)");

        assertThat(database.column("select queue from warren.inbox_entry")).containsExactly("q");
    }

    @Test
    void anInboxThatSchemaGenerationReplacedIsRepaired() {
        database.installFirstRelease();
        database.execute("""
                drop table warren.inbox;
                create table warren.inbox (queue varchar(255), message_key bytea, body_hash bigint,
                                           processed_at timestamp, primary key (queue, message_key));
                insert into warren.inbox values ('q', 'old', 1)""");

        assertThat(setUp()).isEmpty();
        database.execute("insert into warren.inbox values ('q', 'new', 1)");

        assertThat(database.number("select count(processed_at) from warren.inbox"))
                .isEqualTo(2);
    }

    @Test
    void instancesThatStartTogetherBothSucceed() {
        CompletableFuture<Optional<RuntimeException>> other = CompletableFuture.supplyAsync(this::setUp);

        assertThat(setUp()).isEmpty();
        assertThat(other.join()).isEmpty();
    }

    @Test
    void aFailedUpgradeLeavesTheReleasesTablesAsTheyWere() {
        database.installFirstRelease();
        assertThat(new Migrations().prepare(database.dataSource(), () -> {})).isEmpty();
        database.execute("create view warren.inbox_entry as select 1");

        assertThat(setUp().orElseThrow()).hasMessageContaining("inbox_entry");

        assertThat(database.column("select max(version) from warren.migration")).containsExactly("1");
    }

    @Test
    void nothingChangesWhileAnOlderInstanceRuns() {
        database.installFirstRelease();
        database.execute(
                "create table orders (n int); insert into warren.instance values (gen_random_uuid(), 'infinity')");

        assertThat(setUp().orElseThrow())
                .isNotInstanceOf(SettingException.class)
                .hasMessageContaining("older version");
        assertThat(new Migrations().apply(database.dataSource()).orElseThrow()).hasMessageContaining("older version");

        assertThat(database.column("select max(version) from warren.migration")).containsExactly("1");
        assertThat(database.column("select n from warren.orders")).isEmpty();
    }

    @Test
    void aRunningInstanceOfTheSameVersionHoldsUpNobody() {
        assertThat(setUp()).isEmpty();
        database.execute("insert into warren.instance values (gen_random_uuid(), 'infinity')");

        assertThat(setUp()).isEmpty();
    }

    @Test
    void theStatementsWithWhichTheReleaseBeginsATransactionFailAfterTheUpgrade() {
        assertThat(setUp()).isEmpty();

        assertThatThrownBy(() -> database.execute("select warren.bound(1000, 1000, 'old')"))
                .hasStackTraceContaining("A newer version of Warren");
        assertThat(database.column("select to_regproc('warren.claim')::text")).containsOnlyNulls();
    }

    @Test
    void aNewerSchemaIsRefused() {
        assertThat(setUp()).isEmpty();
        database.installNewerVersion();

        assertThat(refusal()).contains("A newer version of Warren", "9999");
    }

    @Test
    void anEncodingThatLacksCharactersIsRefused() {
        database.close();
        database.maintenance()
                .execute("create database " + database.name() + " template template0 encoding 'LATIN1' locale 'C'");

        assertThat(refusal()).contains("LATIN1", "UTF8");
    }

    private String refusal() {
        RuntimeException failure = setUp().orElseThrow();
        assertThat(failure).isInstanceOf(SettingException.class);
        return failure.getMessage();
    }

    private Optional<RuntimeException> setUp() {
        Migrations migrations = new Migrations();
        return migrations.prepare(database.dataSource(), () -> {}).or(() -> migrations.apply(database.dataSource()));
    }
}
