package dev.warren.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.message.UnreadableMessage;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbConfig;
import jakarta.json.bind.adapter.JsonbAdapter;
import jakarta.json.bind.annotation.JsonbNumberFormat;
import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbSubtype;
import jakarta.json.bind.annotation.JsonbTypeInfo;
import jakarta.json.bind.config.BinaryDataStrategy;
import jakarta.json.bind.config.PropertyNamingStrategy;
import jakarta.json.bind.config.PropertyVisibilityStrategy;
import jakarta.json.bind.serializer.DeserializationContext;
import jakarta.json.bind.serializer.JsonbDeserializer;
import jakarta.json.stream.JsonParser;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The application's own Jsonb decides names, visibility and formats, and binding stays strict. */
class OwnJsonbTest {
    public record Line(int unitCount, @JsonbProperty("SKU") String articleURL) {}

    public record Order(long orderId, List<Line> orderLines) {}

    public record Note(String noteText) {}

    public static class Hidden {
        private int unitCount;
        private Object extra;

        public Stream<Integer> getUnits() {
            return Stream.of(unitCount, extra.hashCode());
        }
    }

    public static class Secret {
        private int unitCount = 1;

        int units() {
            return unitCount;
        }
    }

    public record Wrapper(Object innerValue) {}

    public record Money(String text) {}

    public record Cents(int cents, boolean gross) {}

    public record Various(
            Currency currency,
            Money money,
            DayOfWeek day,
            LocalDate date,
            byte[] bytes,
            @JsonbNumberFormat("#0.00") Double price,
            Boolean flag,
            Integer count) {}

    @JsonbTypeInfo(@JsonbSubtype(alias = "cat", type = Cat.class))
    public static class Animal {
        public int legCount;
    }

    public static class Cat extends Animal {
        public int livesLeft;
    }

    private static final Map<String, Class<?>> TYPES =
            Map.of("order", Order.class, "hidden", Hidden.class, "various", Various.class, "animal", Animal.class);

    private static final Map<String, StrictJsonb> CONFIGS = Map.of(
            "snake", strict(snake()),
            "spaces", strict(new JsonbConfig().withPropertyNamingStrategy("UPPER_CAMEL_CASE_WITH_SPACES")),
            "prefix", strict(new JsonbConfig().withPropertyNamingStrategy(name -> "x_" + name)),
            "reversed",
                    strict(new JsonbConfig()
                            .withPropertyNamingStrategy(
                                    name -> new StringBuilder(name).reverse().toString())),
            "closed", strict(snake().setProperty("jsonb.fail-on-unknown-properties", true)),
            "fields", strict(snake().withPropertyVisibilityStrategy(new FieldsOnly())),
            "adapted",
                    strict(new JsonbConfig()
                            .withAdapters(new CurrencyCode(), new MoneyAsCents(), new DayNumber())
                            .withDeserializers(new YesOrNo())
                            .withDateFormat("dd.MM.yyyy", Locale.GERMANY)
                            .withBinaryDataStrategy(BinaryDataStrategy.BASE_64)));

    @ParameterizedTest(name = "{0}: {2}")
    @CsvSource(delimiter = '|', textBlock = """
            snake   | order   | {"order_id":7,"order_lines":[{"SKU":"a","unit_count":2}]} |
            snake   | order   | {"orderId":"7.0","other":[1]}                             | {"order_id":7}
            snake   | animal  | {"@type":"cat","leg_count":4,"lives_left":9}              |
            snake   | animal  | {"legCount":2}                                            | {"leg_count":2}
            spaces  | order   | {"Order Id":7}                                            |
            prefix  | order   | {"x_orderId":7}                                           |
            closed  | order   | {"order_id":7}                                            |
            fields  | hidden  | {"unit_count":2}                                          |
            adapted | various | {"bytes":"AQI=","currency":"EUR","day":2,"price":"1,50"}  |
            adapted | various | {"date":"31.01.2030","money":{"cents":5,"gross":true}}    |
            adapted | various | {"date":"29.02.2028","flag":"yes","price":1.5}            | {"date":"29.02.2028","flag":true,"price":"1,50"}
            """)
    void readsAndWrites(String config, String type, String json, String written) {
        StrictJsonb jsonb = CONFIGS.get(config);

        assertThat(jsonb.write(jsonb.read(json, TYPES.get(type)))).isEqualTo(written == null ? json : written);
    }

    @ParameterizedTest(name = "{0}: {2}")
    @CsvSource(delimiter = '|', textBlock = """
            snake    | order   | {"order_lines":[]}                                | lacks order_id
            snake    | order   | {"order_id":7,"orderId":8}                        | also given
            snake    | order   | {"order_id":7,"order_lines":[{"unit_count":2.5}]} | order_lines[0].unit_count must be a whole
            snake    | hidden  | {"unit_count":2}                                  | would be lost
            snake    | animal  | {"@type":"cat","lives_left":null}                 | lives_left must be
            prefix   | order   | {"orderId":7}                                     | x_orderId
            reversed | order   | {"dIredro":7}                                     | @JsonbProperty
            closed   | order   | {"order_id":7,"other":1}                          | other
            fields   | hidden  | {"unit_count":3000000000}                         | unit_count must be a whole
            fields   | hidden  | {"other":1}                                       | none of the expected
            adapted  | various | {"money":{"cents":5}}                             | lacks gross
            adapted  | various | {"money":{"cents":5,"gross":"yes"}}               | money.gross must be true or false
            adapted  | various | {"day":2.5}                                       | day
            adapted  | various | {"currency":"euro"}                               | currency
            adapted  | various | {"date":"31.02.2030"}                             | a date that exists
            adapted  | various | {"date":"29.02.2030"}                             | a date that exists
            adapted  | various | {"price":"1.5"}                                   | price
            adapted  | various | {"count":1.5}                                     | count must be a whole
            """)
    void refuses(String config, String type, String json, String error) {
        assertThatThrownBy(() -> CONFIGS.get(config).read(json, TYPES.get(type)))
                .isInstanceOf(UnreadableMessage.class)
                .hasMessageContaining(error);
    }

    @Test
    void whatItWouldNotWriteIsRefused() {
        Wrapper secret = new Wrapper(new Secret());

        assertThat(CONFIGS.get("fields").write(secret)).isEqualTo("{\"inner_value\":{\"unit_count\":1}}");
        assertThatThrownBy(() -> CONFIGS.get("snake").write(secret)).hasMessageContaining("does not write");
        assertThatThrownBy(() -> strict(snake().withFormatting(true)).write(secret))
                .hasMessageContaining("does not write");
        assertThatThrownBy(() -> CONFIGS.get("fields").write(new Wrapper(Double.NaN)))
                .hasMessageContaining("NaN");
    }

    @Test
    void anObjectOfNullsKeepsItsNames() {
        assertThat(CONFIGS.get("snake").write(new Note(null))).isEqualTo("{\"note_text\":null}");
    }

    @Test
    void aConfigurationWithNoAdapterCustomisesNoType() {
        JsonbProbe probe = new JsonbProbe(JsonbBuilder.create(snake().withFormatting(true)), JsonbBuilder.create());

        assertThat(Models.Fields.class.getFields())
                .isNotEmpty()
                .noneMatch(field -> probe.customises(JavaType.of(field.getGenericType())));
    }

    private static JsonbConfig snake() {
        return new JsonbConfig().withPropertyNamingStrategy(PropertyNamingStrategy.LOWER_CASE_WITH_UNDERSCORES);
    }

    private static StrictJsonb strict(JsonbConfig config) {
        return new StrictJsonb(JsonbBuilder.create(config));
    }

    static class FieldsOnly implements PropertyVisibilityStrategy {
        @Override
        public boolean isVisible(Field field) {
            return true;
        }

        @Override
        public boolean isVisible(Method method) {
            return false;
        }
    }

    static class CurrencyCode implements JsonbAdapter<Currency, String> {
        @Override
        public String adaptToJson(Currency currency) {
            return currency.getCurrencyCode();
        }

        @Override
        public Currency adaptFromJson(String code) {
            return Currency.getInstance(code);
        }
    }

    static class DayNumber implements JsonbAdapter<DayOfWeek, Long> {
        @Override
        public Long adaptToJson(DayOfWeek day) {
            return (long) day.getValue();
        }

        @Override
        public DayOfWeek adaptFromJson(Long number) {
            return DayOfWeek.of(number.intValue());
        }
    }

    static class MoneyAsCents implements JsonbAdapter<Money, Cents> {
        @Override
        public Cents adaptToJson(Money money) {
            return new Cents(Integer.parseInt(money.text()), true);
        }

        @Override
        public Money adaptFromJson(Cents cents) {
            return new Money(Integer.toString(cents.cents()));
        }
    }

    static class YesOrNo implements JsonbDeserializer<Boolean> {
        @Override
        public Boolean deserialize(JsonParser parser, DeserializationContext context, Type type) {
            return Map.of("yes", true, "no", false).get(parser.getString()).booleanValue();
        }
    }
}
