@import dev.warren.store.*
@import dev.warren.store.HeldDeadLetters.DeadLetter
@import java.time.Duration
@import java.util.List
@param PageContext context
@param DeadLetterFilter filter
@param List<String> queues
@param Duration kept
@param Page<DeadLetter> letters
@template.layout(context = context, title = "Discarded", section = "Dead letters", refreshSeconds = 30, content = @`
@template.deadLetterSearch(context = context, filter = filter, queues = queues, path = "/discarded")
@template.letterList(context = context, filter = filter, letters = letters, discarded = true, none = @`
  @template.state(kind = "empty", title = "Nothing is discarded", content = @``)
`)
<p id="kept" class="muted">A discarded message can be restored for ${Formats.span(kept)}. Then it is deleted.</p>
`)
