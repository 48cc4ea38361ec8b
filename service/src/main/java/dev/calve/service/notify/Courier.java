package dev.calve.service.notify;

import dev.calve.core.Json;
import dev.calve.core.policy.Address;
import dev.calve.core.settings.CalveSettings;
import dev.calve.service.config.ServiceSettings;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;

/** Delivers one digest to one address. */
final class Courier {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  private final ServiceSettings settings;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();

  /** A body for Slack's incoming webhooks. Without markup, an underscore stays one. */
  record SlackMessage(String text, boolean mrkdwn) {}

  Courier(ServiceSettings settings) {
    this.settings = settings;
  }

  /** The message of a failure names its cause, and no URL. */
  void deliver(Digest digest, Address address) throws IOException, InterruptedException {
    switch (address.channel()) {
      case MAIL -> mail(digest, address);
      case SLACK -> post(new SlackMessage(digest.slack(), false), address);
      case WEBHOOK -> post(digest, address);
    }
  }

  private void post(Object body, Address address) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(address.target()))
            .timeout(TIMEOUT)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body)))
            .build();
    // The timeout covers no body, so none is waited for.
    HttpResponse<InputStream> response =
        http.send(request, HttpResponse.BodyHandlers.ofInputStream());
    response.body().close();
    if (response.statusCode() / 100 != 2) {
      throw new IOException("it answered with status " + response.statusCode());
    }
  }

  private void mail(Digest digest, Address address) throws IOException {
    if (settings.find(CalveSettings.SMTP_HOST).isEmpty()) {
      throw new IOException(CalveSettings.SMTP_HOST + " is not set");
    }
    try {
      MimeMessage message = new MimeMessage(session());
      message.setFrom(settings.get(CalveSettings.SMTP_FROM));
      message.setRecipients(Message.RecipientType.TO, address.target());
      message.setHeader("Auto-Submitted", "auto-generated");
      message.setSubject(digest.subject(), "UTF-8");
      message.setText(digest.mail(), "UTF-8");
      Transport.send(
          message,
          settings.find(CalveSettings.SMTP_USER).orElse(null),
          settings.find(CalveSettings.SMTP_PASSWORD).orElse(null));
    } catch (MessagingException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private Session session() {
    CalveSettings.SmtpSecurity security = settings.get(CalveSettings.SMTP_SECURITY);
    Properties smtp = new Properties();
    Map.of(
            "host", settings.get(CalveSettings.SMTP_HOST),
            "port", settings.get(CalveSettings.SMTP_PORT),
            "starttls.required", security == CalveSettings.SmtpSecurity.STARTTLS,
            "ssl.enable", security == CalveSettings.SmtpSecurity.TLS,
            "connectiontimeout", TIMEOUT.toMillis(),
            "timeout", TIMEOUT.toMillis(),
            "writetimeout", TIMEOUT.toMillis())
        .forEach((key, value) -> smtp.setProperty("mail.smtp." + key, value.toString()));
    return Session.getInstance(smtp);
  }
}
