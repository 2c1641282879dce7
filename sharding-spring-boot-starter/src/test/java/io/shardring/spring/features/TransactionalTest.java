package io.shardring.spring.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardring.spring.testing.RingApp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;

class TransactionalTest {
    @RegisterExtension
    static final RingApp APP = new RingApp(Transactions.class, Database.class, Service.class);

    private final Service service = APP.bean(Service.class);
    private final Database database = APP.bean(Database.class);

    @Test
    void writesThatShareATagAppearTogetherAtCommit() {
        service.inTransaction(() -> {
            set("cart:{7}");
            set("order:{7}");
            assertThat(APP.storedKeys()).isEmpty();
        });

        assertThat(database.outcome).isEqualTo("committed");
        assertThat(APP.storedKeys()).containsExactlyInAnyOrder("cart:{7}", "order:{7}");
    }

    @Test
    void aRefusalReachesTheCallerAndRollsTheWholeTransactionBack() {
        assertThatThrownBy(() -> service.inTransaction(() -> {
                    set("cart:7");
                    set("order:7");
                }))
                .isInstanceOf(InvalidDataAccessApiUsageException.class)
                .hasMessageContainingAll("cart:7", "order:7", "hash tag");

        assertThat(database.outcome).isEqualTo("rolled back");
        assertThat(APP.storedKeys()).isEmpty();
    }

    @Test
    void theApplicationsOwnFailureDiscardsItsWrites() {
        assertThatIllegalStateException()
                .isThrownBy(() -> service.inTransaction(() -> {
                    set("cart:{7}");
                    throw new IllegalStateException();
                }));

        assertThat(APP.storedKeys()).isEmpty();
    }

    private static void set(String key) {
        APP.redis().opsForValue().set(key, "value");
    }

    @EnableTransactionManagement
    static class Transactions {
        @Bean
        StringRedisTemplate stringRedisTemplate(RedisConnectionFactory factory) {
            StringRedisTemplate template = new StringRedisTemplate(factory);
            template.setEnableTransactionSupport(true);
            return template;
        }
    }

    static class Service {
        @Transactional
        public void inTransaction(Runnable work) {
            work.run();
        }
    }

    /** Redis has no transaction manager of its own, and joins the transactions of another store. */
    static class Database extends AbstractPlatformTransactionManager {
        String outcome;

        @Override
        protected Object doGetTransaction() {
            return this;
        }

        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {
            outcome = "open";
        }

        @Override
        protected void doCommit(DefaultTransactionStatus status) {
            outcome = "committed";
        }

        @Override
        protected void doRollback(DefaultTransactionStatus status) {
            outcome = "rolled back";
        }
    }
}
