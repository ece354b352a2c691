package dev.warren.reactive;

import jakarta.enterprise.util.AnnotationLiteral;
import jakarta.interceptor.InterceptorBinding;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Binds the {@link Guard}. Applications do not write it: {@link ChannelExtension} adds it. */
@InterceptorBinding
@Retention(RetentionPolicy.RUNTIME)
public @interface Guarded {
    Guarded LITERAL = new Literal();

    /** The annotation as a value. */
    final class Literal extends AnnotationLiteral<Guarded> implements Guarded {
        private static final long serialVersionUID = 1;
    }
}
