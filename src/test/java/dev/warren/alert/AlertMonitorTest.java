package dev.warren.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Instances that share one store, on a clock that the test moves. Outages count after 60 s, and clear after 20 s. */
class AlertMonitorTest {
    private static final List<Condition> NOTHING = List.of();
    private static final List<Condition> OUTAGE =
            List.of(new Condition("broker", "Outage", "", "", Duration.ofSeconds(60)));

    private final List<Alert> calls = new ArrayList<>();
    private final List<Alert> tries = new ArrayList<>();
    private final List<List<Alert>> mails = new ArrayList<>();
    private Instant now = Instant.parse("2030-01-01T00:00:00.123456Z");
    private boolean webhookUp = true;
    private boolean crashAfterCall;
    private String stored = "";
    private String owner;

    @Test
    void aShortOutageIsNoAlertAndALongOneIsOneOverAllInstances() {
        AlertMonitor one = instance("one");
        AlertMonitor two = instance("two");

        run(55, OUTAGE, one, two);
        run(30, NOTHING, one, two);
        run(55, OUTAGE, one, two);
        assertThat(calls).isEmpty();

        run(3_600, OUTAGE, one, two);
        assertThat(calls).extracting(Alert::cleared).containsExactly(false);

        run(60, NOTHING, one, two);
        assertThat(calls).extracting(Alert::cleared).containsExactly(false, true);
        assertThat(mails).containsExactly(List.of(calls.get(0)), List.of(calls.get(1)));
        assertThat(stored).isEmpty();
        assertThat(owner).isNull();

        run(65, OUTAGE, two);
        assertThat(calls).hasSize(3).extracting(Alert::id).doesNotHaveDuplicates();
    }

    @Test
    void anOutageThatComesAndGoesIsOneAlert() {
        AlertMonitor one = instance("one");
        for (int i = 0; i < 50; i++) {
            run(5, OUTAGE, one);
            run(15, NOTHING, one);
        }
        assertThat(calls).extracting(Alert::cleared).containsExactly(false);
    }

    @Test
    void anOutageOfOneInstanceIsNotClearedByTheOthers() {
        AlertMonitor cutOff = instance("cut off");
        AlertMonitor healthy = instance("healthy");
        for (int i = 0; i < 600; i++) {
            healthy.step(NOTHING);
            run(1, OUTAGE, cutOff);
        }
        assertThat(calls).hasSize(1);

        owner = null;
        run(25, NOTHING, healthy);
        assertThat(calls).extracting(Alert::cleared).containsExactly(false, true);
    }

    @Test
    void anInstanceThatIsSlowToSeeTheRecoveryDoesNotRepeatTheAlert() {
        AlertMonitor quick = instance("quick");
        AlertMonitor slow = instance("slow");
        run(600, OUTAGE, quick, slow);

        for (int i = 0; i < 60; i++) {
            slow.step(OUTAGE);
            run(1, NOTHING, quick);
        }

        assertThat(calls).extracting(Alert::cleared).containsExactly(false, true);
    }

    @Test
    void aRestartNeitherRepeatsNorClears() {
        run(65, OUTAGE, instance("before"));
        owner = null;
        AlertMonitor after = instance("after");

        run(15, NOTHING, after);
        run(600, OUTAGE, after);

        assertThat(calls).hasSize(1);
        assertThat(mails).hasSize(1);
    }

    @Test
    void aCallThatACrashRepeatsHasTheSameId() {
        crashAfterCall = true;
        assertThatThrownBy(() -> run(65, OUTAGE, instance("before"))).hasMessage("crash");
        crashAfterCall = false;
        owner = null;

        run(600, OUTAGE, instance("after"));

        assertThat(calls).hasSize(2);
        assertThat(calls.get(1).id()).isEqualTo(calls.get(0).id());
    }

    @Test
    void whatIsNotKnownClearsNothingAndIsStillDelivered() {
        AlertMonitor one = instance("one");
        webhookUp = false;
        run(65, OUTAGE, one);
        webhookUp = true;

        run(600, null, one);

        assertThat(calls).extracting(Alert::cleared).containsExactly(false);
    }

    @Test
    void aFailedDeliveryIsTriedAgainInOrderAndHoldsUpNoOtherDestination() {
        AlertMonitor one = instance("one");
        webhookUp = false;
        run(65, OUTAGE, one);
        run(3_600, NOTHING, one);
        assertThat(mails).hasSize(2);
        assertThat(tries).hasSizeBetween(10, 40).containsOnly(mails.get(0).get(0));

        webhookUp = true;
        run(301, NOTHING, one);

        assertThat(calls).extracting(Alert::cleared).containsExactly(false, true);
        assertThat(mails).hasSize(2);
    }

    @Test
    void whatCannotBeDeliveredForADayIsDropped() {
        AlertMonitor one = instance("one");
        webhookUp = false;
        run(65, OUTAGE, one);
        run(30, NOTHING, one);
        assertThat(stored).isNotEmpty();

        now = now.plus(AlertState.MAX_UNSENT);
        run(1, NOTHING, one);

        assertThat(stored).isEmpty();
    }

    @Test
    void aStreamOfCausesMakesFewMailsThatHaveThemAll() {
        AlertMonitor one = instance("one");
        List<Condition> causes = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            causes.add(new Condition("cause " + i, "New cause", "", "", Duration.ZERO));
            run(10, causes, one);
        }
        run(300, causes, one);

        assertThat(mails).hasSizeBetween(Pacing.BURST + 1, Pacing.BURST + 3);
        assertThat(mails.stream().flatMap(List::stream)).containsExactlyElementsOf(calls);
        assertThat(calls)
                .extracting(Alert::key)
                .containsExactlyElementsOf(
                        IntStream.range(0, 60).mapToObj(i -> "cause " + i).toList());
    }

    private void run(int seconds, List<Condition> present, AlertMonitor... instances) {
        for (int i = 0; i < seconds; i++) {
            List.of(instances).forEach(instance -> instance.step(present));
            now = now.plusSeconds(1);
        }
    }

    private AlertMonitor instance(String name) {
        AlertMonitor.Store store = new AlertMonitor.Store(
                due -> {
                    if (!due && stored.isEmpty()) {
                        owner = name.equals(owner) ? null : owner;
                        return Optional.of("");
                    }
                    owner = owner == null ? name : owner;
                    return Optional.of(stored).filter(text -> name.equals(owner));
                },
                text -> stored = text);
        List<AlertDestination> destinations = List.of(
                new AlertDestination("webhook", false, this::call), new AlertDestination("mail", true, mails::add));
        return new AlertMonitor(store, destinations, Duration.ofSeconds(20), () -> now);
    }

    private boolean call(List<Alert> alerts) {
        (webhookUp ? calls : tries).addAll(alerts);
        if (crashAfterCall) {
            throw new IllegalStateException("crash");
        }
        return webhookUp;
    }
}
