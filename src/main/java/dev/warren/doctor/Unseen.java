package dev.warren.doctor;

/** Says, in a sentence for the report, why the management API gave no answer. */
final class Unseen extends Exception {
    private static final long serialVersionUID = 1L;

    private final String why;

    Unseen(String why) {
        super(why);
        this.why = why;
    }

    String why() {
        return why;
    }
}
