package dev.calve.core.explain;

import dev.calve.core.CalveException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Refuses a predicate that would keep Spark's parser or planner busy for minutes, since neither can
 * be interrupted. It splits the text as Spark's lexer does, and leaves the grammar to Spark.
 */
final class PredicateLimits {
  private static final int MAX_DEPTH = 100;
  private static final int MAX_CASES = 100;
  private static final int MAX_CONDITIONS = 2_000;
  private static final int MAX_RUN = 500;
  private static final int MAX_SIZE = 200_000;

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<skip>\\s++|--(?:\\\\\\n|[^\\r\\n])*+|/\\*(?!\\+)(?:(?!/\\*|\\*/).)*+\\*/)"
              + "|[rR]'[^']*+'|[rR]\"[^\"]*+\"|`[^`]*+`"
              + "|'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\""
              // In 1e-5r'..', the r may end a name or begin a raw string.
              + "|(?<unclear>['\"`]|/\\*(?!\\+)|\\d\\w*+(?<=[rR])['\"])|\\w++|.",
          Pattern.DOTALL);

  /** Spark copies the first operand of these, and a pattern list's subject, for each later one. */
  private static final Set<String> COPY_FIRST = Set.of("nullif", "right", "decode");

  private static final Set<String> COPY_SUBJECT = Set.of("any", "all", "some");

  /** A pair of brackets, or a CASE. */
  private static final class Level {
    final boolean isCase;
    boolean copiesNextOperand;
    long copiedSize;
    long sizeAtOperand;
    int run;

    Level(boolean isCase, boolean copiesNextOperand, long copiedSize, long sizeAtOperand) {
      this.isCase = isCase;
      this.copiesNextOperand = copiesNextOperand;
      this.copiedSize = copiedSize;
      this.sizeAtOperand = sizeAtOperand;
    }
  }

  private final Deque<Level> outer = new ArrayDeque<>();
  private Level level = new Level(false, false, 0, 0);
  private long size;
  private int cases;
  private int conditions;

  private PredicateLimits() {}

  static void check(String predicate) {
    PredicateLimits limits = new PredicateLimits();
    String previous = "";
    for (Matcher token = TOKEN.matcher(predicate); token.find(); ) {
      if (token.group("unclear") != null) {
        throw CalveException.usage(
            "At character %d, the predicate has a quote or comment that is not closed, a comment within a comment, or a quote that follows a number."
                .formatted(token.start() + 1));
      }
      if (token.group("skip") == null) {
        String text = token.group().toLowerCase(Locale.ROOT);
        limits.add(previous, text);
        previous = text;
      }
    }
  }

  private void add(String previous, String token) {
    long operand = size - level.sizeAtOperand;
    switch (token) {
      case "(", "[" ->
          open(
              false,
              COPY_FIRST.contains(previous.replace("`", "")),
              COPY_SUBJECT.contains(previous) ? operand : 0);
      case "case" -> {
        require(++cases <= MAX_CASES, "has more than %,d CASE expressions", MAX_CASES);
        open(true, true, 0);
      }
      case ")", "]" -> {
        // CASE can also be a column's name.
        while (level.isCase) {
          close();
        }
        close();
      }
      case "end" -> {
        if (level.isCase && level.run > 0) {
          close();
        } else {
          addTerm();
        }
      }
      case "between" -> {
        size += operand;
        addTerm();
      }
      case ",", "when", "and", "or", "then", "else" -> separate(token, operand);
      default -> addTerm();
    }
    require(
        size <= MAX_SIZE,
        "is too complex: over %,d terms, when each counts once for every bracket around it and every copy that Spark makes of it",
        MAX_SIZE);
  }

  private void separate(String token, long operand) {
    if (token.matches("when|and|or")) {
      require(
          ++conditions <= MAX_CONDITIONS,
          "has more than %,d of AND, OR and WHEN (IN takes longer lists)",
          MAX_CONDITIONS);
    }
    level.run = 0;
    if (token.equals(",") || token.equals("when")) {
      if (level.copiesNextOperand) {
        level.copiesNextOperand = false;
        level.copiedSize = 2 * operand;
      }
      size += level.copiedSize;
    }
    if (!level.copiesNextOperand) {
      level.sizeAtOperand = size;
    }
  }

  /** At each bracket, the parser looks ahead through all that it holds. */
  private void addTerm() {
    size += 1 + outer.size();
    require(++level.run <= MAX_RUN, "has more than %,d names and operators in a row", MAX_RUN);
  }

  private void open(boolean isCase, boolean copiesFirstOperand, long copiedSize) {
    addTerm();
    outer.push(level);
    require(outer.size() <= MAX_DEPTH, "is nested more than %,d levels deep", MAX_DEPTH);
    level = new Level(isCase, copiesFirstOperand, copiedSize, size);
  }

  private void close() {
    if (!outer.isEmpty()) {
      level = outer.pop();
    }
  }

  private static void require(boolean within, String complaint, int limit) {
    if (!within) {
      throw CalveException.usage(
          "The predicate " + String.format(Locale.ROOT, complaint, limit) + ". Simplify it.");
    }
  }
}
