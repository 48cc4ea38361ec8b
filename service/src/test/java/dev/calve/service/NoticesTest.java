package dev.calve.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.calve.core.UserInput;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Phase;
import jakarta.mail.internet.MimeMessage;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Notices and finalizeAfter, with a real SMTP server and a clock that jumps. */
class NoticesTest extends ServiceHarness {
  private static final Finding LATE = Finding.blocker(Code.LATE_FILES, "A secret row.", "Sync.");

  private final Webhook hook = new Webhook();

  @AfterEach
  void closeHook() {
    hook.close();
  }

  private String policy(String keys) {
    return "owners: {ETL: {webhook: '%s'}}\nrules: [{tables: sales.*, convert: in-place, %s}]"
        .formatted(hook.url("/secret"), keys);
  }

  /** Lets time pass, and waits for all that falls due. No sweep or event helps. */
  private void after(String time) {
    clock.advance(UserInput.duration(time));
    await().until(() -> stores.notices().nextDigest().isEmpty());
    awaitIdle();
  }

  private FakeEngine.Table converted(String name) {
    FakeEngine.Table table = engine.add(name);
    table.properties.put("table_type", "ICEBERG");
    return table;
  }

  @Test
  void eachOwnerGetsOneDigestBeforeTheCutOverAndOneAfterIt() {
    engine.add("sales.a");
    engine.add("sales.b").properties.put("calve.notify.webhook", hook.url("/property"));
    engine.add("sales.c").owner = "web";
    engine.add("sales.view").type = "VIRTUAL_VIEW";
    conf.put("calve.notify.webhook", hook.url("/all"));
    start(policy("notifyBefore: 3d")).sweep.runIfDue();
    awaitIdle();
    service.close();

    start(policy("notifyBefore: 3d"));
    after("1d");
    after("71h");
    assertThat(engine.runs).as("three days count from the delivery").isEmpty();
    assertThat(status("sales.a").phase()).isEqualTo(Phase.QUEUED);
    assertThat(status("sales.a").summary()).contains("3d after its owner is told: not before 20");

    after("1h");
    assertThat(engine.commits).containsExactlyInAnyOrder("sales.a", "sales.b", "sales.c");
    after("1m");
    assertThat(hook.digests("/secret"))
        .containsExactly(
            "etl: before-cutover sales.a, before-cutover sales.b",
            "etl: after-cutover sales.a, after-cutover sales.b");
    assertThat(hook.digests("/all")).hasSize(4).contains("web: before-cutover sales.c");
    assertThat(hook.bodies("/property")).isEmpty();
  }

  @Test
  void anAddressThatFailsHoldsTheCutOverAndTheOthersHearOnce() {
    engine.add("sales.a");
    hook.status = 500;
    try (Webhook other = new Webhook()) {
      start(policy("notifyBefore: 1h, notify: {webhook: '%s'}".formatted(other.url("/"))));
      hint("sales.a");
      after("2h");
      after("2h");
      assertThat(hook.refused).hasValue(2);
      assertThat(status("sales.a").summary()).contains("status 500").doesNotContain("secret");
      assertThat(stores.notices().undelivered()).isOne();

      hook.status = 200;
      after("2h");
      assertThat(engine.runs).isEmpty();
      after("1h");
      assertThat(engine.commits).containsExactly("sales.a");
      assertThat(other.digests("/")).containsExactly("etl: before-cutover sales.a");
    }
  }

  @Test
  void withoutAnAddressTheTimeRunsAtOnceAndOptingOutVoidsTheNotice() {
    engine.add("sales.a");
    FakeEngine.Table undecided = engine.add("sales.b");
    start("rules: [{tables: sales.*, convert: in-place, notifyBefore: 1h}]");
    hint("sales.a");
    hint("sales.b");
    after("59m");
    undecided.properties.put("calve.skip", "true");
    hint("sales.b");
    undecided.properties.clear();
    hint("sales.b");
    assertThat(engine.runs).isEmpty();

    after("2m");
    assertThat(engine.commits).containsExactly("sales.a");
  }

  @Test
  void aTableIsFinalizedAfterItsCalmTimeWhichAnAlarmRestarts() {
    FakeEngine.Table table = converted("sales.a");
    start(policy("finalizeAfter: 14d"));
    hint("sales.a");
    after("10d");
    table.findings = List.of(LATE);
    hint("sales.a");
    after("1d");
    hint("sales.a");
    table.findings = List.of();
    after("1h");
    hint("sales.a");

    after("12d");
    assertThat(status("sales.a").summary()).contains("will finalize the table at 20");
    assertThat(hook.digests("/secret")).containsExactly("etl: alarm sales.a");
    assertThat(hook.bodies("/secret").toString()).contains("LATE_FILES").doesNotContain("secret");
    after("1d");
    after("1m");
    after("23h");
    assertThat(hook.digests("/secret")).endsWith("etl: before-finalize sales.a");
    assertThat(engine.runs).isEmpty();

    after("1h");
    assertThat(engine.runs).containsExactly("finalize sales.a");
    assertThat(status("sales.a").phase()).isEqualTo(Phase.FINALIZED);
  }

  @Test
  void aFinalizeNeverRestsOnAnEarlierListing() {
    FakeEngine.Table table = converted("sales.a");
    start("rules: [{tables: sales.*, finalizeAfter: 10m}]");
    hint("sales.a");
    table.findings = List.of(LATE);

    after("11m");

    assertThat(engine.runs).isEmpty();
    assertThat(status("sales.a").findings()).containsExactly(LATE);
  }

  @Test
  void mailAndSlackGetTheDigestAsText() throws Exception {
    GreenMail smtp = new GreenMail(new ServerSetup(0, "127.0.0.1", "smtp"));
    smtp.start();
    try {
      smtp.setUser("calve@example.com", "calve", "password");
      conf.putAll(
          Map.of(
              "calve.smtp.host", "127.0.0.1",
              "calve.smtp.port", String.valueOf(smtp.getSmtp().getPort()),
              "calve.smtp.security", "none",
              "calve.smtp.user", "calve",
              "calve.smtp.password", "password",
              "calve.smtp.from", "calve@example.com"));
      engine.add("sales.a").owner = "Zoë <!channel>\r\nBcc: x@example.com";
      start(policy("notify: {mail: ann@example.com, slack: '%s'}".formatted(hook.url("/slack"))));
      hint("sales.a");
      after("1m");

      assertThat(smtp.getReceivedMessages()).hasSize(1);
      MimeMessage mail = smtp.getReceivedMessages()[0];
      assertThat(mail.getAllRecipients())
          .extracting(Object::toString)
          .containsExactly("ann@example.com");
      assertThat(mail.getSubject()).startsWith("calve, for Zoë").endsWith(": 1 finished cut-over");
      assertThat(mail.getContent().toString()).contains("sales.a", "now an Iceberg table");
      assertThat(hook.bodies("/slack").get(0).path("text").asText())
          .contains("&lt;!channel&gt;", "sales.a");
    } finally {
      smtp.stop();
    }
  }
}
