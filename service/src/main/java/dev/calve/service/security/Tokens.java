package dev.calve.service.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.calve.core.CalveException;
import dev.calve.core.UserInput;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The static tokens. No error message may show one. */
public final class Tokens {
  private static final Pattern FORM =
      Pattern.compile(
          "([^:]+):\\s*(viewer|operator)\\s*:\\s*([!-~]{16,})", Pattern.CASE_INSENSITIVE);

  private final Map<String, Caller> callers = new HashMap<>();

  private Tokens() {}

  /** Reads entries of the form {@code name:role:token}. */
  public static Tokens parse(List<String> entries) {
    Tokens tokens = new Tokens();
    for (String entry : entries) {
      Matcher form = FORM.matcher(entry);
      int number = tokens.callers.size() + 1;
      if (!form.matches()) {
        throw CalveException.usage(
            "calve.tokens: entry %d is not name:role:token, with the role viewer or operator, and a token of 16 or more characters."
                .formatted(number));
      }
      Caller caller =
          new Caller(form.group(1).strip(), UserInput.choice(form.group(2), Caller.Role.class));
      if (tokens.callers.put(form.group(3), caller) != null) {
        throw CalveException.usage("calve.tokens: entry %d repeats a token.".formatted(number));
      }
    }
    return tokens;
  }

  /** Compares in constant time. */
  Optional<Caller> find(String token) {
    return callers.entrySet().stream()
        .filter(e -> MessageDigest.isEqual(token.getBytes(UTF_8), e.getKey().getBytes(UTF_8)))
        .map(Map.Entry::getValue)
        .findFirst();
  }
}
