package io.shardring.resp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyMaskTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spring:session:sessions:0b6f1f0e-7c52-4f0a-9d52-3f1c1f7e8a11 | spring:session:sessions:*
            user_123:profile                | user_*:profile
            reset:jane.doe@example.com      | reset:*
            app/accounts/jane.doe@corp.com  | app/accounts/*
            reset:jane.doe%40example.com    | reset:*
            reset:josé.o'neil@example.com   | reset:*
            cart-42                         | cart-*
            abcdefab-7c52-4f0a              | *
            api:v2:users                    | api:v2:users
            invite:KQZTRWBA                 | invite:*
            token:deadbeefcafe              | token:*
            api:sk_live_AbCdEfGhIjKlMn_opQR | api:*
            otp:qwrtzpsdfg                  | otp:*
            userProfileCache::all           | userProfileCache::all
            feature-flags:checkout_button   | feature-flags:checkout_button
            price:$all                      | price:$all
            """)
    void whatLooksLikeAnIdIsMasked(String key, String shown) {
        assertThat(Bytes.maskIds(key)).isEqualTo(shown);
    }

    @Test
    void noPartOfARandomTokenShows() {
        Random random = new Random(7);
        byte[] secret = new byte[24];
        for (int i = 0; i < 2000; i++) {
            random.nextBytes(secret);
            for (Base64.Encoder encoder : List.of(Base64.getEncoder(), Base64.getUrlEncoder())) {
                assertThat(Bytes.maskIds("token:" + encoder.encodeToString(secret)))
                        .isEqualTo("token:*");
            }
        }
    }

    @Test
    void theLettersAmongABinaryIdsBytesDoNotShow() {
        Bytes key = Bytes.of(HexFormat.of().parseHex("69643a" + "6162ff63640165669067"));

        assertThat(Bytes.maskIds(key.readable())).isEqualTo("id:*");
    }

    @Test
    void aSerializedStringReadsAsItsText() {
        assertThat(Bytes.of(HexFormat.of().parseHex("aced00057400036b6579")).readable())
                .isEqualTo("key");
    }
}
