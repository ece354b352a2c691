@import java.time.Instant
@param Instant at
<time datetime="${at.toString()}" title="${Show.exact(at)}">${Show.relative(at)}</time><%-- No line break follows, as punctuation may.
--%>