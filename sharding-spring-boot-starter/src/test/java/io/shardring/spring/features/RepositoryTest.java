package io.shardring.spring.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardring.spring.testing.RingApp;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.data.annotation.Id;
import org.springframework.data.redis.core.PartialUpdate;
import org.springframework.data.redis.core.RedisHash;
import org.springframework.data.redis.core.RedisKeyValueAdapter.EnableKeyspaceEvents;
import org.springframework.data.redis.core.RedisKeyValueTemplate;
import org.springframework.data.redis.core.TimeToLive;
import org.springframework.data.redis.core.index.Indexed;
import org.springframework.data.redis.repository.configuration.EnableRedisRepositories;
import org.springframework.data.repository.ListCrudRepository;

class RepositoryTest {
    @RegisterExtension
    static final RingApp APP = new RingApp(Repositories.class);

    private static final List<String> NAMES = List.of("ada", "bob", "cy", "di", "eve");
    private static final List<String> CITIES = List.of("oslo", "lima", "pune", "kyiv");
    private static final List<Person> EVERYONE = IntStream.range(0, 40)
            .mapToObj(i -> new Person("" + i, NAMES.get(i % 5), CITIES.get(i % 4), -1))
            .toList();

    private final People people = APP.bean(People.class);

    @BeforeEach
    void saveEveryone() {
        people.saveAll(EVERYONE);
    }

    @Test
    void entitiesSpreadOverTheNodesAndComeBackWhole() {
        assertThat(people.findAll()).containsExactlyInAnyOrderElementsOf(EVERYONE);
        assertThat(people.count()).isEqualTo(40);
        assertThat(APP.servers().all())
                .allSatisfy(server -> assertThat(server.keys()).anyMatch(key -> key.matches("people:\\d+")));
    }

    @Test
    void andAndOrFindersCombineIndexesFromDifferentNodes() {
        assertThat(NAMES.stream()
                        .map(name -> APP.servers().holders("people:name:" + name))
                        .distinct())
                .hasSizeGreaterThan(1);

        for (String name : NAMES) {
            for (String city : CITIES) {
                Predicate<Person> named = person -> person.name().equals(name);
                Predicate<Person> living = person -> person.city().equals(city);
                assertThat(people.findByNameAndCity(name, city)).containsExactlyInAnyOrder(those(named.and(living)));
                assertThat(people.findByNameOrCity(name, city)).containsExactlyInAnyOrder(those(named.or(living)));
            }
        }
    }

    @Test
    void aPartialUpdateMovesAnEntityBetweenIndexes() {
        APP.bean(RedisKeyValueTemplate.class).update(new PartialUpdate<>("0", Person.class).set("city", "rome"));

        assertThat(people.findByCity("rome")).extracting(Person::id).containsExactly("0");
        assertThat(people.findByCity("oslo")).extracting(Person::id).hasSize(9).doesNotContain("0");
    }

    @Test
    void deletingAllLeavesNoKeyOnAnyNode() {
        people.deleteAll();

        assertThat(APP.storedKeys()).isEmpty();
    }

    @Test
    void entitiesThatExpireOnAnyNodeLeaveTheIndexes() {
        for (String key : APP.keyOnEachNode("people:guest")) {
            people.save(new Person(key.substring("people:".length()), "guest", "rome", 1));
        }
        assertThat(people.count()).isEqualTo(43);

        await().untilAsserted(() -> {
            assertThat(people.count()).isEqualTo(40);
            assertThat(APP.storedKeys()).noneMatch(key -> key.contains("guest") || key.contains("rome"));
        });
    }

    private static Person[] those(Predicate<Person> condition) {
        return EVERYONE.stream().filter(condition).toArray(Person[]::new);
    }

    @RedisHash("people")
    record Person(
            @Id String id,
            @Indexed String name,
            @Indexed String city,
            @TimeToLive long seconds) {}

    interface People extends ListCrudRepository<Person, String> {
        List<Person> findByCity(String city);

        List<Person> findByNameAndCity(String name, String city);

        List<Person> findByNameOrCity(String name, String city);
    }

    @EnableRedisRepositories(considerNestedRepositories = true, enableKeyspaceEvents = EnableKeyspaceEvents.ON_STARTUP)
    static class Repositories {}
}
