package io.shardring.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchCondition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the core and the starter to the manual's list of the public API. */
class PublicApiTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("io.shardring");

    private static List<String> listed;

    @BeforeAll
    static void readTheList() throws IOException {
        listed = Pattern.compile("(?m)^\\| `(io\\.shardring[\\w.]*)` \\|(.*)")
                .matcher(Files.readString(Path.of("../docs/lettuce.md")))
                .results()
                .flatMap(row -> all("`(\\w+)`", row.group(2)).map(name -> row.group(1) + "." + name))
                .toList();
    }

    @Test
    void aPublicClassIsListedOrUsedFromAnotherPackage() {
        classes()
                .that()
                .arePublic()
                .and()
                .areTopLevelClasses()
                .should(ArchCondition.from(DescribedPredicate.<JavaClass>describe(
                        "be listed in docs/lettuce.md or used from another package",
                        type -> listed.contains(type.getName()) || isUsedElsewhere(type))))
                .check(MAIN);
    }

    @Test
    void eachListedClassIsPublic() {
        assertThat(listed)
                .isNotEmpty()
                .allSatisfy(name -> assertThat(MAIN.get(name).getModifiers()).contains(JavaModifier.PUBLIC));
    }

    @Test
    void theJavadocCoversExactlyTheListedClasses() throws IOException {
        String poms = Files.readString(Path.of("../sharding-core/pom.xml")) + Files.readString(Path.of("pom.xml"));

        assertThat(all("<include>(.*)\\.java</include>", poms).map(path -> path.replace('/', '.')))
                .containsExactlyInAnyOrderElementsOf(listed);
    }

    /** The use of a nested type counts too. */
    private static boolean isUsedElsewhere(JavaClass type) {
        return MAIN.stream()
                .filter(part -> part.equals(type) || part.getName().startsWith(type.getName() + "$"))
                .flatMap(part -> part.getDirectDependenciesToSelf().stream())
                .anyMatch(use -> !use.getOriginClass().getPackageName().equals(type.getPackageName()));
    }

    private static Stream<String> all(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1));
    }
}
