package dev.calve.core.evolve;

import dev.calve.core.CalveException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads names, numbers and punctuation from one argument. A mistake is a usage error. */
final class ArgumentScanner {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}_$-]+");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}\\b");

  private final String text;
  private final String form;
  private int at;

  /** {@code form} is an example of a valid argument, for error messages. */
  ArgumentScanner(String text, String form) {
    this.text = text;
    this.form = form;
  }

  CalveException mistake(String problem) {
    String shown = text.length() > 200 ? text.substring(0, 200) + "..." : text;
    return CalveException.usage(
        "Cannot read '%s': %s. Write it as %s."
            .formatted(shown.replaceAll("\\p{Cc}", " "), problem, form));
  }

  private CalveException expected(String what) {
    return mistake(
        "expected %s at %s".formatted(what, ended() ? "the end" : "character " + (at + 1)));
  }

  boolean ended() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    return at == text.length();
  }

  void end() {
    if (!ended()) {
      throw expected("the end");
    }
  }

  boolean take(char mark) {
    if (ended() || text.charAt(at) != mark) {
      return false;
    }
    at++;
    return true;
  }

  /** Takes a word, in any letter case, if it comes next. */
  boolean take(String word) {
    return match(Pattern.compile(word + "\\b", Pattern.CASE_INSENSITIVE)).isPresent();
  }

  void expect(char mark) {
    if (!take(mark)) {
      throw expected("'" + mark + "'");
    }
  }

  String keyword() {
    return match(WORD).orElseThrow(() -> expected("a word")).toLowerCase(Locale.ROOT);
  }

  Optional<Integer> number() {
    return match(NUMBER).map(Integer::parseInt);
  }

  int requireNumber() {
    return number().orElseThrow(() -> expected("a number"));
  }

  /** A word, or any text in backticks. */
  String name() {
    if (!take('`')) {
      return match(WORD).orElseThrow(() -> expected("a name"));
    }
    StringBuilder name = new StringBuilder();
    while (true) {
      int close = text.indexOf('`', at);
      if (close < 0) {
        throw mistake("a backtick is not closed");
      }
      name.append(text, at, close);
      at = close + 1;
      if (!text.startsWith("`", at)) {
        return name.toString();
      }
      name.append(text.charAt(at++));
    }
  }

  /**
   * The whole argument, as terms between commas, perhaps in parentheses. {@code ()} has none.
   *
   * @param next reads one term, given those before it
   */
  <T> List<T> terms(Function<List<T>, T> next) {
    List<T> terms = new ArrayList<>();
    boolean enclosed = take('(');
    if (!enclosed || !take(')')) {
      do {
        terms.add(next.apply(terms));
      } while (take(','));
      if (enclosed) {
        expect(')');
      }
    }
    end();
    return terms;
  }

  ColumnPath path() {
    List<String> names = new ArrayList<>();
    do {
      names.add(name());
    } while (take('.'));
    return new ColumnPath(names);
  }

  /** Catalogs keep names inside type strings, in which these marks have a meaning. */
  String checkNew(String name) {
    if (name.isBlank() || name.length() > 255 || !name.matches("[^\\p{Cc},:;<>.`]+")) {
      throw mistake("a new name needs 1 to 255 characters, and none of , : ; < > . `");
    }
    return name;
  }

  private Optional<String> match(Pattern pattern) {
    if (ended()) {
      return Optional.empty();
    }
    Matcher matcher = pattern.matcher(text).region(at, text.length());
    if (!matcher.lookingAt()) {
      return Optional.empty();
    }
    at = matcher.end();
    return Optional.of(matcher.group());
  }
}
