package dev.calve.e2e.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.calve.core.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A handwritten OpenID provider, since no real one runs here. It signs everybody in as ada. */
final class FakeProvider implements AutoCloseable {
  private final KeyPair keys;
  private final HttpServer server;

  /** The one redirect URI that is registered, if any is. */
  volatile String registered;

  /**
   * As Keycloak does by default, it then names roles only in the access token, which is for its own
   * audience.
   */
  volatile boolean likeKeycloak;

  FakeProvider() throws IOException, GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    keys = generator.generateKeyPair();
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    RSAPublicKey key = (RSAPublicKey) keys.getPublic();
    serve(
        "/.well-known/openid-configuration",
        () ->
            Map.of(
                "issuer", url(),
                "jwks_uri", url() + "/keys",
                "authorization_endpoint", url() + "/authorize",
                "token_endpoint", url() + "/token"));
    serve(
        "/keys",
        () ->
            Map.of(
                "keys",
                List.of(
                    Map.of(
                        "kty",
                        "RSA",
                        "kid",
                        "1",
                        "e",
                        "AQAB",
                        "n",
                        encode(key.getModulus().toByteArray())))));
    serve(
        "/token",
        () ->
            Map.of(
                "id_token",
                token("calve", likeKeycloak ? "" : "calve-operator", 3600),
                "access_token",
                token(likeKeycloak ? "account" : "calve", "calve-operator", 3600)));
    server.createContext("/authorize", this::authorize);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  String token(String audience, String group, long seconds) {
    long now = Instant.now().getEpochSecond();
    String content =
        encode(Json.bytes(Map.of("alg", "RS256", "kid", "1")))
            + "."
            + encode(
                Json.bytes(
                    Map.of(
                        "iss",
                        url(),
                        "sub",
                        "ada",
                        "aud",
                        audience,
                        "groups",
                        List.of(group),
                        "iat",
                        now,
                        "exp",
                        now + seconds)));
    try {
      Signature signature = Signature.getInstance("SHA256withRSA");
      signature.initSign(keys.getPrivate());
      signature.update(content.getBytes(UTF_8));
      return content + "." + encode(signature.sign());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private void authorize(HttpExchange call) throws IOException {
    Map<String, String> query = new HashMap<>();
    for (String pair : call.getRequestURI().getRawQuery().split("&", -1)) {
      query.put(pair.split("=", 2)[0], pair.split("=", 2)[1]);
    }
    String back = URLDecoder.decode(query.get("redirect_uri"), UTF_8);
    call.getResponseHeaders().add("Location", back + "?code=1&state=" + query.get("state"));
    call.sendResponseHeaders(registered == null || registered.equals(back) ? 302 : 400, -1);
    call.close();
  }

  private void serve(String path, Supplier<Object> document) {
    server.createContext(
        path,
        call -> {
          call.getResponseHeaders().add("Content-Type", "application/json");
          call.sendResponseHeaders(200, 0);
          call.getResponseBody().write(Json.bytes(document.get()));
          call.close();
        });
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
