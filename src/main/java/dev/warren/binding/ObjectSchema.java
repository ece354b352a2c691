package dev.warren.binding;

import dev.warren.message.Texts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A record or class. Extra fields are skipped, but an object that has none of its fields is some other type's. */
final class ObjectSchema implements Schema {
    /** @param primitive whether it is always there in what JSON-B writes */
    record Property(String name, Schema schema, boolean primitive, boolean required) {}

    private final List<Property> properties;
    private final Map<String, Integer> indexes = new HashMap<>();
    private final Spellings spellings;
    private final Set<String> skipped;
    private final Spellings unsettable;
    private final boolean hasState;
    private final boolean hasPrimitive;

    /**
     * @param skipped the names of properties that are transient or computed
     * @param unsettable the names of fields that JSON-B cannot set, whose values would be lost
     */
    ObjectSchema(List<Property> properties, Set<String> skipped, Set<String> unsettable) {
        this.properties = properties;
        for (Property property : properties) {
            indexes.put(property.name(), indexes.size());
        }
        this.spellings = new Spellings(indexes.keySet());
        this.skipped = skipped;
        this.unsettable = new Spellings(unsettable);
        this.hasState = !properties.isEmpty() || !unsettable.isEmpty();
        this.hasPrimitive = properties.stream().anyMatch(Property::primitive);
    }

    @Override
    public Members object() {
        return new Fields();
    }

    private final class Fields implements Members {
        /** Each property's name as the body spells it. */
        private final @Nullable String[] given = new String[properties.size()];

        private Schema next = ContainerSchemas.EXTRA;
        private boolean anyKnown;
        private boolean empty = true;

        @Override
        public String name(String name) {
            empty = false;
            Integer index = indexes.get(name);
            if (index == null && !skipped.contains(name)) {
                index = indexes.get(spellings.resolve(name));
                if (index == null && unsettable.resolve(name) != null) {
                    throw new Mismatch("would be lost, as JSON-B cannot set it. Make it public, give it a setter,"
                            + " or mark it @JsonbTransient.");
                }
            }
            if (index == null) {
                next = ContainerSchemas.EXTRA;
                return name;
            }
            if (given[index] != null) {
                throw new Mismatch(
                        name.equals(given[index]) ? "is given twice." : "is also given as " + given[index] + ".");
            }
            given[index] = name;
            anyKnown = true;
            next = properties.get(index).schema();
            return properties.get(index).name();
        }

        @Override
        public Schema next() {
            return next;
        }

        @Override
        public void end(boolean wholeBody) {
            // JSON-B writes a nested object whose fields are all null as {}.
            if (hasState && !anyKnown && (!empty || wholeBody || hasPrimitive)) {
                throw new Mismatch(
                        properties.isEmpty()
                                ? "is of a type with no field that JSON-B can set."
                                : "has none of the expected fields: " + names(false) + ".");
            }
            for (int i = 0; i < given.length; i++) {
                if (given[i] == null && properties.get(i).required()) {
                    throw new Mismatch("lacks " + names(true) + ", which cannot be left out.");
                }
            }
        }

        private String names(boolean requiredOnly) {
            List<String> names = new ArrayList<>();
            for (int i = 0; i < given.length; i++) {
                if (given[i] == null && (!requiredOnly || properties.get(i).required())) {
                    names.add(properties.get(i).name());
                }
            }
            return Texts.clip(String.join(", ", names), 300);
        }
    }
}
