package dev.warren.binding;

import jakarta.json.JsonObject;
import jakarta.json.bind.adapter.JsonbAdapter;
import jakarta.json.bind.annotation.JsonbCreator;
import jakarta.json.bind.annotation.JsonbDateFormat;
import jakarta.json.bind.annotation.JsonbNumberFormat;
import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbSubtype;
import jakarta.json.bind.annotation.JsonbTransient;
import jakarta.json.bind.annotation.JsonbTypeAdapter;
import jakarta.json.bind.annotation.JsonbTypeDeserializer;
import jakarta.json.bind.annotation.JsonbTypeInfo;
import jakarta.json.bind.annotation.JsonbVisibility;
import jakarta.json.bind.config.PropertyVisibilityStrategy;
import jakarta.json.bind.serializer.DeserializationContext;
import jakarta.json.bind.serializer.JsonbDeserializer;
import jakarta.json.stream.JsonParser;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TimeZone;
import java.util.UUID;

/** An application's types. */
public final class Models {
    private Models() {}

    public enum State {
        PAID,
        ON_HOLD
    }

    public record Line(int quantity, String article) {}

    public record Order(long orderId, String note, List<Line> lines) {}

    public static class Box<T> {
        public T content;

        public Box() {}

        Box(T content) {
            this.content = content;
        }
    }

    public record Tree(int value, List<Tree> children) {}

    public record Ping() {}

    public record Note(String text) {}

    public record Positive(int value) {
        public Positive {
            if (value <= 0) {
                throw new IllegalArgumentException("value must be positive");
            }
        }
    }

    /** One field of each kind. A test sets one at a time. */
    public static class Fields {
        public byte tiny;
        public short small;
        public int number;
        public long large;
        public BigInteger huge;
        public float single;
        public double real;
        public BigDecimal exact;
        public char letter;
        public boolean flag;
        public String text;
        public State state;
        public UUID uuid;
        public Duration duration;
        public Integer boxed;
        public OptionalInt optionalInt;
        public Optional<Short> optional;
        public int[] ints;
        public List<? extends List<Short>> nested;
        public Map<Integer, Byte> byNumber;
        public Map<LocalDate, Integer> byDay;
        public Map<String, Line> byName;
        public Box<Integer> box;
        public Note note;
        public Counter counter;
        public Ids ids;
        public Tree tree;
        public Object any;
        public JsonObject json;
        public Instant instant;
        public LocalDate day;
        public LocalDateTime local;
        public Date date;
        public Calendar calendar;
        public Timestamp timestamp;
        public TimeZone zone;
        public Money money;
        public List<Money> monies;
        public Pet pet;
        public List<Pet> pets;
        public Dog dog;
        public Created created;
        public Hidden hidden;
        public Opened opened;
        public Positive positive;

        @JsonbProperty("e-mail")
        public String address;

        @JsonbTransient
        public int secret;

        @JsonbDateFormat("dd.MM.yyyy")
        public LocalDate german;

        @JsonbDateFormat("yyyy-MM-dd HH:mmXXX")
        public LocalDateTime localWithOffset;

        @JsonbDateFormat("yyyy-MM-dd HH:mm")
        public LocalDate dayWithTime;

        @JsonbDateFormat("yyyy-MM-dd HH:mmXXX")
        public Timestamp formattedTimestamp;

        @JsonbDateFormat("yyyy-MM-dd HH:mmXXX")
        public Date formattedDate;

        @JsonbDateFormat("yyyy-MM-dd HH:mmXXX")
        public Instant formattedInstant;

        @JsonbDateFormat(JsonbDateFormat.TIME_IN_MILLIS)
        public Instant millis;

        @JsonbDateFormat(JsonbDateFormat.TIME_IN_MILLIS)
        public LocalDate dayInMillis;

        @JsonbNumberFormat(value = "#,##0.00", locale = "de")
        public BigDecimal euros;

        @JsonbNumberFormat("#,##0.00")
        public long grouped;

        @JsonbTypeAdapter(Seconds.class)
        public Duration seconds;

        @JsonbTypeDeserializer(Doubling.class)
        public Integer doubled;

        public int getComputed() {
            return 7;
        }
    }

    public static class Prices {
        @JsonbNumberFormat("0.00")
        public BigDecimal[] all;
    }

    public static class Counter {
        private int count;

        public int getCount() {
            return count;
        }

        public void setCount(int count) {
            this.count = count;
        }
    }

    public static class Holder<T> {
        public List<T> all;
    }

    public static class Ids extends Holder<Short> {}

    /** Its author forgot a setter. */
    public static class Hidden {
        public long id;
        private final List<String> lines = new ArrayList<>();

        public List<String> getLines() {
            return lines;
        }
    }

    @SuppressWarnings("unused") // that nothing reads it is the point
    public static class Private {
        private long id = 1;
    }

    @JsonbVisibility(AllFields.class)
    @SuppressWarnings("unused") // JSON-B does
    public static class Opened {
        private short id;
    }

    public static class AllFields implements PropertyVisibilityStrategy {
        @Override
        public boolean isVisible(Field field) {
            return true;
        }

        @Override
        public boolean isVisible(Method method) {
            return false;
        }
    }

    public static class Created {
        private final int cents;

        @JsonbCreator
        public Created(@JsonbProperty("amount") int cents) {
            this.cents = cents;
        }

        public int getCents() {
            return cents;
        }
    }

    @JsonbTypeAdapter(Cents.class)
    public static final class Money {
        private final long cents;

        Money(long cents) {
            this.cents = cents;
        }
    }

    public static class Cents implements JsonbAdapter<Money, Long> {
        @Override
        public Long adaptToJson(Money money) {
            return money.cents;
        }

        @Override
        public Money adaptFromJson(Long cents) {
            return new Money(cents);
        }
    }

    public static class Seconds implements JsonbAdapter<Duration, Integer> {
        @Override
        public Integer adaptToJson(Duration duration) {
            return (int) duration.toSeconds();
        }

        @Override
        public Duration adaptFromJson(Integer seconds) {
            return Duration.ofSeconds(seconds);
        }
    }

    public static class Doubling implements JsonbDeserializer<Integer> {
        @Override
        public Integer deserialize(JsonParser parser, DeserializationContext context, Type type) {
            return parser.getInt() * 2;
        }
    }

    @JsonbTypeInfo({@JsonbSubtype(alias = "dog", type = Dog.class), @JsonbSubtype(alias = "cat", type = Cat.class)})
    public interface Pet {}

    public record Dog(short age, Pet friend) implements Pet {}

    public record Cat(boolean indoor) implements Pet {}
}
