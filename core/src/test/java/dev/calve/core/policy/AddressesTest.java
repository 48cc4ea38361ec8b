package dev.calve.core.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.table.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressesTest {
  @Test
  void aTableHasItsOwnersAddressesAndItsRules() {
    Policy policy =
        Policy.parse(
            """
            owners:
              Billing: {Mail: "a@example.com, b@example.com", slack: "https://example.com/a,b"}
            rules:
              - {tables: a.*, notify: {webhook: ["http://example.com:81/x"]}}
            """,
            "p");

    assertThat(policy.addressesFor(TableName.parse("a.b"), "BILLING"))
        .extracting(address -> address.channel().label() + " " + address.target())
        .containsExactly(
            "mail a@example.com",
            "mail b@example.com",
            "slack https://example.com/a,b",
            "webhook http://example.com:81/x");
    assertThat(policy.addressesFor(TableName.parse("b.b"), "web")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "owners: [a] | owners needs names",
        "owners: {a: ann@example.com} | 'mail: …'",
        "owners: {a: {mail: secret}} | not a mail address",
        "owners: {a: {mail: a@b}, A: {mail: a@b}} | duplicate key 'A'",
        "owners: {a: {email: a@b}} | Did you mean 'mail'?",
        "owners: {a: {slack: 'file:/secret'}} | not a URL",
        "rules: [{tables: a.b, notify: {webhook: 'https://u:secret@example.com'}}] | not a URL",
        "rules: [{tables: a.b, finalizeAfter: 14}] | not a duration"
      },
      quoteCharacter = '"')
  void aMistakeNamesItsLineAndNoSecret(String policy, String message) {
    assertThatThrownBy(() -> Policy.parse(policy, "p"))
        .hasMessageContainingAll("line 1", message)
        .hasMessageNotContaining("secret");
  }
}
