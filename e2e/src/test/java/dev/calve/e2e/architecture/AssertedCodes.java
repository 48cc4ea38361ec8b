package dev.calve.e2e.architecture;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Reads from the tests' syntax trees which finding codes they assert to be present. A code counts
 * as an argument of AssertJ's {@code contains} or its like, or of a helper that hands it on to one,
 * or in the rows of a parameterized test that does. Any other mention does not.
 */
final class AssertedCodes {
  private static final Pattern ASSERTS_PRESENCE =
      Pattern.compile("contains(Exactly(InAnyOrder)?|Only(Once)?)?|isEqualTo");
  private static final Pattern CONSTANT = Pattern.compile("\\b[A-Z][A-Z_]+\\b");

  /** A method that asserts the codes which it is given from an argument on. */
  private record Helper(String name, int firstArgument) {}

  private record Method(MethodTree tree, ClassTree owner) {}

  private final List<Method> methods = new ArrayList<>();
  private final Set<Helper> helpers = new HashSet<>();
  private final Set<String> codes = new HashSet<>();

  private AssertedCodes() {}

  static Set<String> in(List<Path> sources) throws IOException {
    AssertedCodes found = new AssertedCodes();
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    try (StandardJavaFileManager files =
        javac.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
      JavacTask task =
          (JavacTask)
              javac.getTask(
                  null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources));
      for (CompilationUnitTree unit : task.parse()) {
        unit.getTypeDecls().forEach(found::collect);
      }
    }
    // A helper may use another helper.
    for (int known = -1; known < found.helpers.size(); ) {
      known = found.helpers.size();
      found.methods.forEach(found::read);
    }
    return found.codes;
  }

  private void collect(Tree tree) {
    if (tree instanceof ClassTree type && !disabled(type.getModifiers())) {
      for (Tree member : type.getMembers()) {
        if (member instanceof MethodTree method && !disabled(method.getModifiers())) {
          methods.add(new Method(method, type));
        }
        collect(member);
      }
    }
  }

  private static boolean disabled(ModifiersTree modifiers) {
    return modifiers.getAnnotations().stream().anyMatch(tree -> name(tree).equals("Disabled"));
  }

  private void read(Method method) {
    List<String> asserted = new ArrayList<>();
    for (MethodInvocationTree call : all(MethodInvocationTree.class, method.tree())) {
      for (int i = 0; i < call.getArguments().size(); i++) {
        if (asserts(call, i)) {
          asserted.add(call.getArguments().get(i).toString());
        }
      }
    }
    asserted.forEach(this::count);
    List<? extends VariableTree> parameters = method.tree().getParameters();
    for (int i = 0; i < parameters.size(); i++) {
      if (parameters.get(i).getType().toString().matches("Code(\\[])?")
          && asserted.contains(parameters.get(i).getName().toString())) {
        helpers.add(new Helper(method.tree().getName().toString(), i));
        method.tree().getModifiers().getAnnotations().forEach(rows -> countRows(rows, method));
      }
    }
  }

  private boolean asserts(MethodInvocationTree call, int argument) {
    String chain = call.getMethodSelect().toString();
    String name = chain.substring(chain.lastIndexOf('.') + 1);
    return (chain.startsWith("assertThat") && ASSERTS_PRESENCE.matcher(name).matches())
        || helpers.stream()
            .anyMatch(helper -> helper.name().equals(name) && argument >= helper.firstArgument());
  }

  private void countRows(AnnotationTree source, Method test) {
    for (LiteralTree literal : all(LiteralTree.class, source)) {
      String text = String.valueOf(literal.getValue());
      if (name(source).equals("CsvSource")) {
        CONSTANT.matcher(text).results().map(MatchResult::group).forEach(codes::add);
      } else if (name(source).equals("MethodSource")) {
        methods.stream()
            .filter(rows -> rows.owner().equals(test.owner()))
            .filter(rows -> rows.tree().getName().contentEquals(text))
            .flatMap(rows -> all(ExpressionTree.class, rows.tree()).stream())
            .forEach(expression -> count(expression.toString()));
      }
    }
  }

  private void count(String expression) {
    if (expression.matches("Code\\.[A-Z_]+")) {
      codes.add(expression.substring("Code.".length()));
    }
  }

  private static String name(AnnotationTree annotation) {
    return annotation.getAnnotationType().toString();
  }

  private static <T> List<T> all(Class<T> kind, Tree root) {
    List<T> found = new ArrayList<>();
    new TreeScanner<Void, Void>() {
      @Override
      public Void scan(Tree tree, Void unused) {
        if (kind.isInstance(tree)) {
          found.add(kind.cast(tree));
        }
        return super.scan(tree, null);
      }
    }.scan(root, null);
    return found;
  }
}
