package dev.calve.e2e.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.calve.sandbox.process.Checkout;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds each module to its one job. */
class ModulesTest {
  private static final List<String> MODULES =
      List.of(
          "core",
          "storage",
          "warmup",
          "catalog",
          "jobs",
          "extension",
          "engine",
          "service",
          "cli",
          "sandbox");

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importPaths(
              MODULES.stream()
                  .map(module -> Checkout.root().resolve(module + "/target/classes"))
                  .toList());

  @ParameterizedTest
  @CsvSource(
      delimiter = ':',
      textBlock =
          """
      core:    core
      storage: storage core
      warmup:  warmup core storage
      catalog: catalog core storage
      jobs:    jobs core storage warmup
      extension: extension
      engine:  engine core storage catalog
      service: service core engine
      cli:     cli core engine warmup
      sandbox: sandbox
      """)
  void usesOnlyTheModulesBelowIt(String module, String allowed) {
    List<String> usable = List.of(allowed.split(" "));
    String[] forbidden =
        MODULES.stream()
            .filter(other -> !usable.contains(other))
            .map(ModulesTest::packages)
            .toArray(String[]::new);
    noClasses()
        .that()
        .resideInAPackage(packages(module))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(forbidden)
        .check(CLASSES);
  }

  @Test
  void noPackageIsOnACycle() {
    slices().matching("dev.calve.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void coreDoesNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAPackage(packages("core"))
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.nio\\.file\\.Files|java\\.io\\.(File\\w*|RandomAccessFile)|java\\.net\\.(http\\..*|\\w*Socket|URL)|java\\.sql\\..*|java\\.lang\\.Process\\w*")
        .check(CLASSES);
  }

  @Test
  void onlyJobsAndTheExtensionUseSpark() {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages("jobs"), packages("extension"))
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "org\\.apache\\.spark\\.(?!launcher\\.|sql\\.catalyst\\.parser\\.SqlBase).*|scala\\..*")
        .check(CLASSES);
  }

  @Test
  void onlyTheServiceUsesQuarkus() {
    noClasses()
        .that()
        .resideOutsideOfPackage(packages("service"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.quarkus..", "jakarta..")
        .check(CLASSES);
  }

  @Test
  void packagesAreNamedForFeatures() {
    classes()
        .should()
        .resideOutsideOfPackages("..dto..", "..util..", "..utils..", "..impl..")
        .check(CLASSES);
  }

  private static String packages(String module) {
    return "dev.calve." + module + "..";
  }
}
