package dev.warren.operations;

import dev.warren.config.Settings;
import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Sums up the rows that triggers append to the count tables, and forgets old jobs. */
@Singleton
public class Housekeeping {
    private final Transactions transactions;
    private final Duration jobRetention;

    @Inject
    Housekeeping(Transactions transactions, Settings settings) {
        this.transactions = transactions;
        this.jobRetention = Collections.max(List.of(settings.discardedRetention(), Duration.ofDays(1)));
    }

    /** Does nothing while another instance is at it. */
    public void tidy() {
        transactions.run(sql -> {
            boolean mine = sql.first(
                            "select pg_try_advisory_xact_lock(hashtextextended('warren.dead_count', 0))",
                            row -> row.getBoolean(1))
                    .orElseThrow();
            if (mine) {
                fold(sql);
            }
            return mine;
        });
    }

    private void fold(Sql sql) {
        sql.execute("""
                with taken as (
                    delete from warren.dead_count
                    where cause_group in (select cause_group from warren.dead_count group by 1 having count(*) > 1)
                    returning *)
                insert into warren.dead_count
                select queue, reason, cause_group, sum(change) from taken group by 1, 2, 3 having sum(change) <> 0
                """);
        sql.execute("""
                with taken as (
                    delete from warren.job_count
                    where job_id in (select job_id from warren.job_count group by 1 having count(*) > 1)
                    returning *)
                insert into warren.job_count select job_id, sum(processed), sum(failed_again) from taken group by 1
                """);
        sql.execute("delete from warren.job where ended_at < now() - ? * interval '1 ms'", jobRetention.toMillis());
        sql.execute("delete from warren.job_count where not exists (select from warren.job where id = job_id)");
    }
}
