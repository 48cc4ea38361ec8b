package dev.calve.engine.views;

import dev.calve.core.table.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.AggregationClauseContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.AliasedQueryContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.ColumnReferenceContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.ComparisonContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.DereferenceContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.ExpressionContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.FunctionArgumentContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.FunctionCallContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.GroupByClauseContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.GroupingSetContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.IdentifierContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.IdentifierReferenceContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.JoinRelationContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.NamedExpressionContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.NamedQueryContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.ParenthesizedExpressionContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.PivotClauseContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.PredicateContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.PredicatedContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.QueryContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.SelectClauseContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.SetOperationContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.SortItemContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.StarContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.SubscriptContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.TableAliasContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.TableContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.TableNameContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.UnpivotClauseContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.ValueExpressionContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.WindowDefContext;

/** Reads a view's query with Spark's own grammar, which also covers Hive's and most of Trino's. */
final class QueryParser {
  /** Their result is the same for a small integer as for an int. */
  private static final Set<String> INDIFFERENT_FUNCTIONS = Set.of("count", "sum", "avg");

  private static final Set<Class<?>> INDIFFERENT_PLACES =
      Set.of(
          ComparisonContext.class,
          PredicatedContext.class,
          PredicateContext.class,
          SortItemContext.class,
          GroupByClauseContext.class,
          AggregationClauseContext.class,
          GroupingSetContext.class,
          WindowDefContext.class);

  private final String text;
  private final String database;
  private final boolean trino;
  private final boolean basic;

  private final Set<TableName> reads = new HashSet<>();
  private final Set<String> mentions = new HashSet<>();
  private final Set<String> computes = new HashSet<>();
  private final Map<String, Set<String>> namesBehindAlias = new HashMap<>();
  private final List<ViewQuery.Edit> edits = new ArrayList<>();
  private boolean star;
  private boolean starInFunction;
  private boolean renamesByPosition;
  private boolean setOperation;

  private QueryParser(String text, String database, boolean trino) {
    this.text = text;
    this.database = database;
    this.trino = trino;
    this.basic = text.codePoints().allMatch(Character::isBmpCodePoint);
  }

  /**
   * Of a query that the grammar rejects, each name counts as a table's.
   *
   * @param database the one that holds the tables which the query names without any
   */
  static ViewQuery parse(String text, String database, boolean trino) {
    return new QueryParser(text, database, trino).parse();
  }

  private ViewQuery parse() {
    // The grammar's keywords are in upper case. Names are taken from the text, by their positions.
    StringBuilder upper = new StringBuilder();
    text.codePoints().map(Character::toUpperCase).forEach(upper::appendCodePoint);
    SqlBaseLexer lexer = new SqlBaseLexer(CharStreams.fromString(upper.toString()));
    lexer.removeErrorListeners();
    CommonTokenStream tokens = new CommonTokenStream(lexer);
    SqlBaseParser parser = new SqlBaseParser(tokens);
    parser.double_quoted_identifiers = trino;
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    try {
      visit(parser.singleStatement());
    } catch (ParseCancellationException | StackOverflowError notUnderstood) {
      tokens.fill();
      return byNames(tokens.getTokens());
    }
    Deque<String> open = new ArrayDeque<>(computes);
    while (!open.isEmpty()) {
      namesBehindAlias.getOrDefault(open.pop(), Set.of()).stream()
          .filter(computes::add)
          .forEach(open::push);
    }
    edits.sort(
        Comparator.comparingInt(ViewQuery.Edit::start).thenComparingInt(ViewQuery.Edit::end));
    return new ViewQuery(
        text,
        reads,
        star ? null : mentions,
        starInFunction || (renamesByPosition && !computes.isEmpty()) ? null : computes,
        setOperation,
        edits);
  }

  private ViewQuery byNames(List<Token> all) {
    List<String> words =
        all.stream()
            .filter(
                token ->
                    token.getChannel() == Token.DEFAULT_CHANNEL && token.getType() != Token.EOF)
            .map(token -> name(token, token))
            .toList();
    for (int i = 0; i < words.size(); i++) {
      boolean qualified = i > 1 && words.get(i - 1).equals(".");
      reads.add(new TableName(qualified ? words.get(i - 2) : database, words.get(i)));
    }
    return new ViewQuery(text, reads, null, Set.of(), false, List.of());
  }

  private void visit(ParserRuleContext node) {
    if (node instanceof TableNameContext table) {
      table(table, table.identifierReference());
    } else if (node instanceof TableContext table) {
      star = true;
      table(table, table.identifierReference());
    } else if (node instanceof IdentifierContext) {
      mentions.add(name(node));
    } else if (node instanceof ColumnReferenceContext column) {
      column(column);
    } else if (node instanceof StarContext all) {
      star(all);
    } else if (node instanceof SetOperationContext) {
      setOperation = true;
      renamesByPosition |=
          ancestors(node)
              .anyMatch(up -> up instanceof NamedQueryContext || up instanceof AliasedQueryContext);
    } else if ((node instanceof TableAliasContext alias && alias.identifierList() != null)
        || (node instanceof NamedQueryContext named && named.columnAliases != null)) {
      star = true;
      renamesByPosition = true;
    } else if (node instanceof PivotClauseContext
        || node instanceof UnpivotClauseContext
        || (node instanceof JoinRelationContext join && join.NATURAL() != null)) {
      star = true;
    }
    node.getRuleContexts(ParserRuleContext.class).forEach(this::visit);
  }

  private void table(ParserRuleContext relation, IdentifierReferenceContext reference) {
    if (reference.multipartIdentifier() == null) {
      throw new ParseCancellationException("The table's name is an expression.");
    }
    List<String> parts = reference.multipartIdentifier().parts.stream().map(this::name).toList();
    Optional<TableName> found = resolve(parts);
    if (found.isEmpty() || (parts.size() == 1 && isCommonTable(relation, parts.get(0)))) {
      return;
    }
    TableName table = found.get();
    reads.add(table);
    edits.add(new ViewQuery.Edit(table, start(reference), end(reference), true, ""));
    if (!(relation instanceof TableNameContext named)) {
      edits.add(new ViewQuery.Edit(table, start(relation), start(reference), false, ""));
    } else if (named.tableAlias().strictIdentifier() == null) {
      int end = named.sample() == null ? end(reference) : end(named.sample());
      edits.add(new ViewQuery.Edit(table, end, end, false, " " + ViewQuery.quoted(table.table())));
    }
  }

  /** Spark's other catalogs hold other tables. Trino can have any name for this one. */
  private Optional<TableName> resolve(List<String> parts) {
    int size = parts.size();
    return size < 3 || (size == 3 && (trino || parts.get(0).equals("spark_catalog")))
        ? Optional.of(
            new TableName(size == 1 ? database : parts.get(size - 2), parts.get(size - 1)))
        : Optional.empty();
  }

  /** Whether an earlier WITH clause of an enclosing query has taken the name. */
  private boolean isCommonTable(ParserRuleContext relation, String name) {
    return ancestors(relation)
        .flatMap(up -> Stream.ofNullable(up instanceof QueryContext query ? query.ctes() : null))
        .flatMap(with -> with.namedQuery().stream())
        .anyMatch(named -> end(named) <= start(relation) && name(named.name).equals(name));
  }

  private void column(ColumnReferenceContext first) {
    List<ParserRuleContext> path = new ArrayList<>(List.of(first));
    ParserRuleContext whole = first;
    while (whole.getParent() instanceof DereferenceContext
        || (whole.getParent() instanceof SubscriptContext item && item.value.equals(whole))) {
      whole = whole.getParent();
      if (whole instanceof DereferenceContext field) {
        path.add(field.fieldName);
      }
    }
    unqualify(path.subList(0, path.size() - 1));
    List<String> names = path.stream().map(this::name).toList();
    ParserRuleContext place = placeOf(whole);
    if (place instanceof NamedExpressionContext item && isSelected(item)) {
      if (item.name != null) {
        namesBehindAlias.computeIfAbsent(name(item.name), alias -> new HashSet<>()).addAll(names);
      }
      namesBehindAlias
          .computeIfAbsent(names.get(names.size() - 1), last -> new HashSet<>())
          .addAll(names);
    } else if (!indifferent(place)) {
      computes.addAll(names);
    }
  }

  private void star(StarContext all) {
    if (all.qualifiedName() != null) {
      unqualify(List.copyOf(all.qualifiedName().identifier()));
    }
    ParserRuleContext place = placeOf(all);
    if (!indifferent(place)) {
      star = true;
      starInFunction |= !(place instanceof NamedExpressionContext item && isSelected(item));
    }
  }

  /** A subquery has no database, so {@code db.t.c} must become {@code t.c}. */
  private void unqualify(List<ParserRuleContext> qualifier) {
    int table = !qualifier.isEmpty() && name(qualifier.get(0)).equals("spark_catalog") ? 2 : 1;
    if (qualifier.size() > table) {
      edits.add(
          new ViewQuery.Edit(
              new TableName(name(qualifier.get(table - 1)), name(qualifier.get(table))),
              start(qualifier.get(0)),
              start(qualifier.get(table)),
              false,
              ""));
    }
  }

  /** The first node above an expression that does something with it. */
  private static ParserRuleContext placeOf(ParserRuleContext expression) {
    ParserRuleContext place = expression.getParent();
    while (place instanceof ParenthesizedExpressionContext
        || (place.getChildCount() == 1
            && (place instanceof ValueExpressionContext
                || place instanceof PredicatedContext
                || place instanceof ExpressionContext
                || place instanceof FunctionArgumentContext))) {
      place = place.getParent();
    }
    return place;
  }

  private static boolean isSelected(NamedExpressionContext item) {
    return item.getParent().getParent() instanceof SelectClauseContext;
  }

  private boolean indifferent(ParserRuleContext place) {
    return place instanceof FunctionCallContext call
        ? INDIFFERENT_FUNCTIONS.contains(name(call.functionName()))
        : INDIFFERENT_PLACES.contains(place.getClass());
  }

  private static Stream<ParserRuleContext> ancestors(ParserRuleContext node) {
    return Stream.iterate(node.getParent(), Objects::nonNull, ParserRuleContext::getParent);
  }

  private String name(ParserRuleContext node) {
    return name(node.getStart(), node.getStop());
  }

  private String name(Token first, Token last) {
    String name =
        text.substring(offset(first.getStartIndex()), offset(last.getStopIndex() + 1))
            .toLowerCase(Locale.ROOT);
    String quote = name.substring(0, 1);
    return name.length() > 1 && (quote.equals("`") || (trino && quote.equals("\"")))
        ? name.substring(1, name.length() - 1).replace(quote + quote, quote)
        : name;
  }

  private int start(ParserRuleContext node) {
    return offset(node.getStart().getStartIndex());
  }

  private int end(ParserRuleContext node) {
    return offset(node.getStop().getStopIndex() + 1);
  }

  /** The lexer counts code points. */
  private int offset(int index) {
    return basic ? index : text.offsetByCodePoints(0, index);
  }
}
