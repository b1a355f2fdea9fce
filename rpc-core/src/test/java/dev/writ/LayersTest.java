package dev.writ;

import static com.tngtech.archunit.core.importer.ImportOption.Predefined.DO_NOT_INCLUDE_TESTS;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds the order of packages that docs/architecture.md draws. */
class LayersTest {
  /** From the bottom up. A package may use only those before it. */
  private static final List<String> ORDER =
      List.of(
          "base",
          "codec.memory",
          "codec.bytes",
          "codec.classes",
          "codec.object",
          "codec.jdk",
          "codec.fields",
          "codec.value",
          "threads",
          "message",
          "transport",
          "ring",
          "hadoop",
          "protocol",
          "schema",
          "call",
          "stream",
          "wire",
          "wire.writ",
          "wire.hadoop",
          "security");

  private static final JavaClasses CORE =
      new ClassFileImporter().withImportOption(DO_NOT_INCLUDE_TESTS).importPackages("dev.writ");

  private static String[] packages(List<String> layers) {
    return layers.stream().map(layer -> "dev.writ.internal." + layer).toArray(String[]::new);
  }

  @Test
  void everyInternalPackageHasItsPlaceInTheOrder() {
    classes()
        .that()
        .resideInAPackage("dev.writ.internal..")
        .should()
        .resideInAnyPackage(packages(ORDER))
        .check(CORE);
  }

  @Test
  void noPackageUsesOneAboveIt() {
    for (int i = 1; i < ORDER.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(ORDER.subList(i - 1, i)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(ORDER.subList(i, ORDER.size())))
          .check(CORE);
    }
  }

  @Test
  void neitherWireUsesTheOther() {
    slices().matching("dev.writ.internal.wire.(*)").should().notDependOnEachOther().check(CORE);
  }

  @Test
  void writablesReachOnlyBaseAndCodecEvenIndirectly() {
    assertThat(
            CORE.stream()
                .filter(type -> type.getPackageName().equals("dev.writ.io"))
                .flatMap(type -> type.getTransitiveDependenciesFromSelf().stream())
                .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                .map(JavaClass::getName)
                .filter(name -> name.startsWith("dev.writ."))
                .distinct())
        .isNotEmpty()
        .filteredOn(name -> !name.matches("dev\\.writ\\.(io|internal\\.(base|codec))\\..*"))
        .isEmpty();
  }
}
