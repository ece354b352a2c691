package example.variants;

import dev.warren.WarrenUnit;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

/** Tells Warren which of several persistence units to use. */
@Dependent
public class SuppliedUnit {
    @Produces
    @WarrenUnit
    @PersistenceContext(unitName = "main")
    EntityManager forWarren;
}
