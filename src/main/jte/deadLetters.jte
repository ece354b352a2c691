@import dev.warren.store.*
@import dev.warren.store.HeldDeadLetters.*
@import dev.warren.store.JobTable.BulkJob
@import java.util.List
@param PageContext context
@param DeadLetterFilter filter
@param List<String> queues
@param List<BulkJob> jobs
@param Page<DeadLetterGroup> causes
@param Page<DeadLetter> letters
<%-- A search reads every body, so it is repeated less often. --%>
@template.layout(context = context, title = "Dead letters", section = "Dead letters", refreshSeconds = filter.text() == null ? 5 : 30, content = @`
@template.deadLetterSearch(context = context, filter = filter, queues = queues, path = "/dead-letters")
@template.jobs(jobs = jobs)
@if(!causes.items().isEmpty())@template.causes(context = context, filter = filter, causes = causes)@endif
@template.letterList(context = context, filter = filter, letters = letters, discarded = false, none = @`
  @template.state(kind = "empty", title = "No dead letters", content = @`
    <p>A message that fails for good waits here, with its error, until someone replays or discards it.</p>
  `)
`)
`)
