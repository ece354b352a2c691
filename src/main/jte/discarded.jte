@import dev.warren.operations.*
@import java.time.Duration
@import java.util.List
@param Visit visit
@param Filter filter
@param List<QueueStatus> queues
@param Duration kept
@param Page<DeadLetter> letters
@template.layout(visit = visit, title = "Discarded", section = "Dead letters", refreshSeconds = 30, content = @`
@template.deadLetterSearch(visit = visit, filter = filter, queues = queues, path = "/discarded")
@template.letterList(visit = visit, filter = filter, letters = letters, discarded = true, none = @`
  @template.state(kind = "empty", title = "Nothing is discarded", content = @``)
`)
<p id="kept" class="muted">A discarded message can be restored for ${Show.span(kept)}. Then it is deleted.</p>
`)
