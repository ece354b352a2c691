package dev.warren.handler;

import dev.warren.message.UnreadableMessage;
import java.lang.reflect.Method;

/** Hides the types of Bean Validation, which a server may lack. */
interface BodyValidator {
    /** Throws {@link UnreadableMessage} if the body breaks a constraint of its class. */
    void validate(Object body, Method method);

    /** Returns an {@link UnreadableMessage} if the container refused the method's parameter, and else the same. */
    Throwable translate(Throwable thrown, Method method);
}
