package dev.warren.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.binding.Models.Fields;
import dev.warren.binding.Models.Line;
import dev.warren.binding.Models.Order;
import dev.warren.message.JsonText;
import dev.warren.message.UnreadableMessage;
import jakarta.json.JsonObject;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.BigRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecodingTest {
    private static final String ORDER =
            "{\"orderId\":7,\"note\":\"n\",\"lines\":[{\"quantity\":2,\"article\":\"hat\"}]}";

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tiny        | -128                                  | -128
            small       | 5.0                                   | 5
            number      | "5"                                   | 5
            number      | " 5.0 "                               | 5
            large       | 9223372036854775807                   | 9223372036854775807
            large       | 1e3                                   | 1000
            huge        | 1e25                                  | 10000000000000000000000000
            single      | 19.99                                 | 19.99
            real        | 0.10000000000000001                   | 0.1
            real        | 1.7976931348623157e308                | 1.7976931348623157E308
            exact       | 12345678901234567890.120              | 12345678901234567890.120
            letter      | "é"                                   | "é"
            flag        | "TRUE"                                | true
            text        | 1.50                                  | "1.50"
            state       | "on-hold"                             | "ON_HOLD"
            duration    | "PT90S"                               | "PT1M30S"
            optionalInt | 5.0                                   | 5
            optional    | "5"                                   | 5
            ints        | [1, 2.0, "3"]                         | [1,2,3]
            byNumber    | {"01": 2.0}                           | {"1":2}
            byName      | []                                    | {}
            byDay       | [{"key":"2026-03-01","value":1}]      | {"2026-03-01":1}
            box         | {"content": 5.0}                      | {"content":5}
            note        | {}                                    | {}
            counter     | {"Count": 1, "extra": {"a":1,"a":2}}  | {"count":1}
            ids         | {"all": [1.0]}                        | {"all":[1]}
            any         | {"a": [1.50, "x", true, null]}        | {"a":[1.50,"x",true,null]}
            json        | {"a": [1.50, {"b": null}]}            | {"a":[1.50,{"b":null}]}
            instant     | "2026-03-01 12:00:00+02:00"           | "2026-03-01T10:00:00Z"
            instant     | "2026-03-01T12:00:00.5+0200"          | "2026-03-01T10:00:00.500Z"
            instant     | "2026-03-01 12:00:00+02"              | "2026-03-01T10:00:00Z"
            day         | " 2026/03/01"                         | "2026-03-01"
            date        | "2026-03-01T12:00:00+02:00"           | "2026-03-01T10:00:00Z[UTC]"
            calendar    | "2026-03-01T12:00:00+02:00"           | "2026-03-01T12:00:00+02:00[GMT+02:00]"
            timestamp   | "2026-03-01T12:00:00.000001+02:00"    | "2026-03-01T10:00:00.000001Z[UTC]"
            e-mail      | "a@example.com"                       | "a@example.com"
            german      | "28.02.2026"                          | "28.02.2026"
            millis      | 1772359200000                         | 1772359200000
            euros       | "1.234,50"                            | "1.234,50"
            euros       | 1234.5                                | "1.234,50"
            grouped     | "1,234.00"                            | "1,234.00"
            seconds     | 5.0                                   | 5
            doubled     | 4                                     | 8
            money       | 250                                   | 250
            monies      | [250]                                 | [250]
            created     | {"amount": 5, "cents": 5}             | {"cents":5}
            opened      | {"id": 5.0}                           | {"id":5}
            hidden      | {"id": 5}                             | {"id":5,"lines":[]}
            dog         | {"age": 1}                            | {"@type":"dog","age":1}
            formattedDate      | "2026-03-01 12:00+02:00"       | "2026-03-01 10:00Z"
            formattedInstant   | "2026-03-01 12:00+02:00"       | "2026-03-01 10:00Z"
            pets | [{"Age":3.0,"friend":{"indoor":true,"@type":"cat"},"@type":"dog"}] | [{"@type":"dog","age":3,"friend":{"@type":"cat","indoor":true}}]
            """)
    void aValueThatFitsIsBoundExactly(String field, String given, String expected) {
        Object bound = BodyCodec.fromJson("{\"" + field + "\": " + given + "}", Fields.class);

        assertThat(JsonText.parse(BodyCodec.toJson(bound)).asJsonObject())
                .containsEntry(field, JsonText.parse(expected));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tiny        | 128                                | tiny must be a whole number from -128 to 127. Found: 128
            number      | 4294967297                         | number must be a whole number
            number      | null                               | number must be a whole number from -2147483648 to 2147483647. Found: null
            number      | [5]                                | number must be a whole number
            number      | true                               | number must be a whole number
            number      | ""                                 | number must be a whole number
            large       | 5.9                                | large must be a whole number
            large       | 9223372036854775808                | large must be a whole number
            large       | 1e999999999                        | large must be a whole number
            huge        | 1.5                                | huge must be a whole number
            huge        | 1e99999                            | huge must be a whole number
            single      | 16777217                           | single must be a number that a float holds
            single      | 1234567.89                         | single must be a number that a float holds
            single      | 1e39                               | single must be a number that a float holds
            real        | 9007199254740993                   | real must be a number that a double holds
            real        | 1e400                              | real must be a number that a double holds
            real        | 1e-400                             | real must be a number that a double holds
            real        | "NaN"                              | real must be a number that a double holds
            real        | "5d"                               | real must be a number that a double holds
            exact       | 1e999999999                        | exact must be a number
            letter      | "ab"                               | letter must be one character
            flag        | 1                                  | flag must be true or false. Found: 1
            flag        | "yes"                              | flag must be true or false. Found: "yes"
            text        | ["a", "b"]                         | text must be text. Found: an array
            text        | {}                                 | text must be text. Found: an object
            text        | "\\ud800"                          | text must be text
            state       | "LOST"                             | state must be one of PAID, ON_HOLD
            uuid        | "1-1-1-1-1"                        | uuid must be a UUID
            duration    | 5                                  | duration must be a duration
            boxed       | 5.5                                | boxed must be a whole number
            optionalInt | 5.5                                | optionalInt must be a whole number
            optional    | 70000                              | optional must be a whole number
            ints        | [1, null]                          | ints[1] must be a whole number
            ints        | 1                                  | ints must be an array
            nested      | [[1], [2, 70000]]                  | nested[1][1] must be a whole number
            byNumber    | {"1": 1, "01": 2}                  | byNumber.01 is given twice
            byNumber    | {"1.5": 1}                         | byNumber.1.5 must have a whole number
            byNumber    | [1, 2]                             | byNumber[0] must be an object
            byName      | {"a": {"quantity": 1.5}}           | byName.a.quantity must be a whole number
            byDay       | [{"key": "2026-03-01"}]            | byDay[0] lacks value
            box         | {"content": 4294967297}            | box.content must be a whole number
            ids         | {"all": [70000]}                   | ids.all[0] must be a whole number
            note        | [{"text": "a"}, {"text": "b"}]     | note must be an object. Found: an array
            note        | {"other": 1}                       | note has none of the expected fields: text
            counter     | {}                                 | counter has none of the expected fields: count
            tree        | {"value": 1, "children": [{"children": []}]} | tree.children[0] lacks value
            any         | {"a": [{"b": 1, "b": 2}]}          | any.a[0].b is given twice
            json        | {"a": 1, "a": 2}                   | json.a is given twice
            instant     | "2026-03-01T10:00:00"              | instant must be a date and time with an offset
            date        | "2026-03-01T10:00:00"              | date must be a date and time with an offset
            date        | "2026-03-01T10:00:00.0001Z"        | date must be a date and time with an offset
            timestamp   | "2026-03-01T10:00:00"              | timestamp must be a date and time with an offset
            day         | "01/03/2026"                       | day must be a date such as
            day         | "2026-02-31"                       | day must be a date such as
            day         | "2026-03-01T23:00:00-05:00"        | day must be a date such as
            local       | "2026-03-01T10:00:00+02:00"        | local must be a date and time with no offset
            zone        | "Europe/Berlin"                    | zone must be a zone with a fixed offset
            german      | "31.02.2026"                       | german must be a valid date or time in the format dd.MM.yyyy
            localWithOffset | "2026-03-01 10:00+02:00"       | localWithOffset would lose its time or offset
            dayWithTime | "2026-03-01 10:00"                 | dayWithTime would lose its time or offset
            dayInMillis | 1772359200000                      | dayInMillis must be milliseconds since 1970, at midnight
            euros       | "1.5"                              | euros must be a number, in the format
            euros       | "12 Euro"                          | euros must be a number, in the format
            euros       | "12345678901234567,89"             | euros has more digits than JSON-B reads
            grouped     | "5.90"                             | grouped must be a whole number
            seconds     | 5.9                                | seconds must be a whole number
            doubled     | 5.9                                | doubled was refused
            money       | 2.5                                | money must be a whole number
            monies      | [2.5]                              | monies[0] must be a whole number
            created     | {"other": 1, "cents": 1}           | created has none of the expected fields: amount
            hidden      | {"id": 1, "lines": ["a"]}          | hidden.lines would be lost, as JSON-B cannot set it
            positive    | {"value": -1}                      | positive was refused: value must be positive
            pet         | {"indoor": 1, "@type": "cat"}      | pet.indoor must be true or false
            pet         | {"@type": "fish"}                  | pet must have the field @type, with one of dog, cat
            pet         | {"age": 1}                         | pet must have the field @type
            pet         | {"@type": "dog"}                   | pet lacks age
            dog         | {"@type": "cat", "age": 1}         | dog.@type must be dog
            """)
    void aValueThatDoesNotFitIsRefusedByItsPath(String field, String given, String error) {
        refused(
                "{\"" + field + "\": " + given + "}",
                Fields.class,
                "The body cannot be read as Fields: the field " + error);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [{"orderId":1},{"orderId":2},{"orderId":3}] | it must be an object. Found: an array
            {}                                          | it has none of the expected fields
            {"sensor":"a","celsius":21}                 | it has none of the expected fields
            {"note":"n"}                                | it lacks orderId
            null                                        | it must be an object. Found: null
            "order"                                     | it must be an object
            {"orderId":1,"orderId":2}                   | the field orderId is given twice
            {"orderId":1,"order_id":2}                  | the field order_id is also given as orderId
            {"orderId":NaN}                             | unexpected "NaN" at line 1, column 12
            {"orderId":1}{"orderId":2}                  | there is more after the first value
            {"orderId":1,"extra":[[1,                   | it ends too soon
            """)
    void aBodyThatIsNotOneOrderIsRefused(String body, String error) {
        refused(body, Order.class, error);
    }

    @Test
    void aFormattedTimestampKeepsItsOffset() {
        Fields bound =
                (Fields) BodyCodec.fromJson("{\"formattedTimestamp\": \"2026-03-01 12:00+02:00\"}", Fields.class);

        assertThat(bound.formattedTimestamp.toInstant()).isEqualTo("2026-03-01T10:00:00Z");
    }

    @Test
    void aFieldIsFoundUnderItsOtherSpellings() {
        for (String name : List.of("order_id", "OrderID", "order-id", " ORDER ID ")) {
            assertThat(BodyCodec.fromJson("{\"" + name + "\": 7, \"NOTE\": \"n\"}", Order.class))
                    .isEqualTo(new Order(7, "n", null));
        }
    }

    @Test
    void extraTransientComputedAndAbsentFieldsAreAllowed() {
        Fields bound = (Fields) BodyCodec.fromJson(
                "{\"_text\": 1, \"secret\": 5, \"computed\": 8, \"new\": [{}], \"text\": \"t\"}", Fields.class);

        assertThat(bound).extracting("text", "secret", "number").containsExactly("t", 0, 0);
        assertThat(BodyCodec.fromJson("{}", Models.Ping.class)).isEqualTo(new Models.Ping());
        refused("{\"id\": 1}", Models.Private.class, "the field id would be lost");
    }

    @Test
    void aBodyMayBeAScalarOrAList() throws NoSuchMethodException {
        Type lines = Order.class.getMethod("lines").getGenericReturnType();

        assertThat(BodyCodec.fromJson("5.0", short.class)).isEqualTo((short) 5);
        assertThat(BodyCodec.fromJson("[{\"quantity\":1}]", lines)).isEqualTo(List.of(new Line(1, null)));
        refused("5.9", long.class, "it must be a whole number");
        refused("[1, 2]", JsonObject.class, "it is not exactly one value of that type");
        refused("[1, 2]", Integer.class, "it must be a whole number");
        refused("[{\"quantity\":1},{}]", lines, "List<Line>: the field [1] has none");
    }

    @Test
    void nestingIsReadUpToTheLimitAndRefusedPastIt() {
        assertThat(BodyCodec.fromJson("[".repeat(500) + "]".repeat(500), Object.class))
                .isInstanceOf(List.class);
        refused("[".repeat(100_000), Object.class, "nested");
        refused("9".repeat(100_000), Object.class, "a number of more than 1100 characters");
    }

    @Test
    void aNumberFormatIsNotMixedUpBetweenThreads() {
        ExecutorService threads = Executors.newFixedThreadPool(4);
        List<CompletableFuture<Void>> roundTrips = IntStream.range(0, 40)
                .mapToObj(i -> CompletableFuture.runAsync(() -> roundTrip((1_000_003 * (i + 1)) + ".25"), threads))
                .toList();
        threads.shutdown();

        roundTrips.forEach(CompletableFuture::join);
    }

    private static void roundTrip(String price) {
        String json = "{\"all\":[" + String.join(",", Collections.nCopies(2_000, '"' + price + '"')) + "]}";
        assertThat(BodyCodec.toJson(BodyCodec.fromJson(json, Models.Prices.class)))
                .isEqualTo(json);
    }

    @Property(seed = "1", tries = 300)
    void aWholeNumberIsExactOrRefused(@ForAll @BigRange(min = "-99999999999", max = "99999999999") BigInteger number) {
        if (number.bitLength() < Integer.SIZE) {
            assertThat(BodyCodec.fromJson(number + ".0", int.class)).isEqualTo(number.intValue());
        } else {
            refused(number.toString(), int.class, "must be a whole number");
        }
    }

    @Property(seed = "2", tries = 500)
    void everyDoubleAndFloatThatJavaPrintsIsReadBack(@ForAll Random random) {
        double real = Double.longBitsToDouble(random.nextLong());
        float single = Float.intBitsToFloat(random.nextInt());

        if (Double.isFinite(real) && Float.isFinite(single)) {
            assertThat(BodyCodec.fromJson(Double.toString(real), double.class)).isEqualTo(real);
            assertThat(BodyCodec.fromJson(Float.toString(single), float.class)).isEqualTo(single);
        }
    }

    @Test
    void aBodyCutAnywhereIsRefused() {
        for (int end = 0; end < ORDER.length(); end++) {
            refused(ORDER.substring(0, end), Order.class, "The body is not JSON");
        }
    }

    private static void refused(String body, Type type, String error) {
        assertThatThrownBy(() -> BodyCodec.fromJson(body, type))
                .isInstanceOf(UnreadableMessage.class)
                .hasMessageContaining(error);
    }
}
