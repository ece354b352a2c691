package dev.warren.matrix.app;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
public class Purchase {
    @Id
    public String id;

    public int cents;

    /** The versions that the server runs on. */
    public String platform;
}
