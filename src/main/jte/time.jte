@import java.time.Instant
@param Instant at
<time datetime="${at.toString()}" title="${Formats.exact(at)}">${Formats.relative(at)}</time><%-- No line break follows, as punctuation may.
--%>