package dev.warren.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import jakarta.json.JsonObject;
import jakarta.json.bind.annotation.JsonbCreator;
import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbSubtype;
import jakarta.json.bind.annotation.JsonbTypeInfo;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Start-up refuses exactly the types that the real JSON-B cannot build. */
class InstantiationTest {
    public record Plain(int n) {}

    record HiddenRecord(int n) {}

    public record TwoConstructors(int n) {
        public TwoConstructors(String n) {
            this(n.length());
        }
    }

    public record WithDefault(int n) {
        public WithDefault() {
            this(0);
        }
    }

    public interface Unmarked {}

    @JsonbTypeInfo(@JsonbSubtype(alias = "one", type = Subtype.class))
    public interface Marked {}

    public record Subtype(int n) implements Marked {}

    public static class Bean {
        public int n;
    }

    static class HiddenBean extends Bean {
        public HiddenBean() {}
    }

    public static class ProtectedConstructor extends Bean {
        protected ProtectedConstructor() {}
    }

    public static class PackageConstructor extends Bean {
        PackageConstructor() {}
    }

    public static class NoDefault extends Bean {
        public NoDefault(int n) {
            this.n = n;
        }
    }

    public static class Created extends NoDefault {
        @JsonbCreator
        public Created(@JsonbProperty("n") int n) {
            super(n);
        }
    }

    /** A method for each type. */
    interface Types {
        Plain plain();

        HiddenRecord hiddenRecord();

        TwoConstructors twoConstructors();

        WithDefault withDefault();

        Unmarked unmarked();

        Marked marked();

        Bean bean();

        HiddenBean hiddenBean();

        ProtectedConstructor protectedConstructor();

        PackageConstructor packageConstructor();

        NoDefault noDefault();

        Created created();

        InputStream stream();

        JsonObject tree();

        Object any();

        Map<String, Object> map();

        List<Plain> listOfPlain();

        List<Unmarked> listOfUnmarked();

        NoDefault[] listAsArray();
    }

    static Stream<Method> types() {
        return Arrays.stream(Types.class.getMethods());
    }

    @ParameterizedTest
    @MethodSource("types")
    void agreesWithJsonb(Method sample) {
        String object = "{\"@type\":\"one\",\"n\":1}";
        String json = sample.getName().startsWith("list") ? "[" + object + "]" : object;

        Throwable refusal = catchThrowable(() -> BodyCodec.fromJson(json, sample.getGenericReturnType()));

        assertThat(Instantiation.problem(JavaType.of(sample.getGenericReturnType()))
                        .isPresent())
                .as("%s: %s", sample.getName(), refusal)
                .isEqualTo(refusal != null);
    }
}
