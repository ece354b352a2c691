package dev.warren.testing.timers;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;

@Entity
public class Purchase {
    public enum State {
        OPEN,
        PAID,
        CANCELLED
    }

    @Id
    private long id;

    @Enumerated(EnumType.STRING)
    private State state = State.OPEN;

    protected Purchase() {}

    Purchase(long id) {
        this.id = id;
    }

    public boolean isOpen() {
        return state == State.OPEN;
    }

    public void setState(State state) {
        this.state = state;
    }
}
