package dev.warren.testing.app;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** An application's own entity, in Warren's persistence unit. */
@Entity
public class Note {
    @Id
    public String id;

    public String text;

    protected Note() {}

    public Note(String id, String text) {
        this.id = id;
        this.text = text;
    }
}
