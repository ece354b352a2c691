package dev.warren.store;

import jakarta.inject.Singleton;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

/** The persistence unit that holds the inbox entity, and that handlers write through. */
@Singleton
public class Persistence {
    @PersistenceContext
    EntityManager entities;

    EntityManager entities() {
        return entities;
    }

    /** Writes what handlers have left in the persistence context, so that a refusal comes now and not at the commit. */
    public void flush() {
        entities.flush();
    }
}
